"""Records one recipe's build as failed."""

from lambdas.datasets.step import BuildFailure, step
from shared.building.runs import Run, describe_failure


@step(BuildFailure)
def handler(request: BuildFailure, run: Run) -> None:
    run.note(request.build(run).recipe, result="FAILED", error=describe_failure(request.error))
