"""The last step of every run, failed or not."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from shared.connectors.files import Files
from shared.errors import CountMismatch, describe_error
from shared.feedback import keys
from shared.feedback.model import AttachmentStatus
from shared.feedback.monitoring import Result, Run, now
from shared.feedback.store import Store

# What these steps fail on is marked as such, and the run goes on.
DISPENSABLE = ("extract", "translate", "research", "quotes")
CALLBACKS_KEPT = timedelta(days=7)


def complete(run: Run, store: Store, files: Files) -> None:
    """Checks that the counts add up, and only then moves the marks that the next run starts from."""
    record = run.record()
    if record["result"] != Result.RUNNING:
        return
    for found in record.get("imports", []):
        if found["read"] != found["analysed"] + found["set_aside"]:
            raise CountMismatch(f"Of {found['read']} rows read, not all were analysed or set aside.")
    for step, progress in record["progress"].items():
        if len(progress.get("done", [])) != progress.get("total", 0):
            if step not in DISPENSABLE:
                raise CountMismatch(f"The {step} step did not finish all of its batches.")
            cause = record.get("last_error", {}).get("message", "its worker ended or timed out")
            run.note_problem(f"The {step} step left some of its work. The last error: {cause}")
    consultations = run.consultations()
    for consultation in consultations:
        if consultation.processed_revision < consultation.revision:
            for collection in store.feedbacks, store.processed:
                if (count := store.count(collection, consultation.id)) != consultation.answers:
                    raise CountMismatch(
                        f"{collection.name} holds {count} answers of {consultation.id}, not {consultation.answers}."
                    )
    for consultation in consultations:
        marks = dict.fromkeys(("processed_revision", "reported_revision"), consultation.revision)
        store.consultations.update_one({"_id": consultation.id}, {"$set": marks})
    attachments = {
        status.value: sum(store.count(store.attachments, row.id, status=status) for row in consultations)
        for status in AttachmentStatus
    }
    run.note(answers=sum(consultation.answers for consultation in consultations), attachments=attachments)
    store.clear_staged()
    store.translation_requests.delete_many({"time_sent": {"$lt": now() - CALLBACKS_KEPT}})
    files.clear(keys.batches(run.id))
    # A scheduled run with nothing to read is not to blame for files that an earlier run could not read.
    unreadable = any(found["unreadable"] or attachments["unreadable"] for found in record.get("imports", []))
    partial = run.record().get("problems") or unreadable
    run.close(Result.PARTIAL if partial else Result.SUCCEEDED)


def fail(run: Run, error: Mapping[str, Any]) -> None:
    """A Distributed Map says only that a child failed, so the error that a step recorded is the better one."""
    from_map = error.get("Error") == "States.ExceedToleratedFailureThreshold"
    run.close(Result.FAILED, (from_map and run.record().get("last_error")) or describe_error(error))
