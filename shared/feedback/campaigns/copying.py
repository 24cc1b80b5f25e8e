"""The copies step: which of a consultation's free texts share their wording."""

from shared.connectors.files import Files, read_json, write_json
from shared.feedback import keys
from shared.feedback.batches import read_ids
from shared.feedback.distinct import Sent, distinct_texts
from shared.feedback.events import Batch
from shared.feedback.model import response_of
from shared.feedback.store import Store
from shared.text.campaigns.copies import find_copies


def group_copies(batch: Batch, size: int, store: Store, files: Files) -> None:
    """All open questions are read together, since senders paste one letter under different questions."""
    texts = _texts(batch, store, files)
    groups = find_copies([sent.text.original for sent in texts], list(map(respondents, texts)), size)
    write_json(files, keys.batch(batch.run_id, "COPIES", batch.number), groups)


def read_copies(batch: Batch, store: Store, files: Files) -> tuple[list[Sent], list[list[int]]]:
    """The texts, and the rows of each letter among them."""
    return _texts(batch, store, files), read_json(files, keys.batch(batch.run_id, "COPIES", batch.number))


def respondents(sent: Sent) -> int:
    return len(set(map(response_of, sent.senders))) if len(sent.senders) > 1 else 1


def _texts(batch: Batch, store: Store, files: Files) -> list[Sent]:
    return [sent for sent in distinct_texts(read_ids(batch, files), store) if not sent.gives_no_view]
