"""Where moto's Step Functions engine differs from AWS in a way that matters here. moto is pinned for this reason."""

import sys
from functools import cache

from moto.stepfunctions.parser.asl.component.state.exec.state_map.iteration.itemprocessor import (
    distributed_item_processor_worker as distributed,
)
from moto.stepfunctions.parser.asl.component.state.exec.state_map.iteration.iteration_worker import IterationWorker


@cache
def apply() -> None:
    # A Distributed Map must fail when a child does. moto's inline Map does, so its way of running a child is used.
    setattr(distributed.DistributedItemProcessorWorker, "_eval_job", IterationWorker._eval_job)  # noqa: B010
    # A Map's thread recurses once for each item that it takes.
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 100_000))
