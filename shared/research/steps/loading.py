"""The tier-1 step: reading what is new in tier 0 into records."""

import gc
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from shared.connectors import documents
from shared.connectors.documents import Document
from shared.connectors.files import Files, Folder
from shared.errors import BadInput
from shared.feedback.monitoring import now
from shared.hashing import digest
from shared.research.model import Record, SetAside
from shared.research.sources.catalogue import read
from shared.research.steps.job import Job, Turn
from shared.research.store import ENTITIES, NUTS, PROJECTS, TIER_0, ResearchStore
from shared.sequences import batched

# A change to what the sources yield must raise this, so that tier 0 is read again.
READER_VERSION = 1
BATCH = 250
COUNTS = ("read", "loaded", "set_aside", "changed")


def load_new(job: Job, deadline: float) -> Turn:
    """Entries are read one at a time in the order in which they first came, so that the later one has the last word."""
    entries, named = _entries(job.files), job.wanted.load
    if named and named not in entries:
        raise BadInput(f"There is nothing at {named}. An entry is a file or a folder in {TIER_0}SOURCE/.")
    known, today = documents.fetch(job.store.loads, entries), now()
    for entry in [named] if named else sorted(entries, key=lambda key: (known.get(key, {}).get("came", today), key)):
        version = digest(str(READER_VERSION), *(part for pair in entries[entry].items() for part in pair))
        load = known.get(entry, {"_id": entry, "came": now()})
        is_map, same = entry.split("/")[1] == NUTS, load.get("version") == version
        if not same or (load["sample"] and not job.wanted.test) or (named and load["error"]):
            load |= dict.fromkeys(COUNTS, 0) | {"version": version, "sample": job.wanted.test and not is_map}
            load |= {"done": False, "error": None, "kinds": {}}
            job.store.set_aside.delete_many({"entry": entry})
        if same and not load["done"]:
            _reopen_later(job.store, load, known)
        if is_map and (named or not load["done"]):
            job.store.mark(regions=[min(entries[entry]), version])
            documents.put(job.store.loads, [load | {"done": True}])
        elif not load["done"] and not _load(job, load | {"run_id": job.run.id}, list(entries[entry]), deadline):
            return Turn(finished=False)
    return Turn(finished=True)


def _reopen_later(store: ResearchStore, load: Document, known: dict[str, Document]) -> None:
    """The rest of a sampled or interrupted entry overwrites what its source gave since, which must be read again."""
    source = load["_id"].rpartition("/")[0] + "/"
    later = [row for key, row in known.items() if key.startswith(source) and row["came"] > load["came"]]
    for row in later:
        row["version"] = None
    documents.put(store.loads, later)


def _entries(files: Files) -> dict[str, dict[str, str]]:
    """The versions of each entry's files. A folder's files are read together."""
    entries: dict[str, dict[str, str]] = defaultdict(dict)
    for key, version in files.versions(TIER_0).items():
        entries["/".join(key.split("/")[:3])][key] = version
    return entries


def _load(job: Job, load: Document, keys: list[str], deadline: float) -> bool:
    """Returns whether there is time left. An entry that cannot be read fails only the run that names it."""
    entry = load["_id"]
    try:
        with _fetched(job.files, entry, keys) as (path, name):
            items = read(entry.split("/")[1], path, name, load["sample"])
            for batch in batched(enumerate(islice(items, load["read"], None), load["read"]), BATCH):
                _store(job, load, batch)
                # Each XML file's tree is held by a cycle, and the collector does not know how large it is.
                gc.collect(0)
                if time.monotonic() > deadline:
                    return False
        if not load["loaded"] and (first := job.store.set_aside.find_one({"entry": entry}, sort=[("_id", 1)])):
            raise BadInput(f"No row of {name} can be loaded. Line {first['line']}: {first['reason']}")
    except BadInput as error:
        kept = f" The {load['loaded']:,} records before the fault are loaded." if load["loaded"] else ""
        load["error"] = f"{error}{kept}"
    documents.put(job.store.loads, [load | {"done": True}])
    if load["error"] and job.wanted.load:
        raise BadInput(load["error"])
    if load["error"] or load["set_aside"]:
        job.run.note_problem(f"{entry}: {load['error'] or 'some of it cannot be read, and is set aside.'}")
    return time.monotonic() <= deadline


@contextmanager
def _fetched(files: Files, entry: str, keys: list[str]) -> Iterator[tuple[Path, str]]:
    """A local file or folder, and what to call it."""
    if len(keys) == 1:
        with files.reading(keys[0]) as path:
            yield path, Path(keys[0]).name
        return
    with ExitStack() as stack:
        folder = Folder(Path(stack.enter_context(TemporaryDirectory())))
        for key in keys:
            (link := folder.path(key.removeprefix(entry).lstrip("/") or Path(key).name)).parent.mkdir(
                parents=True, exist_ok=True
            )
            link.symlink_to(stack.enter_context(files.reading(key)))
        first, *others = folder.root.iterdir()
        yield (folder.root, Path(entry).name) if others else (first, first.name)


def _store(job: Job, load: Document, batch: list[tuple[int, Record | SetAside]]) -> None:
    by_kind: dict[str, list[Record]] = defaultdict(list)
    aside = []
    for number, item in batch:
        if isinstance(item, SetAside):
            aside.append({"_id": f"{load['_id']}:{number:010}", "entry": load["_id"], **item._asdict()})
        else:
            by_kind[item.kind].append(item)
    documents.put(job.store.set_aside, aside)
    for kind, records in by_kind.items():
        load["changed"] += _merge(job.store, kind, records)
        load["loaded"] += len(records)
        load["kinds"][kind] = load["kinds"].get(kind, 0) + len(records)
    load["read"] += len(batch)
    load["set_aside"] += len(aside)
    documents.put(job.store.loads, [load])


def _merge(store: ResearchStore, kind: str, records: list[Record]) -> int:
    """Returns how many were new or changed. What depends on them is flagged first, so that no failure can hide them."""
    rows = documents.fetch(store.stated(kind), (record.id for record in records), ["record"])
    stored = {key: row["record"] for key, row in rows.items()}
    merged: dict[str, Document] = {}
    for record in records:
        merged[record.id] = merged.get(record.id, stored.get(record.id, {})) | record.stated()
    changed = {key: fields for key, fields in merged.items() if fields != stored.get(key)}
    stale = {"$set": {"stale": True}}
    if changed and kind == "additions":
        store.stated(PROJECTS).update_many({"record.grant": {"$in": [row["grant"] for row in changed.values()]}}, stale)
    if changed and kind == "works":
        store.stated("articles").update_many({"_id": {"$in": list(changed)}}, stale)
    if changed and kind == "institutions":
        store.mark(institutions=now().isoformat())
    flags = {"stale": True} if kind in ENTITIES else {}
    documents.put(store.stated(kind), ({"_id": key, "record": fields, **flags} for key, fields in changed.items()))
    return len(changed)
