"""Lists the report's quotes that need a translation."""

from lambdas.step import step
from shared.application import Application
from shared.feedback.events import Manifest, RunEvent
from shared.feedback.monitoring import Run
from shared.feedback.translation.quotes import plan_quotes


@step("quotes", RunEvent)
def handler(request: RunEvent, run: Run, app: Application) -> Manifest:
    return plan_quotes(run, app.recipe, app.prepare_translator, app.store, app.files)
