"""Detects the languages of a batch of texts."""

from lambdas.step import step
from shared.application import Application
from shared.feedback.batches import read_ids
from shared.feedback.detection import detect_languages
from shared.feedback.events import Batch
from shared.feedback.monitoring import Run


@step("language", Batch)
def handler(request: Batch, run: Run, app: Application) -> None:
    detect_languages(read_ids(request, app.files), app.recipe, lambda: app.detector, app.store)
