"""Embeds a batch of texts."""

from lambdas.step import step
from shared.application import Application
from shared.feedback.batches import read_ids
from shared.feedback.embedding import embed_answers
from shared.feedback.events import Batch
from shared.feedback.monitoring import Run


@step("embed", Batch)
def handler(request: Batch, run: Run, app: Application) -> None:
    embed_answers(read_ids(request, app.files), app.recipe, app.embedder, app.store)
