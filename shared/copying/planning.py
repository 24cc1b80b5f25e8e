"""The first step: what to copy, whether the target may be written, and in how many slices."""

from math import ceil
from typing import Any

from pydantic import BaseModel

from shared.connectors.documents import FORMAT_VERSION
from shared.connectors.files import Files
from shared.copying.cluster import Clusters
from shared.copying.definition import Definition, check_complete, create, describe
from shared.copying.documents import Index
from shared.copying.request import LARGEST_PAGE, MOST_SLICES, CopyRequest, Job, Scoring, read_request
from shared.errors import BadInput
from shared.feedback.batches import Plan
from shared.feedback.events import Manifest
from shared.feedback.monitoring import Run

# A slice has to end within a function's time. The cluster goes through all of a shard's ids for each, so they are few.
SLICE = 25_000
# An index gets this many slices as soon as each has a page.
SIDE_BY_SIDE = 4
STORED = {"_id": "copy-settings"}
TEXTS = {"text", "keyword", "match_only_text", "wildcard"}
DATES = {"date", "date_nanos"}
FRACTIONS = {"float", "double", "half_float", "scaled_float"}


class Planned(BaseModel):
    slices: Manifest
    novelty: bool


def open_run(run: Run, given: Any) -> CopyRequest | None:
    """The input `{}` repeats the last whole copy, if there was one."""
    request = None
    try:
        if given := given or (run.store.control.find_one(STORED) or {}).get("request"):
            request = read_request(given)
    finally:
        # A refused input is not recorded, since it may hold a password.
        run.open(request.model_dump(exclude_defaults=True) if request else {})
    return request


def plan(run: Run, request: CopyRequest, clusters: Clusters, files: Files) -> Manifest:
    source = Index(clusters.source, request.source.index or "")
    if not (original := describe(source)):
        raise BadInput(f"{source.cluster} has no index or alias {source.name}.")
    check_complete(original)
    if request.novelty:
        _check_fields(source, request.novelty)
    count = source.count(request.selection)
    copy, shared = _claim(run, Index(clusters.target, request.target.index or original.name), original, request)
    page_size = min(request.page_size, int(original.settings.get("index.max_result_window", LARGEST_PAGE)))
    wanted = request.slices or max(ceil(count / SLICE), min(SIDE_BY_SIDE, count // page_size), 1)
    allowed = 1 if request.most else int(original.settings.get("index.max_slices_per_scroll", MOST_SLICES))
    job = Job(
        request=request,
        source=source.name,
        target=copy.name,
        uuids=(original.uuid, copy.uuid),
        slices=min(wanted, allowed),
        page_size=page_size,
        hidden_vectors=original.hidden_vectors,
        shared_target=shared,
    )
    run.note(job=job.model_dump())
    if not request.most:
        stored = {"request": request.model_dump(exclude_defaults=True), "format_version": FORMAT_VERSION}
        run.store.control.update_one(STORED, {"$set": stored}, upsert=True)
    slices = Plan(run, files, "slices")
    for _ in range(job.slices):
        slices.add("slices")
    return slices.publish()


def _claim(run: Run, target: Index, original: Definition, request: CopyRequest) -> tuple[Definition, bool]:
    """The index to write to, and whether it is the user's own, with mappings and documents that are not the copy's."""
    copies = run.store.monitoring.database["copies"]
    found = describe(target)
    if found and found.uuid == original.uuid:
        raise BadInput(f"The target is the source itself, the index {original.name}; name another index or cluster.")
    earlier = copies.find_one({"_id": f"{original.uuid}:{found.uuid}"}) if found else None
    if not found:
        if left_out := create(target, original):
            run.note(**{"notes.settings": f"Settings left out: {', '.join(left_out)}."})
        shared = False
    elif earlier:
        shared = earlier["shared"]
    else:
        # A run that was killed right after creating the index leaves it so.
        shared = found.mappings != original.mappings or target.count() > 0
        if shared and not request.into_existing:
            raise BadInput(
                f"{target.cluster} already has an index {found.name}, which is no known copy of {original.name}."
                " Name another, or pass --into-existing to write into it."
            )
    if not (copy := found or describe(target)):
        raise BadInput(f"{target.cluster} did not create {target.name}.")
    record = {"shared": shared, "format_version": FORMAT_VERSION}
    copies.update_one({"_id": f"{original.uuid}:{copy.uuid}"}, {"$set": record}, upsert=True)
    if earlier and not shared and original.mappings:
        target.cluster.ask("PUT", target.path("/_mapping"), original.mappings)
    return copy, shared


def _check_fields(source: Index, scoring: Scoring) -> None:
    """Before anything is copied, so that a slip in a name costs no time."""
    wanted = [(name, TEXTS, "text") for name in scoring.text] + [(scoring.date, DATES, "date")] * bool(scoring.date)
    names = ",".join([scoring.field, *(str(name) for name, *_ in wanted)])
    found = source.cluster.ask("GET", source.path("/_field_caps"), fields=names)["fields"]
    for name, kinds, kind in wanted:
        if kinds.isdisjoint(found.get(name, ())):
            raise BadInput(f"{source.name} has no {kind} field {name}.")
    if scoring.field in found and FRACTIONS.isdisjoint(found[scoring.field]):
        raise BadInput(f"The field {scoring.field} of {source.name} cannot hold a score; name another for novelty.")
