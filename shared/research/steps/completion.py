"""The last step of every run, failed or not."""

from collections.abc import Mapping
from typing import Any

from shared.connectors import documents
from shared.errors import CountMismatch
from shared.feedback.completion import fail
from shared.research.steps.job import Job
from shared.runs import finish


def process_done(job: Job) -> None:
    counts = _wind_up(job)
    if counts["read"] != counts["loaded"] + counts["set_aside"]:
        raise CountMismatch(f"Of {counts['read']:,} records read, not all were loaded or set aside.")
    finish(job.run)


def process_failed(job: Job, error: Mapping[str, Any]) -> None:
    _wind_up(job)
    fail(job.run, error)


def _wind_up(job: Job) -> dict[str, int]:
    """Notes the counts of the entries that the run read. Rows set aside are counted in their own collection."""
    loads = list(documents.scan(job.store.loads, {"run_id": job.run.id}))
    counts = {name: sum(load[name] for load in loads) for name in ("read", "loaded")}
    counts["set_aside"] = job.store.set_aside.count_documents({"entry": {"$in": [load["_id"] for load in loads]}})
    job.run.note(**counts, number_items=sum(load["changed"] for load in loads))
    progress = job.run.record().get("progress", {})
    if any(progress.get(step, {}).get("total") for step in ("geocode", "centrality", "novelty", "index")):
        job.store.mark(revision=job.run.id)
    job.files.clear(job.scratch)
    return counts
