"""A text's record in `feedbacks_translated` or `feedbacks_translated_attachments`, under DORIS's field names."""

from base64 import b64encode
from collections.abc import Mapping, Sequence

from pymongo import UpdateOne

from shared.connectors.documents import FORMAT_VERSION, Document
from shared.feedback.attachments import layout
from shared.feedback.monitoring import now
from shared.feedback.store import Lane
from shared.feedback.texts import TRANSLATED, result_record, results

SENT, FAILED = "SENT", "FAILED"


def lacking(lane: Lane, provider: str, rows: Sequence[Document], *, retry_failed: bool = True) -> list[Document]:
    """Those answers or attachments whose text has no translation."""
    known = results(lane.translated, provider, (row["text"] for row in rows), ["status"])
    settled = {TRANSLATED} if retry_failed else {TRANSLATED, FAILED}
    return [row for row in rows if known.get(row["text"], {}).get("status") not in settled]


def reference(lane: Lane, row: Document) -> str:
    """As in DORIS, the answer's id or the extracted file's path."""
    return layout.beside(row["uploaded"], layout.EXTRACTED) if lane.of_files else str(row["_id"])


def mark_sent(lane: Lane, provider: str, rows: Sequence[Document]) -> list[str]:
    """Returns the records' keys."""
    keys, writes = [], []
    for row in rows:
        record: Document = result_record(provider, row["text"]) | {
            "text": row["text"],
            "target-language": "EN",
            "format_version": FORMAT_VERSION,
        }
        record["external-reference"] = reference(lane, row)
        if lane.of_files:
            record["text_base64"] = _base64(row["text"])
        keys.append(record.pop("_id"))
        writes.append(UpdateOne({"_id": keys[-1]}, {"$setOnInsert": record}, upsert=True))
    lane.translated.bulk_write(writes)
    mark(lane, keys, {"status": SENT, "time_sent": now()})
    return keys


def mark(lane: Lane, keys: Sequence[str], fields: Document) -> None:
    """A translation that has arrived is never undone."""
    if keys:
        lane.translated.update_many({"_id": {"$in": list(keys)}, "status": {"$ne": TRANSLATED}}, {"$set": fields})


def mark_translated(lane: Lane, translations: Mapping[str, str], request_id: str | None = None) -> None:
    writes = []
    for key, english in translations.items():
        fields = {"status": TRANSLATED, "translated-text": english, "time_received": now(), "request-id": request_id}
        if lane.of_files:
            fields["translated-text-base64"] = _base64(english)
        writes.append(UpdateOne({"_id": key, "status": {"$ne": TRANSLATED}}, {"$set": fields}))
    if writes:
        lane.translated.bulk_write(writes)


def _base64(text: str) -> str:
    return b64encode(text.encode()).decode()
