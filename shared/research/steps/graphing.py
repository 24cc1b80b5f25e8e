"""The graph and centrality steps, which end with a record for each organisation."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from math import fsum

from shared.connectors import documents
from shared.connectors.documents import Document
from shared.connectors.graph import Graph
from shared.errors import CountMismatch
from shared.feedback.events import Manifest
from shared.research.centrality import job as centrality
from shared.research.graph.measures import COLLABORATION, read_keys, read_measures
from shared.research.graph.merging import create_constraints, merge_projects
from shared.research.graph.schema import ORGANISATION, PROJECT
from shared.research.steps.job import Job
from shared.research.store import ORGANISATIONS, PAGE, PROJECTS, ResearchStore, flagged, lower, record_of
from shared.sequences import batched

BATCH = 2000


def plan_graph(job: Job, connect: Callable[[], Graph]) -> Manifest:
    """The projects that changed, and those that the graph lacks. Without projects, no graph is needed."""
    ids = {row["_id"] for row in job.store.rows(PROJECTS, ["_id"])}
    if ids:
        with connect() as graph:
            create_constraints(graph)
            ids.difference_update(read_keys(graph, PROJECT))
        ids.update(flagged(job.store.finished(PROJECTS), "to_graph"))
    if ids:
        job.store.mark(to_measure=True)
    return job.plan(((PROJECTS, batch) for batch in batched(sorted(ids), BATCH)), "graph")


def merge(store: ResearchStore, ids: list[str], graph: Graph) -> None:
    for page in batched(ids, PAGE):
        rows = documents.fetch(store.finished(PROJECTS), page).values()
        merge_projects(graph, (record_of(PROJECTS, row) for row in rows))
        lower(store.finished(PROJECTS), "to_graph", page)


def plan_centrality(job: Job, connect: Callable[[], Graph]) -> Manifest:
    shards = 0
    if job.store.marks().get("to_measure"):
        with connect() as graph:
            shards = centrality.plan(graph, job.files, job.scratch)
    return job.plan([("", None)] * shards, "centrality")


def join_centrality(job: Job, graph: Graph) -> None:
    centrality.join(graph, job.files, job.scratch)
    measures = {row["id"]: row for row in read_measures(graph, [ORGANISATION])}
    gone = {row["_id"] for row in job.store.rows(ORGANISATIONS, ["_id"])}
    for rows in batched(_organisations(job.store), PAGE):
        for row in rows:
            if row["_id"] not in measures:
                raise CountMismatch(f"The graph lacks the organisation {row['_id']}.")
            row["measures"] |= {name: measures[row["_id"]][name] for name in ("betw", *COLLABORATION)}
            gone.discard(row["_id"])
        job.store.replace(ORGANISATIONS, rows)
    documents.delete(job.store.finished(ORGANISATIONS), gone)
    job.store.mark(to_measure=False)


def _organisations(store: ResearchStore) -> Iterator[Document]:
    """Where projects disagree about an organisation, the fullest account holds, and then that of the highest rcn."""
    accounts: dict[str, tuple[tuple[int, str], Document]] = {}
    parts = defaultdict(list)
    for project in store.rows(PROJECTS, ["record.participations", "version"]):
        for part in project["record"].get("participations", []):
            key, rank = part["organisation"]["id"], (len(part["organisation"]), project["_id"].zfill(12))
            if key not in accounts or accounts[key][0] < rank:
                accounts[key] = rank, {"_id": key, "record": part["organisation"], "version": project["version"]}
            parts[key].append((project["_id"], part["type"], part.get("contribution")))
    for key, (_, row) in accounts.items():
        projects = sorted({rcn for rcn, _, _ in parts[key]})
        amounts = [amount for _, _, amount in parts[key] if amount is not None]
        totals = {
            "projects": len(projects),
            "coordinated": len({rcn for rcn, role, _ in parts[key] if role == "coordinator"}),
            "contribution": round(fsum(amounts), 2) if amounts else None,
        }
        yield row | {"projects": projects, "measures": totals}
