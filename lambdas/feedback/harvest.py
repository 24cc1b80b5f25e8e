"""Fetches a followed publication from Have Your Say, for as long as one call may take."""

from lambdas.step import step
from shared.application import Application
from shared.feedback.events import HarvestTurn
from shared.feedback.harvesting.portal import Portal
from shared.feedback.harvesting.turns import take_turn
from shared.feedback.monitoring import Run


@step("harvest", HarvestTurn)
def handler(request: HarvestTurn, run: Run, app: Application) -> None:
    portal = Portal(app.settings.portal_url, app.settings.portal_pause)
    take_turn(request.publication, portal, run, app.store, app.files)
