"""Joins the shards' terms into one index for each kind."""

from lambdas.research.step import step
from shared.application import Application
from shared.feedback.events import RunEvent
from shared.research.steps.job import Job
from shared.research.steps.scoring import join_terms


@step("join_terms", RunEvent)
def handler(request: RunEvent, job: Job, app: Application) -> None:
    join_terms(job)
