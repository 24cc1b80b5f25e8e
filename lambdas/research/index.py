"""Writes a batch of records to their index."""

from lambdas.research.step import step
from shared.application import Application
from shared.feedback.batches import read_ids
from shared.feedback.events import Batch
from shared.research.steps.indexing import write_index
from shared.research.steps.job import Job


@step("index", Batch)
def handler(request: Batch, job: Job, app: Application) -> None:
    write_index(job.store, request.subject, read_ids(request, job.files), app.index.client)
