"""Scores one shard, and writes its scores to the copy."""

from lambdas.copy.step import planned
from lambdas.step import step
from shared.application import Application
from shared.copying.scoring import Scorer
from shared.feedback.events import Batch
from shared.feedback.monitoring import Run
from shared.runs import CopyRun


@step("novelty", Batch, CopyRun)
def handler(request: Batch, run: Run, app: Application) -> None:
    Scorer(planned(run, app), app.research_files).score(request)
