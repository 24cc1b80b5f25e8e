"""Writes the measures to the graph and to the organisations' records."""

from lambdas.research.step import step
from shared.application import Application
from shared.connectors.graph import connect
from shared.feedback.events import RunEvent
from shared.research.steps.graphing import join_centrality
from shared.research.steps.job import Job


@step("join_centrality", RunEvent)
def handler(request: RunEvent, job: Job, app: Application) -> None:
    with connect(app.settings) as graph:
        join_centrality(job, graph)
