"""Fetches a recipe's source, for as long as one call allows."""

from pydantic import BaseModel

from lambdas.datasets.step import BuildEvent, step
from shared.building.runs import Run
from shared.building.steps import rip

# Leaves a last download ten of the function's fifteen minutes.
SECONDS = 300


class Turn(BaseModel):
    finished: bool


@step(BuildEvent)
def handler(request: BuildEvent, run: Run) -> Turn:
    return Turn(finished=rip(request.build(run), run, SECONDS))
