"""Lists the answers that need work."""

from lambdas.step import step
from shared.application import Application
from shared.feedback.events import RunEvent, Staged
from shared.feedback.monitoring import Run
from shared.feedback.staging import stage


@step("stage", RunEvent)
def handler(request: RunEvent, run: Run, app: Application) -> Staged:
    return stage(run, app.recipe, app.store, app.files)
