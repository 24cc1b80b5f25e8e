"""Opens the run's record, and reads its files or erases its respondents."""

from lambdas.step import step
from shared.application import Application
from shared.feedback.events import Ingested, Start
from shared.feedback.monitoring import Run
from shared.feedback.starting import start


@step("ingest", Start)
def handler(request: Start, run: Run, app: Application) -> Ingested:
    return start(run, request.input, app.store, app.files, app.attachments)
