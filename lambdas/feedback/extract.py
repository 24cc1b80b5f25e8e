"""Extracts an attachment's text."""

from lambdas.step import step
from shared.application import Application
from shared.feedback.attachments.extracting import extract_attachments
from shared.feedback.batches import read_ids
from shared.feedback.events import Batch
from shared.feedback.monitoring import Run


@step("extract", Batch)
def handler(request: Batch, run: Run, app: Application) -> None:
    extract_attachments(read_ids(request, app.files), app.ocr, app.store, app.attachments)
