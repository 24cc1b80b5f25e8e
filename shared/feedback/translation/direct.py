"""The translate step with a translator that answers at once: Amazon Translate, or a local model."""

from collections.abc import Callable, Sequence

from shared.connectors import documents
from shared.feedback.store import Store
from shared.feedback.translation import records
from shared.sequences import weighed
from shared.text.translation import Translator

# Results are stored this often, so that a failure loses little.
STRETCH_BYTES = 9000


def translate_directly(
    ids: Sequence[str], language: str, name: str, translator: Callable[[], Translator], store: Store
) -> None:
    lane = store.lane(ids[0])
    rows = list(documents.fetch(lane.sources, ids).values())
    # A local model would fail in the same way again.
    waiting = records.lacking(lane, name, rows, retry_failed=not name.startswith("local"))
    for stretch in weighed(waiting, lambda row: len(row["text"].encode()), STRETCH_BYTES):
        keys = records.mark_sent(lane, name, stretch)
        found = dict(zip(keys, translator().translate([row["text"] for row in stretch], language), strict=True))
        records.mark_translated(lane, {key: english for key, english in found.items() if english})
        records.mark(lane, keys, {"status": records.FAILED})
