"""What is too much for one document."""

MAX_BYTES = 100 * 2**20
MAX_CHARACTERS = 1_000_000
MAX_PAGES = 2000
# At about three seconds each, these fit one Lambda call.
MAX_SCANNED_PAGES = 200


class Unreadable(Exception):
    """The message completes "The file cannot be read because …"."""
