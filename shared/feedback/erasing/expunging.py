"""Clearing the index's files of erased answers. OpenSearch only marks a deleted document, until segments merge."""

import time

from shared.connectors.search import Index
from shared.errors import TryAgain
from shared.feedback.store import Store

# A shard holds on to deleted documents for its replicas, and looks every 30 seconds at whether it still has to.
PATIENCE_SECONDS = 300


def expunge_erased(consultation_ids: list[str], index: Index, store: Store) -> None:
    """Call it once the index is up to date with these consultations."""
    listed = {"consultations": {"$in": consultation_ids}}
    if not store.control.find_one({"_id": "expunge"} | listed):
        return
    indices, deadline = index.client.indices, time.monotonic() + PATIENCE_SECONDS
    # By default a segment is left alone until a tenth of it is deleted.
    indices.put_settings(index=index.name, body={"index.merge.policy.expunge_deletes_allowed": 0})
    while True:
        indices.flush(index=index.name, force=True)
        indices.forcemerge(index=index.name, only_expunge_deletes=True, request_timeout=PATIENCE_SECONDS)
        indices.refresh(index=index.name)
        if not indices.stats(index=index.name, metric="docs")["_all"]["total"]["docs"]["deleted"]:
            break
        if time.monotonic() > deadline:
            raise TryAgain("OpenSearch still holds deleted documents in its files.")
        time.sleep(2)
    indices.flush(index=index.name, force=True)
    store.control.update_one({"_id": "expunge"}, {"$pull": listed})
