"""Writes a batch of answers to `feedbacks_processed`."""

from lambdas.step import step
from shared.application import Application
from shared.feedback.batches import read_ids
from shared.feedback.events import Batch
from shared.feedback.monitoring import Run
from shared.feedback.processing import process_answers


@step("process", Batch)
def handler(request: Batch, run: Run, app: Application) -> None:
    consultation = app.store.consultation(request.consultation)
    process_answers(read_ids(request, app.files), consultation, app.recipe, run, app.store)
