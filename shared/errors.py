"""The exceptions that state machines name in Retry and Catch. Their messages never hold a respondent's words."""

import json
from collections.abc import Mapping
from typing import Any


class BadInput(Exception):
    """The input or the options cannot be used, and trying again will not help."""


class TryAgain(Exception):
    """A store or service failed in a way that may pass."""


class Busy(Exception):
    """Another run is under way."""


class CountMismatch(Exception):
    """The stores do not hold what the run says they should."""


def describe_error(error: Mapping[str, Any]) -> dict[str, str]:
    """From what a Catch passes on, in which a function's own error is JSON inside `Cause`."""
    kind, cause = error.get("Error") or "Unknown", error.get("Cause") or ""
    try:
        inner = json.loads(cause)
        return {"type": inner["errorType"], "message": inner["errorMessage"][:1000]}
    except (ValueError, KeyError, TypeError):
        return {"type": kind, "message": cause[:1000]}
