"""Removing what was worked out from a text that its respondent has withdrawn or changed."""

from shared.connectors import documents
from shared.feedback.store import Store
from shared.hashing import digest
from shared.sequences import weighed

# Keeps a query well under the 16 MB of a command.
QUERY_CHARACTERS = 2_000_000


def forget(store: Store, texts: set[str]) -> None:
    """A text that another answer still has keeps its results."""
    for group in weighed(sorted(texts), len, QUERY_CHARACTERS):
        gone = set(group)
        for collection in store.feedbacks, store.attachments:
            gone -= set(collection.distinct("text", {"text": {"$in": group}}))
        sources = {"text_hash": {"$in": [digest(text) for text in gone]}}
        english = set()
        for lane in store.answers_lane, store.files_lane:
            english |= {row.get("translated-text", "") for row in documents.scan(lane.translated, sources)}
            lane.translated.delete_many(sources)
        for collection, field in (store.feedbacks, "text"), (store.answers_lane.translated, "translated-text"):
            english -= set(collection.distinct(field, {field: {"$in": list(english)}}))
        results = {"text_hash": {"$in": [digest(text) for text in gone | english]}}
        for collection in store.languages, store.embeddings, store.analyses:
            collection.delete_many(results)
