"""Indexes the terms of one shard."""

from lambdas.research.step import step
from shared.application import Application
from shared.feedback.events import Batch
from shared.research.steps.job import Job
from shared.research.steps.scoring import index_terms


@step("terms", Batch)
def handler(request: Batch, job: Job, app: Application) -> None:
    index_terms(job, request.subject)
