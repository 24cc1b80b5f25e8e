"""Scores the novelty of one question's answers."""

from lambdas.step import step
from shared.application import Application
from shared.feedback.batches import read_ids
from shared.feedback.events import Batch
from shared.feedback.monitoring import Run
from shared.feedback.scoring import score_novelty
from shared.feedback.views import Views


@step("novelty", Batch)
def handler(request: Batch, run: Run, app: Application) -> None:
    consultation = app.store.consultation(request.consultation)
    views = Views(read_ids(request, app.files), request.subject, consultation, app.recipe, app.store)
    score_novelty(views, app.store)
