"""Harvests for as long as one turn lasts."""

import os
import time

from lambdas.research.step import step
from shared.application import Application
from shared.config import PREFIX
from shared.connectors import aws
from shared.feedback.events import RunEvent
from shared.research.harvesting.settings import HarvestSettings
from shared.research.steps.harvesting import take_turn
from shared.research.steps.job import TURN_SECONDS, Job, Turn


class Harvest(RunEvent):
    sources: list[str]


@step("harvest", Harvest)
def handler(request: Harvest, job: Job, app: Application) -> Turn:
    secret = aws.read_secret(app.settings.harvest_secret) if app.settings.harvest_secret else {}
    settings = HarvestSettings.read(os.environ | {PREFIX + name.upper(): value for name, value in secret.items()})
    return take_turn(job, request.sources, settings, time.monotonic() + TURN_SECONDS)
