"""The analyst's codebook as it is stored: for each open question that it covers, the themes to code against."""

import json
from collections.abc import Container, Mapping, Sequence

from pydantic import BaseModel

from shared.connectors import documents
from shared.feedback.model import Consultation, answer_id
from shared.feedback.store import Store
from shared.hashing import digest


class Entry(BaseModel):
    """`examples` are feedback ids. The other fields are set when the entry is first applied.

    `continues` has the numbers of the found themes that it stands for, `borrowed` those of its label and its lines of
    description that were made from answers, and `name_vector` the embedding of its `wording`.
    """

    label: str
    description: str = ""
    examples: list[str] = []
    continues: list[int] = []
    borrowed: list[str] = []
    name_vector: list[float] = []

    @property
    def wording(self) -> str:
        return f"{self.label}: {self.description}" if self.description else self.label


def stored_entries(store: Store, key: str) -> list[Entry]:
    return [Entry.model_validate(row) for row in (store.codebooks.find_one({"_id": key}) or {}).get("themes", [])]


def update_entries(store: Store, key: str, entries: Sequence[Entry]) -> None:
    store.codebooks.update_one({"_id": key}, {"$set": {"themes": [entry.model_dump() for entry in entries]}})


def new_wordings(consultation_id: str, store: Store) -> list[str]:
    rows = store.scan(store.codebooks, consultation_id, ["_id"])
    return [entry.wording for row in rows for entry in stored_entries(store, row["_id"]) if not entry.name_vector]


def store_codebook(consultation: Consultation, entries: Mapping[str, Sequence[Entry]], store: Store) -> None:
    """Replaces the stored one. `entries` are by question order."""
    themes = {answer_id(consultation.id, order): [row.model_dump() for row in rows] for order, rows in entries.items()}
    new = {key: digest(json.dumps(rows)) for key, rows in themes.items()}
    old = {row["_id"]: row["given"] for row in store.scan(store.codebooks, consultation.id, ["given"])}
    if new != old:
        _mark_changed(consultation, store)
        changed = (key for key in new if new[key] != old.get(key))
        records = (
            {"_id": key, "consultation_id": consultation.id, "given": new[key], "themes": themes[key]}
            for key in changed
        )
        documents.put(store.codebooks, records)
        documents.delete(store.codebooks, list(old.keys() - new.keys()))


def forget_themes(consultation: Consultation, store: Store) -> None:
    """Drops the codebook and the themes found, so that this run finds them anew."""
    _mark_changed(consultation, store)
    drop_theme_records(consultation.id, store)


def drop_theme_records(consultation_id: str, store: Store, but: Container[str] = ()) -> None:
    for collection in store.codebooks, store.themes:
        stored = (row["_id"] for row in store.scan(collection, consultation_id, ["_id"]))
        documents.delete(collection, [key for key in stored if key not in but])


def _mark_changed(consultation: Consultation, store: Store) -> None:
    consultation.revision += 1
    store.save(consultation)
