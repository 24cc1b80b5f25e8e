"""Lists the index documents and the output files that are out of date."""

from lambdas.step import step
from shared.application import Application
from shared.feedback.events import Outputs, RunEvent
from shared.feedback.monitoring import Run
from shared.feedback.outputs import plan_outputs


@step("plan", RunEvent)
def handler(request: RunEvent, run: Run, app: Application) -> Outputs:
    return plan_outputs(run, app.index if app.settings.search_url else None, app.store, app.files)
