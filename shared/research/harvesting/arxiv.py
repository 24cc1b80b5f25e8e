"""arXiv's OAI-PMH list, a year of changes at a time, so that an expired token costs one year and not all of them."""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from shared.building.protocols import OAI, ExpiredToken, Page, oai_address, parse_xml, read_oai
from shared.errors import BadInput
from shared.research.harvesting.progress import MOST_RESTARTS, Position, Step, Subjects
from shared.research.harvesting.service import Refused, Service
from shared.research.harvesting.settings import HarvestSettings

PAUSE = 3


def connect(settings: HarvestSettings, scratch: Path) -> Service:
    return Service(settings.arxiv_url, PAUSE, settings, scratch)


def steps(service: Service, settings: HarvestSettings, at: Position, _: Subjects) -> Iterator[Step]:
    # What was harvested for one set or from one day says nothing of another.
    if at.scope != (scope := f"{service.url} {settings.arxiv_set} {settings.arxiv_from}"):
        at = Position(scope=scope, since=settings.arxiv_from.isoformat())
    while True:
        today = datetime.now(UTC).date().isoformat()
        year = int(at.since[:4])
        until = at.until if at.token else f"{year}-12-31" if year < int(today[:4]) else ""
        window = {"metadataPrefix": "arXiv", "set": settings.arxiv_set, "from": at.since, "until": until}
        url = at.token or oai_address(service.url, **window)
        try:
            page = service.get(url, partial(_page, url))
            if page.next == [url]:
                raise ExpiredToken(f"{url} leads to itself.")
        except (ExpiredToken, Refused) as error:
            if not at.token:
                raise
            again = Position(scope=scope, since=at.since)
            if at.restarts == MOST_RESTARTS:
                yield Step(again, problem=f"The changes since {at.since} are left for the next run: {error}")
                return
            yield Step(at := again.model_copy(update={"restarts": at.restarts + 1}))
            continue
        opened = at.opened or min(page.date or today, today)
        if page.next:
            at = at.model_copy(update={"token": page.next[0], "until": until, "opened": opened})
        else:
            # Stamps are whole days, so the day on which the list began is asked for once more.
            at = Position(scope=scope, since=f"{year + 1}-01-01" if until else opened)
        yield Step(at, service.page.read_bytes() if page.records else b"")
        if not (page.next or until):
            return


def _page(url: str, path: Path) -> Page:
    try:
        is_reply = parse_xml(path, url).tag == f"{OAI}OAI-PMH"
    except BadInput:
        is_reply = False
    if not is_reply:
        raise ValueError("not a reply")
    return read_oai(path, url)
