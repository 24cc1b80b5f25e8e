"""The novelty steps. A score depends on the other records of its kind, so any change has the whole kind scored."""

from collections.abc import Iterator
from datetime import date

from pymongo import UpdateOne

from shared.connectors import documents
from shared.errors import BadInput
from shared.feedback.batches import read_manifest
from shared.feedback.events import Manifest
from shared.research.model import Article, Company, Patent, Project, Written
from shared.research.novelty import DECIMALS, Shards
from shared.research.steps.job import Job
from shared.research.store import PAGE
from shared.sequences import batched
from shared.text.novelty.index import MOST_ROWS
from shared.text.novelty.shards import METHODS, cut

DATES: dict[type[Written], str] = {
    Project: "start_date_code",
    Article: "created",
    Patent: "earliest_filing_date",
    Company: "founded_on",
}


def plan_novelty(job: Job) -> Manifest:
    """A batch's subject is its kind and its first row."""
    return job.plan((batch for model in DATES for batch in _cut(job, model)), "terms", "novelty")


def index_terms(job: Job, subject: str) -> None:
    kind, first = subject.split()
    _shards(job, kind).index(int(first))


def join_terms(job: Job) -> None:
    subjects = [batch.subject.split() for batch in read_manifest(job.run, job.files, "terms")]
    for kind in {kind for kind, _ in subjects}:
        _shards(job, kind).join([int(first) for name, first in subjects if name == kind])


def score(job: Job, subject: str, ids: list[str]) -> None:
    kind, first = subject.split()
    scores = (round(found.score, DECIMALS) for found in _shards(job, kind).score(int(first)))
    changes = (
        UpdateOne({"_id": key, "novelty": {"$ne": value}}, {"$set": {"novelty": value, "to_index": True}})
        for key, value in zip(ids, scores, strict=True)
    )
    documents.update(job.store.finished(kind), changes)


def _cut(job: Job, model: type[Written]) -> Iterator[tuple[str, list[str]]]:
    kind, field, collection = model.kind, DATES[model], job.store.finished(model.kind)
    if not (job.store.marks().get(f"to_score_{kind}") or collection.find_one({"novelty": None}, ["_id"])):
        return
    job.store.mark(**{f"to_score_{kind}": True})
    # A record with no date is compared with all that have one.
    rows = job.store.rows(kind, [f"record.{field}"])
    order = sorted((date.fromisoformat(row["record"].get(field) or str(date.max)), row["_id"]) for row in rows)
    if len(order) > MOST_ROWS:
        raise BadInput(f"Novelty can be scored for at most {MOST_ROWS:,} {kind}.")
    days, ids = [day for day, _ in order], [key for _, key in order]
    fields = [f"record.{name}" for name in model.texts]
    texts = (
        [row["record"].get(name) or "" for name in model.texts]
        for page in batched(ids, PAGE)
        for row in documents.fetch(collection, page, fields).values()
    )
    # Records that are all of one day have none before them, so each is compared with all the others.
    for shard in cut(texts, days if len(set(days)) > 1 else [], METHODS["prior"].characters):
        _shards(job, kind).store(shard)
        yield f"{kind} {shard.first}", ids[shard.first : shard.first + len(shard.records)]


def _shards(job: Job, kind: str) -> Shards:
    return Shards(job.files, f"{job.scratch}{kind}/")
