"""Checks that each index holds its records and no others."""

from lambdas.research.step import step
from shared.application import Application
from shared.feedback.events import RunEvent
from shared.research.steps.indexing import verify_index
from shared.research.steps.job import Job


@step("verify_index", RunEvent)
def handler(request: RunEvent, job: Job, app: Application) -> None:
    verify_index(job, app.index.client)
