"""Computes one shard of the centrality job."""

from lambdas.research.step import step
from shared.application import Application
from shared.feedback.events import Batch
from shared.research.centrality.job import compute
from shared.research.steps.job import Job


@step("centrality", Batch)
def handler(request: Batch, job: Job, app: Application) -> None:
    compute(job.files, job.scratch, request.number)
