"""The state machines' definitions, which CDK and the local runner both load."""

from pathlib import Path


def definition_path(machine: str) -> Path:
    """The file's `${placeholders}` are the names in lambdas/table.py, and `bucket`."""
    return Path(__file__).with_name(f"{machine}.asl.json")
