"""eTranslation's quota of documents in flight, as leases that every run shares."""

from contextlib import suppress
from datetime import timedelta

from pymongo.errors import DuplicateKeyError

from shared.connectors.documents import FORMAT_VERSION, Collection
from shared.feedback.monitoring import EARLIEST, now

QUOTA = 50


def take_slot(slots: Collection, holder: str, seconds: float) -> bool:
    """A lease expires, because a result can vanish without any callback."""
    lease = {"holder": holder, "expires": now() + timedelta(seconds=seconds), "format_version": FORMAT_VERSION}
    if slots.find_one_and_update({"expires": {"$lt": now()}}, {"$set": lease}):
        return True
    for number in range(slots.count_documents({}), QUOTA):
        with suppress(DuplicateKeyError):
            slots.insert_one({"_id": number, **lease})
            return True
    return False


def free_slot(slots: Collection, holder: str) -> None:
    slots.update_one({"holder": holder}, {"$set": {"holder": None, "expires": EARLIEST}})
