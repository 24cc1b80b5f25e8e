"""Checks the counts, and adds the aliases."""

from lambdas.copy.step import planned
from lambdas.step import step
from shared.application import Application
from shared.copying.transfer import verify
from shared.feedback.events import RunEvent
from shared.feedback.monitoring import Run
from shared.runs import CopyRun


@step("verify", RunEvent, CopyRun)
def handler(request: RunEvent, run: Run, app: Application) -> None:
    verify(planned(run, app))
