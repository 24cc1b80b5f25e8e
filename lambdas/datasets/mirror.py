"""Copies what is new in the feeds that mirrors.yaml names."""

from lambdas.datasets.step import RunEvent, step
from shared.building.runs import Run
from shared.building.steps import mirror_all


@step(RunEvent)
def handler(request: RunEvent, run: Run) -> None:
    mirror_all(run)
