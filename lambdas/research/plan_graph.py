"""Lists the projects that the graph needs."""

from lambdas.research.step import step
from shared.application import Application
from shared.connectors.graph import connect
from shared.feedback.events import Manifest, RunEvent
from shared.research.steps.graphing import plan_graph
from shared.research.steps.job import Job


@step("plan_graph", RunEvent)
def handler(request: RunEvent, job: Job, app: Application) -> Manifest:
    return plan_graph(job, lambda: connect(app.settings))
