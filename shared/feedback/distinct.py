"""The distinct texts among processed answers, with who sent each."""

from collections.abc import Iterable
from typing import NamedTuple

from shared.connectors import documents
from shared.feedback.model import DAMAGED
from shared.feedback.store import Store
from shared.feedback.texts import Text
from shared.hashing import digest
from shared.sequences import batched
from shared.text.stock_replies import is_stock_reply


class Sent(NamedTuple):
    """`senders` are answer ids."""

    text: Text
    senders: list[str]

    @property
    def gives_no_view(self) -> bool:
        return self.text.original not in DAMAGED and is_stock_reply(self.text.original)


def distinct_texts(ids: Iterable[str], store: Store) -> list[Sent]:
    """In the order of their hashes, which says nothing of their content. "See attached" gives way to the attachment."""
    found: dict[str, Sent] = {}
    for page in batched(ids, documents.PAGE):
        answers = documents.fetch(store.processed, page, ["text", "language", "translation", "stands_for"])
        files = documents.fetch(
            store.attachments, {row["stands_for"] for row in answers.values() if "stands_for" in row}
        )
        for key, row in answers.items():
            answer = files.get(row.get("stands_for", ""), row)
            if (sent := found.get(answer["text"])) is None:
                sent = found[answer["text"]] = Sent(Text(answer["text"], answer["language"]), [])
            sent.text.translation = sent.text.translation or answer["translation"]
            sent.senders.append(key)
    return [found[original] for original in sorted(found, key=digest)]
