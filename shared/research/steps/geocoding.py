"""The geocode step, which finishes each stale record: joined to its side tables, in English, and placed."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from shared.connectors import documents
from shared.connectors.documents import Document
from shared.feedback.events import Manifest
from shared.research.model import Record, enrich
from shared.research.sources.joining import complete
from shared.research.steps.job import Job
from shared.research.steps.placing import Gazetteer
from shared.research.steps.translating import English
from shared.research.store import ENTITIES, ORGANISATIONS, PAGE, PROJECTS, ResearchStore, flagged, lower, record_of
from shared.sequences import batched

# A change to what this step or the tier-1 documents hold must raise this, so that every record is finished again.
VERSION = 1
BATCH, TRANSLATED_BATCH, SAMPLE = 2000, 200, 1000


def plan_geocoding(job: Job, translator: str) -> Manifest:
    """Another map, translator or set of ROR records makes every record that it bears on stale."""

    def batches() -> Iterator[tuple[str, list[str]]]:
        marks = job.store.marks()
        for kind in (kind for kind in ENTITIES if kind != ORGANISATIONS):
            means = [VERSION, translator, *_places(marks, kind)]
            if marks.get(f"means_{kind}") != means:
                job.store.stated(kind).update_many({"stale": False}, {"$set": {"stale": True}})
                job.store.mark(**{f"means_{kind}": means})
            ids = islice(flagged(job.store.stated(kind), "stale"), SAMPLE if job.wanted.test else None)
            yield from ((kind, batch) for batch in batched(ids, TRANSLATED_BATCH if translator else BATCH))

    return job.plan(batches(), "geocode")


def count_behind(store: ResearchStore, kind: str) -> int:
    """How many of a kind's records a run has yet to finish, after a load, a new map or ROR records, or a broken run."""
    marks, stated = store.marks(), store.stated(kind)
    placed = marks.get(f"means_{kind}", [])[2:] == _places(marks, kind)
    if not placed or marks.get(f"to_score_{kind}") or (kind == PROJECTS and marks.get("to_measure")):
        return stated.count_documents({})
    return len({*flagged(stated, "stale"), *flagged(store.finished(kind), "to_index")})


def _places(marks: Document, kind: str) -> list[object]:
    return [marks.get("regions"), kind == "articles" and marks.get("institutions")]


def geocode(store: ResearchStore, kind: str, ids: list[str], gazetteer: Gazetteer, english: English | None) -> None:
    for page in batched(ids, PAGE):
        records = _joined(store, kind, page, gazetteer)
        records = gazetteer.place(english(records) if english else records)
        rows = [{"_id": each.id, "record": each.model_dump(mode="json", exclude_defaults=True)} for each in records]
        if withdrawn := documents.fetch(store.finished(kind), set(page) - {each.id for each in records}, ["_id"]):
            store.mark(**{f"to_score_{kind}": True})
            documents.delete(store.finished(kind), withdrawn)
        store.replace(kind, [row | {"version": VERSION} for row in rows], to_graph=kind == PROJECTS)
        lower(store.stated(kind), "stale", page)


def _joined(store: ResearchStore, kind: str, ids: list[str], gazetteer: Gazetteer) -> list[Record]:
    records = [record_of(kind, row) for row in documents.fetch(store.stated(kind), ids).values()]
    if kind == PROJECTS:
        additions = defaultdict(list)
        for row in store.stated("additions").find({"record.grant": {"$in": [each.grant for each in records]}}):
            additions[row["record"]["grant"]].append(record_of("additions", row))
        return [complete(each, additions[each.grant]) for each in records]
    if kind == "articles":
        works = {key: [record_of("works", row)] for key, row in documents.fetch(store.stated("works"), ids).items()}
        return [gazetteer.affiliate(enrich(each, works.get(each.id, []))) for each in records if not each.deleted]
    return records
