"""Writes a recipe's valid rows in each format, and sets the others aside."""

from lambdas.datasets.step import BuildEvent, step
from shared.building.runs import Run
from shared.building.steps import validate


@step(BuildEvent)
def handler(request: BuildEvent, run: Run) -> None:
    validate(request.build(run), run)
