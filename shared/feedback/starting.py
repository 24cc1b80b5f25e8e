"""The first step of every run: it takes the lease, and does what the input asks for."""

from shared.connectors.files import Files
from shared.feedback.erasing.raw_files import noting_files
from shared.feedback.events import Erasure, Following, Ingested, RunInput, read_input
from shared.feedback.harvesting.following import follow, import_harvests
from shared.feedback.ingest import ingest
from shared.feedback.monitoring import Run
from shared.feedback.store import PENDING, Store


def start(run: Run, given: object, store: Store, files: Files, bucket: Files) -> Ingested:
    """A run that harvests comes back here after each turn."""
    fields = given.keys() if isinstance(given, dict) else {""}
    run.open({"erase": "not recorded"} if "erase" in fields else given)
    if store.tombstones.find_one(PENDING):
        # This loads the readers, which a run with nothing new can do without.
        from shared.feedback.erasing.removing import remove_pending

        remove_pending(store, files, bucket)
    if "erase" in fields:
        from shared.feedback.erasing.removing import erase

        request = read_input(Erasure, given)
        # Raw files that hold the row are deleted whole, so the others' responses in them have to be stored first.
        ingest(run, {}, store, files, bucket)
        erase(request, run, store, files, bucket)
    elif fields <= Following.model_fields.keys():
        wishes = read_input(Following, given)
        ingest(run, {}, store, files, bucket)
        import_harvests(run, store, files, bucket)
        return Ingested(harvest=follow(wishes, run, store))
    else:
        with noting_files(read_input(RunInput, given), run, store, files):
            ingest(run, given, store, files, bucket)
    return Ingested(harvest="")
