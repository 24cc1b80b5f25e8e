"""Indexes the terms of one shard."""

from lambdas.step import step
from shared.application import Application
from shared.copying.scoring import shards_of
from shared.feedback.events import Batch
from shared.feedback.monitoring import Run
from shared.runs import CopyRun


@step("terms", Batch, CopyRun)
def handler(request: Batch, run: Run, app: Application) -> None:
    shards_of(run, app.research_files).index(int(request.subject))
