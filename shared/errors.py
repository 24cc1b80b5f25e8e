"""The exceptions that state machines name in Retry and Catch. Their messages never hold a respondent's words."""


class BadInput(Exception):
    """The input or the options cannot be used, and trying again will not help."""


class TryAgain(Exception):
    """A store or service failed in a way that may pass."""


class Busy(Exception):
    """Another run is under way."""


class CountMismatch(Exception):
    """The stores do not hold what the run says they should."""
