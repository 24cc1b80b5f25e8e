"""The `runs` index: the figures of each finished run, of its steps and of its question types."""

import logging
from collections.abc import Iterator
from typing import Any, cast

from opensearchpy import OpenSearch, OpenSearchException

from shared.connectors import documents
from shared.connectors.documents import Document
from shared.connectors.search import Index
from shared.errors import TryAgain
from shared.feedback.index_mapping import DATE, DEFINITION, KEYWORD
from shared.feedback.monitoring import WHOLE_RUN, Result, Run

RUNS = "runs"
STEP = "STEP"
COUNTS = ("number_items", "answers", "responses_read", "responses_analysed", "responses_set_aside")
RUN_FIELDS: dict[str, dict[str, Any]] = {
    **dict.fromkeys(("run_id", "type", "result", "consultations", "step", "error_type"), KEYWORD),
    **dict.fromkeys(("run_start_date", "run_end_date"), DATE),
    **{name: {"type": "long"} for name in (*COUNTS, "problems")},
    "seconds": {"type": "double"},
}
RUN_DEFINITION = DEFINITION | {"mappings": cast(Document, DEFINITION["mappings"]) | {"properties": RUN_FIELDS}}

log = logging.getLogger(__name__)


def index_runs(run: Run, client: OpenSearch) -> None:
    """Adds this run, and each finished one that the index lacks. So a fault here costs nothing, and fails no run."""
    index, monitoring = Index(client, RUNS), run.store.monitoring
    try:
        index.ensure(RUN_DEFINITION)
        known = set(index.ids("type", WHOLE_RUN)) - {run.key["_id"]}
        finished = documents.scan(monitoring, {"type": WHOLE_RUN, "result": {"$ne": Result.RUNNING}}, ["_id"])
        records = documents.fetch(monitoring, (row["_id"] for row in finished if row["_id"] not in known))
        index.put(document for record in records.values() for document in _documents(record))
        client.indices.refresh(index=RUNS)
    except (OpenSearchException, TryAgain) as error:
        log.warning("runs not indexed", extra={"run_id": run.id, "error": type(error).__name__})


def _documents(record: Document) -> Iterator[Document]:
    """A message may quote a header or a file's name, so errors give only their type, and problems their number."""
    name = record["run_id"]
    shared = {key: record.get(key) for key in ("run_id", "result", "consultations", "run_start_date", "run_end_date")}
    for step, seconds in record.get("seconds", {}).items():
        if seconds:
            yield shared | {"_id": f"{name}:{STEP}:{step}", "type": STEP, "step": step, "seconds": seconds}
    for kind, count in record.get("items", {}).items():
        yield shared | {"_id": f"{name}:{kind}", "type": kind, "number_items": count}
    yield {
        **shared,
        **{key: record.get(key) for key in ("_id", "type", *COUNTS)},
        "seconds": (record["run_end_date"] - record["run_start_date"]).total_seconds(),
        "problems": len(record.get("problems", [])),
        "error_type": (record.get("error") or {}).get("type"),
    }
