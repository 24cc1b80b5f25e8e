"""The graph's shape, read for the centrality job, and the measures that the job leaves on its nodes."""

from collections.abc import Iterable, Iterator

from shared.connectors.graph import Graph, Row
from shared.research.graph.schema import KEYS, ORGANISATION, OURS, RELATIONSHIPS
from shared.sequences import batched

COLLABORATION = ("degree", "pagerank", "community")
ROWS = 5000


def read_keys(graph: Graph, label: str) -> list[str]:
    """In order."""
    return sorted(row["id"] for row in graph.read(f"MATCH (n:{label}) WHERE {OURS} RETURN n.{KEYS[label]} AS id"))


def read_links(graph: Graph, label: str) -> Iterator[tuple[str, list[str]]]:
    """Each project's rcn, with the ids of its nodes of this label."""
    path = f"(p:Project)-[:{RELATIONSHIPS[label]}]->(n:{label})"
    ours = f"{OURS} AND p.format_version IS NOT NULL"
    for row in graph.read(f"MATCH {path} WHERE {ours} RETURN p.rcn AS rcn, collect(n.id) AS ids"):
        yield row["rcn"], row["ids"]


def read_measures(graph: Graph, labels: Iterable[str] = KEYS) -> Iterator[Row]:
    """`label`, `id`, `name` and `betw`, and for an organisation `degree`, `pagerank` and `community`, in order of id.

    The measures of a node that came after the last centrality job are None.
    """
    for label in labels:
        measures = ", ".join(f"n.{name} AS {name}" for name in ("betw", *COLLABORATION * (label == ORGANISATION)))
        columns = f"n.{KEYS[label]} AS id, coalesce(n.name, n.acronym, n.title) AS name, {measures}"
        for row in sorted(graph.read(f"MATCH (n:{label}) WHERE {OURS} RETURN {columns}"), key=lambda row: row["id"]):
            yield {"label": label, **row}


def write_measures(graph: Graph, label: str, measures: dict[str, Row]) -> int:
    """`measures` are by id. Returns the number of nodes whose values changed."""
    changed = [
        {"id": row["id"], "set": measures[row["id"]]}
        for row in read_measures(graph, [label])
        if not measures.get(row["id"], {}).items() <= row.items()
    ]
    for rows in batched(changed, ROWS):
        graph.run(f"UNWIND $rows AS row MATCH (n:{label} {{{KEYS[label]}: row.id}}) SET n += row.set", rows=rows)
    return len(changed)
