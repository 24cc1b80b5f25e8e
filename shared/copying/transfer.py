"""Copying a slice, and checking the whole.

Only documents that the target lacks, or holds otherwise, are written. So the target itself is the record of progress:
a broken copy goes on where it was, and a later one takes over what has changed since.
"""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from shared.copying.cluster import Clusters
from shared.copying.definition import add_aliases, describe
from shared.copying.documents import Action, Index, Key
from shared.copying.request import Job
from shared.errors import BadInput, CountMismatch, TryAgain
from shared.feedback.monitoring import MOST_PROBLEMS, Run
from shared.runs import check_maps
from shared.sequences import batched


@dataclass(frozen=True)
class Copy:
    run: Run
    job: Job
    clusters: Clusters

    @property
    def source(self) -> Index:
        return Index(self.clusters.source, self.job.source)

    @property
    def target(self) -> Index:
        return Index(self.clusters.target, self.job.target)

    def note_refused(self, refused: Mapping[Key, str], what: str) -> None:
        for key, kind in islice(refused.items(), MOST_PROBLEMS):
            self.run.note_problem(f"The target refused {what} {key.id} ({kind}).")


def copy_slice(copy: Copy, number: int) -> None:
    job, request = copy.job, copy.job.request
    search: dict[str, Any] = {"query": request.selection, "size": min(job.page_size, request.most or job.page_size)}
    if job.slices > 1:
        search["slice"] = {"id": number, "max": job.slices}
    if job.hidden_vectors:
        search["_source"] = {"exclude_vectors": False}
    score = request.novelty.field if request.novelty else None
    counts: Counter[str] = Counter()
    for hits in batched(islice(chain.from_iterable(copy.source.pages(search)), request.most), job.page_size):
        if not all("_source" in hit for hit in hits):
            raise BadInput(f"{copy.source.cluster} gives documents of {job.source} without their _source.")
        wanted = {Key.of(hit): hit["_source"] for hit in hits}
        held = copy.target.sources(list(wanted))
        changes = [Action("index", key, text) for key, text in wanted.items() if not _same(text, held.get(key), score)]
        refused = copy.target.write(changes)
        copy.note_refused(refused, "the document")
        counts.update(
            read=len(hits),
            written=len(changes) - len(refused),
            refused=len(refused),
            absent=len(refused.keys() - held.keys()),
        )
    copy.run.note(**{f"slices.{number}": dict(counts)})


def verify(copy: Copy) -> None:
    """Checks the counts, and only then lets the aliases lead readers to the copy."""
    run, job, request = copy.run, copy.job, copy.job.request
    check_maps(run)
    counts = sum(map(Counter, run.record()["slices"].values()), Counter[str]())
    run.note(read=counts["read"], written=counts["written"], set_aside=counts["refused"])
    original, made = describe(copy.source), describe(copy.target)
    if not (original and made and (original.uuid, made.uuid) == job.uuids):
        raise CountMismatch("The source or the target was deleted or replaced during the copy.")
    expected, held, others = counts["read"] - counts["absent"], copy.target.count(), 0
    if request.most:
        others = max(held - expected, 0)
    else:
        if (now := copy.source.count(request.selection)) != counts["read"]:
            run.note_problem(f"The source now has {now:,} documents, and {counts['read']:,} were read; copy it again.")
        if held > expected:
            others = _handle_others(copy)
            held = copy.target.count()
    if held - others != expected:
        raise CountMismatch(f"{job.target} holds {held - others:,} of the source's documents, not {expected:,}.")
    run.note(number_items=held)
    if not request.most and (taken := list(add_aliases(copy.target, original))):
        run.note(**{"notes.aliases": f"Aliases left out, since the names are in use: {', '.join(taken)}."})


def _handle_others(copy: Copy) -> int:
    """Returns how many documents that the source lacks stay in the target."""
    count = 0
    for keys in _others(copy):
        count += len(keys)
        if copy.job.request.prune and copy.target.write(Action("delete", key) for key in keys):
            raise TryAgain(f"{copy.target.cluster} refused to delete documents from {copy.job.target}.")
    if copy.job.request.prune:
        copy.run.note(**{"notes.others": f"Deleted {count:,} documents that the source lacks."})
        return 0
    message = f"{copy.job.target} also holds {count:,} documents that the source lacks; --prune deletes them."
    if copy.job.shared_target:
        copy.run.note(**{"notes.others": message})
    elif count:
        copy.run.note_problem(message)
    return count


def _others(copy: Copy) -> Iterator[set[Key]]:
    """The source is searched, since fetching by id would pass over an alias's filter."""
    keys_only = {"_source": False, "size": copy.job.page_size}
    for hits in copy.target.pages(keys_only):
        both = [{"ids": {"values": [hit["_id"] for hit in hits]}}, copy.job.request.selection]
        found = copy.source.pages({"query": {"bool": {"filter": both}}, **keys_only})
        yield set(map(Key.of, hits)).difference(map(Key.of, chain.from_iterable(found)))


def _same(wanted: str, held: str | None, score: str | None) -> bool:
    """But for the field that gets the novelty score."""
    if wanted == held or not (held and score):
        return wanted == held
    first, second = (json.dumps(json.loads(text) | {score: None}, sort_keys=True) for text in (wanted, held))
    return first == second
