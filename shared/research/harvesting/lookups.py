"""Asks OpenAIRE about grants and OpenAlex about articles, following each list's cursor to its end."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from shared.errors import BadInput
from shared.research.harvesting.progress import MOST_RESTARTS, Position, Step, Subjects
from shared.research.harvesting.service import Refused, Service
from shared.research.harvesting.settings import HarvestSettings
from shared.research.sources.values import every, first
from shared.sequences import batched

PAGE = 100
# OpenAIRE allows 7,200 requests an hour with a token, and 60 without.
SIGNED_PAUSE, ANONYMOUS_PAUSE = 0.5, 60
OPENALEX_PAUSE = 0.1
# As many as keep an address under 4 kB.
ARTICLES_A_REQUEST = 50
WORK_FIELDS = "id,doi,locations,authorships,topics,cited_by_count,fwci"
NOT_SIGNED_IN = (401, 403)
# So many refusals in a row mean that the service has changed, and not that some ids are odd.
MOST_REFUSALS = 10
MOST_EMPTY_PAGES = 3
Queries = Callable[[list[str]], Sequence[tuple[str, dict[str, object]]]]


class OpenAire(Service):
    """An access token lasts an hour, and a refresh token gets the next."""

    def __init__(self, settings: HarvestSettings, scratch: Path) -> None:
        signed = settings.openaire_token or settings.openaire_refresh_token
        super().__init__(settings.openaire_url, SIGNED_PAUSE if signed else ANONYMOUS_PAUSE, settings, scratch)
        self.tokens = Service(settings.openaire_token_url, SIGNED_PAUSE, settings, scratch)
        self.tokens.send_secret("refreshToken", settings.openaire_refresh_token.get_secret_value())
        self.renews = bool(settings.openaire_refresh_token)
        self._sign(settings.openaire_token.get_secret_value())

    def get_json(self, url: str) -> dict[str, Any]:
        if self.renews:
            try:
                if "Authorization" in self.client.session.headers:
                    return super().get_json(url)
            except Refused as error:
                if error.status not in NOT_SIGNED_IN:
                    raise
            try:
                self._sign(first(self.tokens.get_json(self.tokens.url), "access_token") or "")
            except Refused as error:
                raise BadInput(f"{error} Check HEMICYCLE_OPENAIRE_REFRESH_TOKEN, which lasts a month.") from None
        return super().get_json(url)

    def _sign(self, token: str) -> None:
        if token.strip():
            self.client.session.headers["Authorization"] = f"Bearer {token.strip()}"


def connect_openalex(settings: HarvestSettings, scratch: Path) -> Service:
    service = Service(settings.openalex_url, OPENALEX_PAUSE, settings, scratch)
    service.send_secret("api_key", settings.openalex_key.get_secret_value())
    return service


def openaire_steps(service: Service, _: HarvestSettings, at: Position, grants: Subjects) -> Iterator[Step]:
    def queries(batch: list[str]) -> Sequence[tuple[str, dict[str, object]]]:
        return (
            ("research-products", {"relProjectCode": batch[0], "relProjectFundingShortName": "EC", "pageSize": PAGE}),
            ("projects", {"code": batch[0], "fundingShortName": "EC", "pageSize": PAGE}),
        )

    advice = "Set a new HEMICYCLE_OPENAIRE_TOKEN, which lasts an hour, or HEMICYCLE_OPENAIRE_REFRESH_TOKEN."
    return _steps(service, at, batched(grants(at.after), 1), queries, advice)


def openalex_steps(service: Service, _: HarvestSettings, at: Position, articles: Subjects) -> Iterator[Step]:
    def queries(batch: list[str]) -> Sequence[tuple[str, dict[str, object]]]:
        # An article that was published since has the journal's DOI, and is found only by its page on arXiv.
        filters = (
            "doi:" + "|".join(f"10.48550/arxiv.{article}" for article in batch),
            "locations.landing_page_url:" + "|".join(f"http://arxiv.org/abs/{article}" for article in batch),
        )
        return [("works", {"filter": each, "select": WORK_FIELDS, "per_page": PAGE}) for each in filters]

    advice = "Check HEMICYCLE_OPENALEX_KEY."
    return _steps(service, at, batched(articles(at.after), ARTICLES_A_REQUEST), queries, advice)


def _steps(
    service: Service, at: Position, batches: Iterator[list[str]], queries: Queries, advice: str
) -> Iterator[Step]:
    refused: list[str] = []
    for batch in chain([at.batch] if at.batch else [], batches):
        if batch != at.batch:
            at = Position(after=batch[-1], batch=batch)
        try:
            for step in _pages(service, at, queries(batch)):
                yield from (Step(at, problem=problem) for problem in refused)
                refused.clear()
                yield step
                at = step.position
        except Refused as error:
            if error.status in NOT_SIGNED_IN:
                raise BadInput(f"{error} {advice}") from None
            if len(refused := [*refused, str(error)]) == MOST_REFUSALS:
                raise
    yield from (Step(Position(), problem=problem) for problem in refused)
    yield Step(Position())


def _pages(service: Service, at: Position, queries: Sequence[tuple[str, dict[str, object]]]) -> Iterator[Step]:
    empty = 0
    while at.batch:
        path, arguments = queries[at.query]
        url = f"{service.url}/{path}?{urlencode(arguments | {'cursor': at.token or '*'})}"
        try:
            reply = service.get_json(url)
        except Refused as error:
            if not at.token or at.restarts == MOST_RESTARTS or error.status in NOT_SIGNED_IN:
                raise
            yield Step(at := at.model_copy(update={"token": "", "seen": 0, "restarts": at.restarts + 1}))
            continue
        found, total = len(list(every(reply, "results"))), 0
        with suppress(ValueError, TypeError):
            total = int(next(chain(every(reply, "header", "numFound"), every(reply, "meta", "count")), 0))
        token = first(reply, "header", "nextCursor") or first(reply, "meta", "next_cursor")
        seen, empty = at.seen + found, 0 if found else empty + 1
        content = json.dumps({"asked": at.batch, "reply": reply}).encode() + b"\n" if found else b""
        # The last page has a cursor too, and following it would double the requests.
        more = seen < total or found >= PAGE or (found and not total)
        if more and token and token != at.token and empty < MOST_EMPTY_PAGES:
            yield Step(at := at.model_copy(update={"token": token, "seen": seen}), content)
        elif seen < total:
            yield Step(Position(after=at.after), content, problem=f"{url} ended after {seen} of {total} results.")
            return
        elif at.query + 1 < len(queries):
            empty = 0
            yield Step(at := Position(after=at.after, batch=at.batch, query=at.query + 1), content)
        else:
            yield Step(Position(after=at.after), content, tuple(at.batch))
            return
