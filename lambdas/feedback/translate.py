"""Sends one document to be translated. The machine then waits on the task token."""

from lambdas.step import step
from shared.application import Application
from shared.feedback.batches import read_ids
from shared.feedback.events import TranslationTurn
from shared.feedback.monitoring import Run


@step(None, TranslationTurn)
def handler(request: TranslationTurn, run: Run, app: Application) -> None:
    app.sender.take_turn(request, read_ids(request, app.files), run)
