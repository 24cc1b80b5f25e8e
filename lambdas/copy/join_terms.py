"""Joins the shards' indices."""

from lambdas.step import step
from shared.application import Application
from shared.copying.scoring import join_terms
from shared.feedback.events import RunEvent
from shared.feedback.monitoring import Run
from shared.runs import CopyRun


@step("join", RunEvent, CopyRun)
def handler(request: RunEvent, run: Run, app: Application) -> None:
    join_terms(run, app.research_files)
