"""Opens the run's record, and lists the recipes that are due."""

from lambdas.datasets.step import Start, step
from shared.building.runs import Plan, Run, plan


@step(Start)
def handler(request: Start, run: Run) -> Plan:
    return plan(run, request.input)
