"""Cuts the centrality job into shards, if the graph has changed."""

from lambdas.research.step import step
from shared.application import Application
from shared.connectors.graph import connect
from shared.feedback.events import Manifest, RunEvent
from shared.research.steps.graphing import plan_centrality
from shared.research.steps.job import Job


@step("plan_centrality", RunEvent)
def handler(request: RunEvent, job: Job, app: Application) -> Manifest:
    return plan_centrality(job, lambda: connect(app.settings))
