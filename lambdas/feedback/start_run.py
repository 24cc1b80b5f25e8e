"""Starts one run for the files that have landed under `intake/`. A queue hands it their events, many at a time."""

from typing import Any

from shared.application import application
from shared.connectors import aws
from shared.feedback.arrivals import start_for_arrivals


def handler(event: dict[str, Any], context: object) -> dict[str, Any]:
    arrivals = {row["messageId"]: int(row["attributes"]["SentTimestamp"]) / 1000 for row in event["Records"]}
    waiting = start_for_arrivals(arrivals, aws.client("stepfunctions"), application().settings.machine)
    return {"batchItemFailures": [{"itemIdentifier": name} for name in waiting]}
