"""Reads what is new in tier 0, for as long as one turn lasts."""

import time

from lambdas.research.step import step
from shared.application import Application
from shared.feedback.events import RunEvent
from shared.research.steps.job import TURN_SECONDS, Job, Turn
from shared.research.steps.loading import load_new


@step("tier_1", RunEvent)
def handler(request: RunEvent, job: Job, app: Application) -> Turn:
    return load_new(job, time.monotonic() + TURN_SECONDS)
