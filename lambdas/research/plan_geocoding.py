"""Lists the stale records."""

from lambdas.research.step import step
from shared.application import Application
from shared.feedback.events import Manifest, RunEvent
from shared.research.steps.geocoding import plan_geocoding
from shared.research.steps.job import Job
from shared.research.steps.translating import DIRECT


@step("plan_geocoding", RunEvent)
def handler(request: RunEvent, job: Job, app: Application) -> Manifest:
    if app.settings.translator == "local":
        app.prepare_translator()
    return plan_geocoding(job, app.translator_name if app.settings.translator in DIRECT else "")
