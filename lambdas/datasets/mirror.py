"""Copies what is new in the feeds that mirrors.yaml names."""

from lambdas.datasets.step import step
from shared.building.runs import Run
from shared.building.steps import mirror_all
from shared.feedback.events import RunEvent


@step(RunEvent)
def handler(request: RunEvent, run: Run) -> None:
    mirror_all(run)
