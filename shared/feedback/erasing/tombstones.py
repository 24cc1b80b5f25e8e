"""What is left of an erased response: keyed hashes, which say nothing to someone who lacks the key."""

import hmac
import re
from collections.abc import Iterable

from shared.connectors import documents
from shared.errors import BadInput
from shared.feedback.store import Store

# Have Your Say's pages and files put an F before the id that its API gives.
PORTAL_ID = re.compile(r"F?(\d{5,})")


def spellings(feedback_id: str) -> list[str]:
    """The first is the same for all of them."""
    return [found[1], f"F{found[1]}"] if (found := PORTAL_ID.fullmatch(feedback_id)) else [feedback_id]


class Tombstones:
    """A tombstone's `_id` stands for a consultation and an id, and its `marks` for the response wherever it turns up.

    The key is read only once there is something to hash.
    """

    def __init__(self, store: Store) -> None:
        self.store = store
        rows = list(documents.scan(store.tombstones, {}))
        if rows and {row["key_check"] for row in rows} != {self.mark("")}:
            raise BadInput("The erasure key is not the one that earlier erasures were made with; restore that key.")
        self.marks: dict[str, set[str]] = {row["_id"]: set(row["marks"]) for row in rows}

    def mark(self, sign: str) -> str:
        return hmac.digest(self.store.erasure_key(), sign.encode(errors="surrogatepass"), "sha256")[:16].hex()

    def place(self, consultation_id: str, feedback_id: str) -> str:
        return self.mark(f"{consultation_id} {spellings(feedback_id)[0]}")

    def has(self, consultation_id: str, feedback_id: str) -> bool:
        return bool(self.marks) and self.place(consultation_id, feedback_id) in self.marks

    def add(self, consultation_id: str, feedback_id: str, marks: Iterable[str], *, pending: bool) -> None:
        """A `pending` tombstone names its response until that is removed, so that any later run can finish the job."""
        key = self.place(consultation_id, feedback_id)
        self.marks.setdefault(key, set()).update(marks)
        row = {"_id": key, "marks": sorted(self.marks[key]), "key_check": self.mark("")}
        named = {"pending": [consultation_id, feedback_id]} if pending else {}
        documents.put(self.store.tombstones, [row | named])
