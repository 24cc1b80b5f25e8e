"""Finds the texts of one consultation that share their wording."""

from lambdas.step import step
from shared.application import Application
from shared.feedback.campaigns.copying import group_copies
from shared.feedback.events import Batch
from shared.feedback.monitoring import Run


@step("copies", Batch)
def handler(request: Batch, run: Run, app: Application) -> None:
    group_copies(request, app.recipe.campaign_size, app.store, app.files)
