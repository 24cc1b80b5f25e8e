"""Embeds the names and descriptions of the analyst's themes."""

from lambdas.step import step
from shared.application import Application
from shared.connectors.models import prepare_encoder
from shared.feedback.events import RunEvent
from shared.feedback.monitoring import Run
from shared.feedback.themes.codebook import new_wordings


@step("codebook", RunEvent)
def handler(request: RunEvent, run: Run, app: Application) -> None:
    prepare_encoder(app.models)
    for consultation in run.consultations():
        app.embedder.embed(new_wordings(consultation.id, app.store))
