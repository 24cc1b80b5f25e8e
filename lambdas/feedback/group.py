"""Batches the texts by language."""

from lambdas.step import step
from shared.application import Application
from shared.feedback.events import Grouped, RunEvent
from shared.feedback.grouping import group
from shared.feedback.monitoring import Run


@step("group", RunEvent)
def handler(request: RunEvent, run: Run, app: Application) -> Grouped:
    return group(run, app.recipe, app.settings.translation_timeout, app.store, app.files)
