"""Writes the catalogue, and records the run as finished."""

from lambdas.datasets.step import step
from shared.building.runs import Run
from shared.building.steps import conclude
from shared.feedback.events import RunEvent


@step(RunEvent)
def handler(request: RunEvent, run: Run) -> None:
    conclude(run)
