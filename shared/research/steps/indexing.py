"""Keeping each kind's index equal to its finished records."""

from collections.abc import Iterator

from opensearchpy import OpenSearch

from shared.connectors import documents
from shared.connectors.documents import Document
from shared.connectors.search import Index
from shared.errors import CountMismatch
from shared.feedback.events import Manifest
from shared.research.model import Written
from shared.research.ontology.documents import document, organisation_document
from shared.research.ontology.maps import ENTITY, index_definition
from shared.research.steps.job import Job
from shared.research.store import ENTITIES, INDEX_PREFIX, ORGANISATIONS, PAGE, ResearchStore, flagged, lower, record_of
from shared.sequences import batched

TYPE = ENTITY["entity"]
BATCH = 5000


def index_of(client: OpenSearch, kind: str) -> Index:
    return Index(client, INDEX_PREFIX + kind)


def tier_1(kind: str, row: Document) -> Document:
    """The document of a finished row."""
    if kind == ORGANISATIONS:
        return organisation_document(record_of(kind, row), **row["measures"])
    record = record_of(kind, row)
    # The scorer gives 0 to an empty text, which would pass for a copy of earlier work.
    has_text = isinstance(record, Written) and any(getattr(record, name) for name in record.texts)
    return document(record, row.get("novelty") if has_text else None)


def plan_index(job: Job, client: OpenSearch) -> Manifest:
    """What changed; or everything, where the index is not the one last written to or has lost documents."""

    def batches() -> Iterator[tuple[str, list[str]]]:
        for kind in _kinds(job.store):
            index, collection = index_of(client, kind), job.store.finished(kind)
            uuid = index.ensure(index_definition(kind))
            lost = index.count(TYPE, ENTITIES[kind]) < collection.count_documents({"to_index": False})
            if lost or job.store.marks().get(f"index_{kind}") != uuid:
                collection.update_many({"to_index": False}, {"$set": {"to_index": True}})
            # This step starts only when every shard has been scored.
            job.store.mark(**{f"index_{kind}": uuid, f"to_score_{kind}": False})
            yield from ((kind, ids) for ids in batched(flagged(collection, "to_index"), BATCH))

    return job.plan(batches(), "index")


def write_index(store: ResearchStore, kind: str, ids: list[str], client: OpenSearch) -> None:
    for page in batched(ids, PAGE):
        rows = documents.fetch(store.finished(kind), page)
        index_of(client, kind).put({"_id": key, **tier_1(kind, row)} for key, row in rows.items())
        lower(store.finished(kind), "to_index", page)


def verify_index(job: Job, client: OpenSearch) -> None:
    """Removes the documents of withdrawn records, and checks the counts."""
    counts = {}
    for kind in _kinds(job.store):
        index, entity = index_of(client, kind), ENTITIES[kind]
        counts[kind] = job.store.finished(kind).count_documents({})
        if index.count(TYPE, entity) > counts[kind]:
            index.delete(set(index.ids(TYPE, entity)) - {row["_id"] for row in job.store.rows(kind, ["_id"])})
        if (found := index.count(TYPE, entity)) != counts[kind]:
            job.store.mark(**{f"index_{kind}": None})
            raise CountMismatch(f"{index.name} holds {found:,} documents, not {counts[kind]:,}.")
    job.run.note(indexed=counts)


def _kinds(store: ResearchStore) -> list[str]:
    marks = store.marks()
    return [kind for kind in ENTITIES if f"index_{kind}" in marks or store.finished(kind).find_one({}, ["_id"])]
