"""Reads a recipe's documents as rows, and transforms them."""

from lambdas.datasets.step import BuildEvent, step
from shared.building.runs import Run
from shared.building.steps import parse


@step(BuildEvent)
def handler(request: BuildEvent, run: Run) -> None:
    parse(request.build(run), run)
