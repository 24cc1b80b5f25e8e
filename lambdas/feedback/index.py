"""Writes a batch of answers to the search index."""

from lambdas.step import step
from shared.application import Application
from shared.feedback.batches import read_ids
from shared.feedback.events import Batch
from shared.feedback.indexing import index_answers
from shared.feedback.monitoring import Run


@step("index", Batch)
def handler(request: Batch, run: Run, app: Application) -> None:
    index_answers(read_ids(request, app.files), app.store.consultation(request.consultation), app.index, app.store)
