"""Characterises a recipe's rows, and infers their types."""

from lambdas.datasets.step import BuildEvent, step
from shared.building.runs import Run
from shared.building.steps import profile


@step(BuildEvent)
def handler(request: BuildEvent, run: Run) -> None:
    profile(request.build(run), run)
