"""The EU projects of the organisations that answered. They are looked up for each report, and never stored."""

from collections import defaultdict

from shared.connectors import documents
from shared.connectors.documents import Document
from shared.connectors.files import Files, read_json
from shared.feedback.model import Consultation, fold
from shared.feedback.store import Store
from shared.research.relating.organisations import match
from shared.research.relating.planning import REGISTER
from shared.research.relating.works import NAMING, entry
from shared.research.store import ORGANISATIONS, PROJECTS, ResearchStore, record_of

LATEST = 25
SHARES = ["record.participations.organisation.id", "record.participations.contribution"]


def funded_respondents(consultation: Consultation, store: Store, files: Files) -> Document | None:
    """The number of organisations `named`, and those `matched`, the best funded first. None where there are none."""
    if not consultation.related:
        return None
    try:
        register = read_json(files, REGISTER)
    except FileNotFoundError:
        return None
    respondents = (row["respondent"] for row in store.scan(store.responses, consultation.id, ["respondent"]))
    named = {
        (who["organisation"], who.get("country_code"))
        for who in respondents
        if who.get("organisation") and not who.get("anonymous")
    }
    given: dict[str, set[str]] = defaultdict(set)
    unmatched = set()
    for name, country in named:
        if key := match(name, country, register):
            given[key].add(name)
        else:
            unmatched.add((fold(name), country))
    research = ResearchStore(store.control.database)
    matched = [
        row["record"] | row["measures"] | {"given": sorted(given[key]), "latest": _latest(row, research)}
        for key, row in documents.fetch(research.finished(ORGANISATIONS), sorted(given)).items()
    ]
    matched.sort(key=lambda row: -(row["contribution"] or 0))
    return {"named": len(given) + len(unmatched), "matched": matched} if named else None


def _latest(organisation: Document, research: ResearchStore) -> list[Document]:
    """Each with the organisation's own share."""
    order = [("record.start_date_code", -1), ("_id", 1)]
    theirs = {"_id": {"$in": organisation["projects"]}}
    latest = []
    for row in research.finished(PROJECTS).find(theirs, [*NAMING, *SHARES], sort=order, limit=LATEST):
        parts = row["record"].pop("participations")
        own = sum(part.get("contribution") or 0 for part in parts if part["organisation"]["id"] == organisation["_id"])
        latest.append(entry(record_of(PROJECTS, row)) | {"contribution": own})
    return latest
