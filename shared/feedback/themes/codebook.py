"""The analyst's codebook as it is stored: for each open question that it covers, the themes to code against."""

from collections.abc import Mapping, Sequence

from pydantic import BaseModel

from shared.connectors import documents
from shared.feedback.model import Consultation, answer_id
from shared.feedback.store import Store


class Entry(BaseModel):
    """`examples` are feedback ids."""

    label: str
    description: str = ""
    examples: list[str] = []

    @property
    def wording(self) -> str:
        """What is embedded."""
        return f"{self.label}: {self.description}" if self.description else self.label


def stored_entries(store: Store, key: str) -> list[Entry]:
    return [Entry.model_validate(row) for row in (store.codebooks.find_one({"_id": key}) or {}).get("themes", [])]


def codebook_wordings(consultation_id: str, store: Store) -> list[str]:
    rows = store.scan(store.codebooks, consultation_id, ["_id"])
    return [entry.wording for row in rows for entry in stored_entries(store, row["_id"])]


def store_codebook(consultation: Consultation, entries: Mapping[str, Sequence[Entry]], store: Store) -> None:
    """Replaces the stored one. `entries` are by question order."""
    new = {answer_id(consultation.id, order): [entry.model_dump() for entry in rows] for order, rows in entries.items()}
    old = {row["_id"]: row["themes"] for row in store.scan(store.codebooks, consultation.id)}
    if new != old:
        _mark_changed(consultation, store)
        records = ({"_id": key, "consultation_id": consultation.id, "themes": rows} for key, rows in new.items())
        documents.put(store.codebooks, records)
        documents.delete(store.codebooks, list(old.keys() - new.keys()))


def forget_themes(consultation: Consultation, store: Store) -> None:
    """Drops the codebook and the themes found, so that this run finds them anew."""
    _mark_changed(consultation, store)
    for collection in store.codebooks, store.themes:
        documents.delete(collection, [row["_id"] for row in store.scan(collection, consultation.id, ["_id"])])


def _mark_changed(consultation: Consultation, store: Store) -> None:
    consultation.revision += 1
    store.save(consultation)
