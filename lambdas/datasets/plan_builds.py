"""Opens the run's record, and lists the recipes that are due."""

from lambdas.datasets.step import step
from shared.building.runs import Plan, Run, plan
from shared.feedback.events import Start


@step(Start)
def handler(request: Start, run: Run) -> Plan:
    return plan(run, request.input)
