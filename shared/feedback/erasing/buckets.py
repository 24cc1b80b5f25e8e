"""Removing respondents' files, and the files that mention them, with every older version."""

from collections.abc import Collection

from shared.connectors import documents
from shared.connectors.files import Files
from shared.datasets.writers import read_written, write_csv
from shared.feedback import keys
from shared.feedback.attachments import layout
from shared.feedback.attachments.storing import Uploads
from shared.feedback.erasing.raw_files import export_owners, folder_owners
from shared.feedback.erasing.recognising import ERASED
from shared.feedback.erasing.tombstones import spellings
from shared.feedback.harvesting.stored import Harvested
from shared.feedback.model import response_id
from shared.feedback.store import Store

SET_ASIDE = "set-aside.csv"
RAW = keys.INTAKE, keys.UPLOADS


class EveryKey:
    """A listing would lack a file that lands just after it."""

    def __contains__(self, key: object) -> bool:
        return True


def purge_files(consultation_id: str, ids: Collection[str], store: Store, files: Files, bucket: Files) -> None:
    """Call it while the responses are still stored, since they name their files."""
    for feedback_id in ids:
        for folder in layout.UPLOADED, layout.EXTRACTED, layout.TRANSLATED, layout.MASKS:
            bucket.purge(f"{layout.folder(consultation_id, folder)}{layout.safe(feedback_id)}/")
    _hide_ids(consultation_id, ids, files)
    files.purge(keys.output(consultation_id), {keys.output(consultation_id, name) for name in keys.FROM_IMPORT})
    files.purge(f"{keys.TOPIC_JOBS}{consultation_id}/")
    files.purge(keys.BATCHES)
    Harvested(files, keys.harvest(consultation_id)).remove({spellings(feedback_id)[0] for feedback_id in ids})

    doomed = {key for key, owners in export_owners(store, files).items() if consultation_id in owners}
    for prefix in (prefix for prefix, owner in folder_owners(store).items() if owner == consultation_id):
        doomed |= _supplied(consultation_id, ids, Uploads(files, prefix, bucket, store))
    files.delete(doomed)
    # Nothing says whose rows an older version held.
    for prefix in *RAW, *(key for key in doomed if not key.startswith(RAW)):
        files.purge(prefix, EveryKey())


def unread_files(store: Store, files: Files) -> int:
    """The number of raw files that no run has read, of which it is therefore not known whose they are."""
    exports, folders = export_owners(store, files), folder_owners(store)
    present = (key for prefix in RAW for key in files.versions(prefix))
    return sum(key not in exports and not key.startswith(tuple(folders)) for key in present)


def read_set_aside(consultation_id: str, files: Files) -> list[dict[str, str]]:
    key = keys.output(consultation_id, SET_ASIDE)
    try:
        with files.reading(key) as path:
            return read_written(path)
    except FileNotFoundError:
        return []


def _hide_ids(consultation_id: str, ids: Collection[str], files: Files) -> None:
    rows = read_set_aside(consultation_id, files)
    if theirs := [row for row in rows if row["feedback_id"] in ids]:
        for row in theirs:
            row |= {"feedback_id": "", "reason": ERASED}
        with files.writing(keys.output(consultation_id, SET_ASIDE)) as path:
            write_csv(path, list(rows[0]), (list(row.values()) for row in rows))


def _supplied(consultation_id: str, ids: Collection[str], uploads: Uploads) -> set[str]:
    """The keys of the supplied files that lie under one of the ids, or bear a name that one of them gave."""
    stored = documents.fetch(uploads.store.responses, (response_id(consultation_id, name) for name in ids), ["_id"])
    gone = [name for name in ids if response_id(consultation_id, name) not in stored]
    supply = uploads.supply(consultation_id, ((name, []) for name in gone))
    names = {name for name, claimants in supply.claimants.items() if not claimants.isdisjoint(ids)}
    paths = {path for name in names for path in supply.by_name[name]}
    for feedback_id in ids:
        paths |= {
            path for path, name in supply.owned[feedback_id].items() if name in names or path not in supply.doubtful
        }
    return {uploads.prefix + path for path in paths}
