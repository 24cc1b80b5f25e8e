"""Finds the loaded projects and papers that are closest to each theme."""

from lambdas.step import step
from shared.application import Application
from shared.connectors.models import prepare_encoder
from shared.feedback.events import RunEvent
from shared.feedback.monitoring import Run
from shared.research.relating.themes import relate


@step(None, RunEvent)
def handler(request: RunEvent, run: Run, app: Application) -> None:
    prepare_encoder(app.models)
    relate(run, app.embedder, app.encoder, app.store, app.files)
