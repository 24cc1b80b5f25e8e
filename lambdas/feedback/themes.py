"""Finds one question's themes, or codes its answers against the analyst's."""

from lambdas.step import step
from shared.application import Application
from shared.feedback.batches import read_ids
from shared.feedback.events import Batch
from shared.feedback.monitoring import Run
from shared.feedback.themes.theming import find_themes
from shared.feedback.views import Views


@step("themes", Batch)
def handler(request: Batch, run: Run, app: Application) -> None:
    consultation = app.store.consultation(request.consultation)
    views = Views(read_ids(request, app.files), request.subject, consultation, app.recipe, app.store)
    find_themes(views, app.recipe, run, app.store)
