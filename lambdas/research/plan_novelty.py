"""Cuts each kind that has changed into shards."""

from lambdas.research.step import step
from shared.application import Application
from shared.feedback.events import Manifest, RunEvent
from shared.research.steps.job import Job
from shared.research.steps.scoring import plan_novelty


@step("plan_novelty", RunEvent)
def handler(request: RunEvent, job: Job, app: Application) -> Manifest:
    return plan_novelty(job)
