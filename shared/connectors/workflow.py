"""Answering a Step Functions task that waits on a token."""

import json
from collections.abc import Mapping
from contextlib import suppress

import boto3

from shared.connectors import aws


class Workflow:
    def __init__(self, local_url: str) -> None:
        """`local_url` is the local runner's address, or empty on AWS."""
        if local_url:
            session = boto3.Session("local", "local", region_name="eu-west-1")
            self.client = session.client("stepfunctions", endpoint_url=local_url)
        else:
            self.client = aws.client("stepfunctions")

    def resume(self, token: str, output: Mapping[str, object]) -> None:
        """A task that has ended or timed out has no use for the answer, so that is no error."""
        errors = self.client.exceptions
        with suppress(errors.TaskTimedOut, errors.TaskDoesNotExist, errors.InvalidToken):
            self.client.send_task_success(taskToken=token, output=json.dumps(output))
