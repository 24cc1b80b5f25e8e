"""Writes the catalogue, and records the run as finished."""

from lambdas.datasets.step import RunEvent, step
from shared.building.runs import Run
from shared.building.steps import conclude


@step(RunEvent)
def handler(request: RunEvent, run: Run) -> None:
    conclude(run)
