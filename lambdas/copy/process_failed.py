"""Records the run as failed."""

from lambdas.step import step
from shared.application import Application
from shared.feedback import keys
from shared.feedback.completion import fail
from shared.feedback.events import Failure
from shared.feedback.monitoring import Run
from shared.runs import CopyRun


@step(None, Failure, CopyRun)
def handler(request: Failure, run: Run, app: Application) -> None:
    fail(run, request.error)
    app.research_files.clear(keys.batches(run.id))
