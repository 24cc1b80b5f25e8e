"""Merges a batch of projects into the graph."""

from lambdas.research.step import step
from shared.application import Application
from shared.connectors.graph import connect
from shared.feedback.batches import read_ids
from shared.feedback.events import Batch
from shared.research.steps.graphing import merge
from shared.research.steps.job import Job


@step("graph", Batch)
def handler(request: Batch, job: Job, app: Application) -> None:
    with connect(app.settings) as graph:
        merge(job.store, read_ids(request, job.files), graph)
