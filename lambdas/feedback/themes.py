"""Finds one question's themes."""

from lambdas.step import step
from shared.application import Application
from shared.feedback.batches import read_ids
from shared.feedback.events import Batch
from shared.feedback.monitoring import Run
from shared.feedback.theming import find_themes


@step("themes", Batch)
def handler(request: Batch, run: Run, app: Application) -> None:
    find_themes(read_ids(request, app.files), request.consultation, request.subject, app.recipe, app.store)
