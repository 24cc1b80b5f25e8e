"""Records the run as failed."""

from lambdas.datasets.step import RunFailure, step
from shared.building.runs import Run, describe_failure


@step(RunFailure)
def handler(request: RunFailure, run: Run) -> None:
    run.close(describe_failure(request.error))
