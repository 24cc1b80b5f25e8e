"""Zips a recipe's files."""

from lambdas.datasets.step import BuildEvent, step
from shared.building.runs import Run
from shared.building.steps import package


@step(BuildEvent)
def handler(request: BuildEvent, run: Run) -> None:
    package(request.build(run), run)
