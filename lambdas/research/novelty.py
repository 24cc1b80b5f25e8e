"""Scores one shard."""

from lambdas.research.step import step
from shared.application import Application
from shared.feedback.batches import read_ids
from shared.feedback.events import Batch
from shared.research.steps.job import Job
from shared.research.steps.scoring import score


@step("novelty", Batch)
def handler(request: Batch, job: Job, app: Application) -> None:
    score(job, request.subject, read_ids(request, job.files))
