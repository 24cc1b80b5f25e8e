"""Finds the sentiment, entities and key phrases of a batch of texts."""

from lambdas.step import step
from shared.application import Application
from shared.feedback.analysis import analyse_answers
from shared.feedback.batches import read_ids
from shared.feedback.events import Batch
from shared.feedback.monitoring import Run


@step("analyse", Batch)
def handler(request: Batch, run: Run, app: Application) -> None:
    analyse_answers(read_ids(request, app.files), app.recipe, lambda: app.analyser, app.store)
