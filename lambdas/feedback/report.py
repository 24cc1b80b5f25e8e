"""Writes one output file."""

from lambdas.step import step
from shared.application import Application
from shared.feedback.events import Batch
from shared.feedback.monitoring import Run
from shared.reporting.outputs import write_output


@step("report", Batch)
def handler(request: Batch, run: Run, app: Application) -> None:
    write_output(request.subject, app.store.consultation(request.consultation), app.recipe, app.store, app.files)
