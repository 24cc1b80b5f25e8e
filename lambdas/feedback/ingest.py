"""Opens the run's record, and reads its files."""

from lambdas.step import step
from shared.application import Application
from shared.feedback.events import Start
from shared.feedback.ingest import ingest
from shared.feedback.monitoring import Run


@step("ingest", Start)
def handler(request: Start, run: Run, app: Application) -> None:
    ingest(run, request.input, app.store, app.files, app.attachments)
