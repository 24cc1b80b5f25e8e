"""Fetches the models that are not yet stored."""

from lambdas.step import step
from shared.application import Application
from shared.connectors import models
from shared.errors import TryAgain
from shared.feedback.events import RunEvent
from shared.feedback.monitoring import Run


@step("models", RunEvent)
def handler(request: RunEvent, run: Run, app: Application) -> None:
    models.prepare_encoder(app.models)
    if app.settings.analyser == "local":
        models.spacy_models(app.settings.cache)
    if app.settings.translator == "local" and app.recipe.translator:
        try:
            app.prepare_translator()
        except TryAgain as error:
            run.note(notice=f"Answers are not translated: {error}", translator_missing=True)
