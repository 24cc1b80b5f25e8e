"""Makes the indices, and lists the records that they need."""

from lambdas.research.step import step
from shared.application import Application
from shared.feedback.events import Manifest, RunEvent
from shared.research.steps.indexing import plan_index
from shared.research.steps.job import Job


@step("plan_index", RunEvent)
def handler(request: RunEvent, job: Job, app: Application) -> Manifest:
    return plan_index(job, app.index.client)
