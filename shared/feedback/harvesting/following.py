"""Following open consultations: which publication a run harvests next, and the import of what was harvested."""

from shared.connectors import documents
from shared.connectors.documents import FORMAT_VERSION
from shared.connectors.files import Files
from shared.errors import BadInput
from shared.feedback.events import Following
from shared.feedback.ingest import ingest
from shared.feedback.monitoring import EARLIEST, Run, now
from shared.feedback.store import Store

# A run holds the lease, so it stops harvesting after this many turns have run out of time. The next run goes on.
MOST_LONG_TURNS = 4


def follow(wishes: Following, run: Run, store: Store) -> str:
    """Returns the publication that is to be harvested next, if any. The one that has waited longest comes first."""
    record = run.record()
    if "harvests" not in record:
        if wishes.unfollow and not store.followed.delete_one({"_id": wishes.unfollow}).deleted_count:
            raise BadInput(f"Publication {wishes.unfollow} is not being followed.")
        if wishes.follow:
            new = {"tried": EARLIEST, "format_version": FORMAT_VERSION}
            store.followed.update_one({"_id": wishes.follow}, {"$setOnInsert": new}, upsert=True)
        run.note(harvests={})
    # A turn replaces this entry when it ends.
    turns = record.get("harvests", {})
    for publication in (name for name, turn in turns.items() if turn == "begun"):
        turns[publication] = "failed"
        run.note_problem(f"The harvest of publication {publication} broke off; the next run goes on with it.")
    rows = sorted(documents.scan(store.followed, {}), key=lambda row: row["tried"])
    due = [row["_id"] for row in rows if turns.get(row["_id"], "unfinished") == "unfinished"]
    if not (wishes.harvest and due) or record.get("long_turns", 0) >= MOST_LONG_TURNS:
        run.note(harvests=turns)
        return ""
    store.followed.update_one({"_id": due[0]}, {"$set": {"tried": now()}})
    run.note(harvests=turns | {due[0]: "begun"})
    return str(due[0])


def import_harvests(run: Run, store: Store, files: Files, bucket: Files) -> None:
    """A publication is followed until a whole harvest from after its close has been imported."""
    for row in documents.scan(store.followed, {"ready": {"$exists": True}}):
        try:
            ingest(run, row["ready"], store, files, bucket)
        except BadInput as error:
            run.note_problem(f"The harvest of publication {row['_id']} cannot be imported: {error}")
        else:
            store.followed.delete_one({"_id": row["_id"], "last": True})
        store.followed.update_one({"_id": row["_id"]}, {"$unset": {"ready": ""}})
