"""Publishes a recipe's package, and records its build as finished."""

from lambdas.datasets.step import BuildEvent, step
from shared.building.runs import Run
from shared.building.steps import finish, publish


@step(BuildEvent)
def handler(request: BuildEvent, run: Run) -> None:
    publish(build := request.build(run), run)
    finish(build, run)
