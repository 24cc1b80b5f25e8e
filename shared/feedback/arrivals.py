"""Starting a run when files land under `intake/`: one for many files, and none while another is under way."""

import json
from collections.abc import Mapping
from typing import Any
from uuid import uuid4

NAME = "intake-"


def start_for_arrivals(arrivals: Mapping[str, float], workflow: Any, machine: str) -> list[str]:
    """`arrivals` has the time of each event. Returns those that have to be offered again later.

    A run that is under way may have listed the bucket already, so only one that began after a file landed covers it.
    """
    recent = workflow.list_executions(stateMachineArn=machine, maxResults=100)["executions"]
    covered = max((row["startDate"].timestamp() for row in recent if row["name"].startswith(NAME)), default=0)
    waiting = [name for name, landed in arrivals.items() if landed >= covered]
    if not waiting or any(row["status"] == "RUNNING" for row in recent):
        return waiting
    workflow.start_execution(stateMachineArn=machine, name=f"{NAME}{uuid4()}", input=json.dumps({"harvest": False}))
    return []
