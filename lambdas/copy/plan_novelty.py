"""Cuts the copy's texts into shards."""

from lambdas.copy.step import planned
from lambdas.step import step
from shared.application import Application
from shared.copying.scoring import Scorer
from shared.feedback.events import Manifest, RunEvent
from shared.feedback.monitoring import Run
from shared.runs import CopyRun


@step("shards", RunEvent, CopyRun)
def handler(request: RunEvent, run: Run, app: Application) -> Manifest:
    return Scorer(planned(run, app), app.research_files).plan()
