"""The views that answer one open question: its distinct texts that say something, with their vectors."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from pymongo import UpdateMany

from shared.connectors import documents
from shared.connectors.documents import Document
from shared.errors import CountMismatch
from shared.feedback.embedding import stored_embeddings
from shared.feedback.model import DAMAGED
from shared.feedback.store import Store
from shared.feedback.texts import Recipe, Text
from shared.hashing import digest
from shared.sequences import batched
from shared.text.catalogue import DIMENSIONS
from shared.text.stock_replies import is_stock_reply
from shared.text.vectors import Matrix


class ThemeStatus(StrEnum):
    THEMED = "themed"
    NO_THEME = "no_theme"
    NO_COMMENT = "no_comment"
    NOT_ANALYSED = "not_analysed"


@dataclass(frozen=True)
class Views:
    """`texts`, `senders` (answer ids) and `vectors` run in step, in the order of the texts' hashes."""

    texts: list[Text]
    senders: list[list[str]]
    vectors: Matrix
    left_out: dict[ThemeStatus, list[str]]


def read_views(ids: Iterable[str], recipe: Recipe, store: Store) -> Views:
    senders: dict[str, list[str]] = defaultdict(list)
    distinct: dict[str, Text] = {}
    for page in batched(ids, documents.PAGE):
        answers = documents.fetch(store.processed, page, ["text", "language", "translation", "stands_for"])
        # "See attached" is replaced by the attachment.
        files = documents.fetch(
            store.attachments, {row["stands_for"] for row in answers.values() if "stands_for" in row}
        )
        for key, row in answers.items():
            answer = files.get(row.get("stands_for", ""), row)
            senders[answer["text"]].append(key)
            if answer["text"] not in distinct or not distinct[answer["text"]].translation:
                distinct[answer["text"]] = Text(answer["text"], answer["language"], answer["translation"])
    texts, wordings = [], []
    left_out: dict[ThemeStatus, list[str]] = defaultdict(list)
    for original in sorted(distinct, key=digest):
        text = distinct[original]
        if original not in DAMAGED and is_stock_reply(original):
            left_out[ThemeStatus.NO_COMMENT] += senders[original]
        elif wording := text.encodable:
            texts.append(text)
            wordings.append(wording)
        else:
            left_out[ThemeStatus.NOT_ANALYSED] += senders[original]
    vectors = np.empty((len(texts), DIMENSIONS), np.float32)
    for rows in batched(range(len(texts)), 1000):
        found = stored_embeddings(store, recipe.encoder, (wordings[row] for row in rows))
        if any(wordings[row] not in found for row in rows):
            raise CountMismatch("An answer has no stored embedding.")
        vectors[rows] = [found[wordings[row]].whole() for row in rows]
    return Views(texts, [senders[text.original] for text in texts], vectors, left_out)


def annotate(store: Store, changes: Iterable[tuple[list[str], Document]]) -> None:
    """Sets the given fields on each group of processed answers."""
    updates = (
        UpdateMany({"_id": {"$in": page}}, {"$set": fields})
        for ids, fields in changes
        for page in batched(ids, documents.PAGE)
    )
    for page in batched(updates, documents.PAGE):
        store.processed.bulk_write(page, ordered=False)
