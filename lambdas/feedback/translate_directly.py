"""Translates a batch with Amazon Translate or a local model."""

from lambdas.step import step
from shared.application import Application
from shared.feedback.batches import read_ids
from shared.feedback.events import Batch
from shared.feedback.monitoring import Run
from shared.feedback.translation.direct import translate_directly


@step("translate", Batch)
def handler(request: Batch, run: Run, app: Application) -> None:
    ids = read_ids(request, app.files)
    translate_directly(ids, request.subject, app.translator_name, lambda: app.translator, app.store)
