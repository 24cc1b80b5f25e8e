"""Reads one slice of the source, and writes it to the target."""

from lambdas.copy.step import planned
from lambdas.step import step
from shared.application import Application
from shared.copying.transfer import copy_slice
from shared.feedback.events import Batch
from shared.feedback.monitoring import Run
from shared.runs import CopyRun


@step("slices", Batch, CopyRun)
def handler(request: Batch, run: Run, app: Application) -> None:
    copy_slice(planned(run, app), request.number)
