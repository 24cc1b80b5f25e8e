"""AWS clients. boto3 is imported on first use, since a local run's workers may never need it."""

import json
from functools import cache
from typing import Any


@cache
def client(service: str) -> Any:
    import boto3
    from botocore.config import Config

    # Standard mode backs off on throttling, which Comprehend applies without a fixed rate.
    return boto3.client(service, config=Config(retries={"mode": "standard", "total_max_attempts": 10}))


def read_secret(name: str) -> dict[str, Any]:
    secret: dict[str, Any] = json.loads(client("secretsmanager").get_secret_value(SecretId=name)["SecretString"])
    return secret
