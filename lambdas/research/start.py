"""Opens the run's record, and settles what is wanted."""

from lambdas.research.step import step
from shared.application import Application
from shared.feedback.events import Start
from shared.research.steps.job import Job, Wanted, start


@step(None, Start)
def handler(request: Start, job: Job, app: Application) -> Wanted:
    return start(job, request.input)
