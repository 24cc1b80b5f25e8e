"""Joins one consultation's copies, translations and blocks of closed answers into campaigns."""

from lambdas.step import step
from shared.application import Application
from shared.feedback.campaigns.recording import record_campaigns
from shared.feedback.events import Batch
from shared.feedback.monitoring import Run


@step("campaigns", Batch)
def handler(request: Batch, run: Run, app: Application) -> None:
    record_campaigns(request, app.recipe, app.store, app.files)
