"""Bringing the graph into line with projects' records. Nothing else in the database is touched."""

import json
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from shared.connectors.graph import Graph, Query
from shared.hashing import digest
from shared.research.graph import schema
from shared.research.graph.schema import FORMAT_VERSION, KEYS, OURS, RELATIONSHIPS, Link, Properties
from shared.research.model import Project
from shared.sequences import weighed

# The most JSON in one transaction, unless one project has more, and in one statement: the local server takes 16 MB.
CHARACTERS = 2_000_000
# Under a project's rcn and the id at the other end, the properties of each relationship between the two.
Pairs = dict[tuple[str, str], list[Properties]]


class Entry(NamedTuple):
    rcn: str
    properties: Properties
    links: list[Link]
    digest: str
    size: int


def create_constraints(graph: Graph) -> None:
    for label, key in KEYS.items():
        graph.run(f"CREATE CONSTRAINT {label}_{key} IF NOT EXISTS FOR (n:{label}) REQUIRE n.{key} IS UNIQUE")


def merge_projects(graph: Graph, projects: Iterable[Project]) -> int:
    """Returns how many were new or changed. Each is written whole or not at all, and loses the links that it lacks."""
    count = 0
    for batch in weighed(map(_entry, projects), lambda entry: entry.size, CHARACTERS):
        entries = {entry.rcn: entry for entry in batch}
        found = "UNWIND $rcns AS rcn MATCH (p:Project {rcn: rcn}) RETURN rcn, p.digest AS digest"
        stored = {row["rcn"]: row["digest"] for row in graph.read(found, rcns=list(entries))}
        if changed := [entry for rcn, entry in entries.items() if stored.get(rcn) != entry.digest]:
            graph.write(partial(_merge, changed))
            count += len(changed)
    return count


def _entry(project: Project) -> Entry:
    properties, links = schema.project_properties(project), list(schema.links(project))
    text = json.dumps([FORMAT_VERSION, properties, links], sort_keys=True)
    return Entry(project.id, properties, links, digest(text), len(text))


def _merge(entries: list[Entry], query: Query) -> None:
    rows = [
        {"rcn": entry.rcn, "set": entry.properties | {"digest": entry.digest, "format_version": FORMAT_VERSION}}
        for entry in entries
    ]
    _each(query, rows, "MERGE (p:Project {rcn: row.rcn}) SET p += row.set")
    for label in RELATIONSHIPS:
        links = [(entry.rcn, link) for entry in entries for link in entry.links if link.label == label]
        wanted: Pairs = defaultdict(list)
        for rcn, link in links:
            wanted[rcn, link.id].append(_known(link.relationship))
        stored = _stored(query, label, [entry.rcn for entry in entries])
        _unlink(query, label, stored, wanted)
        _describe(query, label, stored, links)
        _link(query, label, stored, wanted)
        left = [{"id": key} for key in {key for _, key in stored.keys() - wanted.keys()}]
        _each(query, left, f"MATCH (n:{label} {{id: row.id}}) WHERE NOT EXISTS {{ (n)--() }} DELETE n")


def _stored(query: Query, label: str, rcns: list[str]) -> Pairs:
    pairs: Pairs = defaultdict(list)
    path = f"(:Project {{rcn: rcn}})-[r:{RELATIONSHIPS[label]}]->(n:{label}) WHERE {OURS}"
    for row in query(f"UNWIND $rcns AS rcn MATCH {path} RETURN rcn, n.id AS id, properties(r) AS r", {"rcns": rcns}):
        pairs[row["rcn"], row["id"]].append(row["r"])
    return pairs


def _differing(these: Pairs, those: Pairs) -> list[tuple[str, str]]:
    def same(first: list[Properties], second: list[Properties]) -> bool:
        return len(first) == len(second) and all(properties in second for properties in first)

    return [pair for pair, relationships in these.items() if not same(relationships, those.get(pair, []))]


def _unlink(query: Query, label: str, stored: Pairs, wanted: Pairs) -> None:
    rows = [{"rcn": rcn, "id": key} for rcn, key in _differing(stored, wanted)]
    path = f"(:Project {{rcn: row.rcn}})-[r:{RELATIONSHIPS[label]}|HAS_PROJECT]-(n:{label})"
    _each(query, rows, f"MATCH {path} WHERE n.id = row.id DELETE r")


def _describe(query: Query, label: str, stored: Pairs, links: list[tuple[str, Link]]) -> None:
    """Projects may disagree about a node. The fullest account holds, then the highest rcn, whichever comes first."""
    # What these projects said before no longer has the last word.
    earlier = [{"rcn": rcn, "id": key} for rcn, key in stored]
    _each(
        query, earlier, f"MATCH (n:{label} {{id: row.id}}) WHERE n.described_by = row.rcn SET n.description_rank = ''"
    )
    accounts = [
        link.node | {"id": link.id, "described_by": rcn, "description_rank": f"{len(_known(link.node)):02} {rcn:0>12}"}
        for rcn, link in links
    ]
    best = {row["id"]: row for row in sorted(accounts, key=lambda row: row["description_rank"])}
    _each(
        query,
        [row | {"format_version": FORMAT_VERSION} for row in best.values()],
        f"""MERGE (n:{label} {{id: row.id}}) WITH n, row
        WHERE coalesce(n.description_rank, '') < row.description_rank SET n += row""",
    )


def _link(query: Query, label: str, stored: Pairs, wanted: Pairs) -> None:
    rows = [
        {"rcn": rcn, "id": key, "set": each} for rcn, key in _differing(wanted, stored) for each in wanted[rcn, key]
    ]
    _each(
        query,
        rows,
        f"""MATCH (p:Project {{rcn: row.rcn}}) MATCH (n:{label} {{id: row.id}})
        CREATE (p)-[r:{RELATIONSHIPS[label]}]->(n), (n)-[:HAS_PROJECT]->(p) SET r += row.set""",
    )


def _known(properties: Properties) -> Properties:
    return {name: value for name, value in properties.items() if value is not None}


def _each(query: Query, rows: list[Properties], statement: str) -> None:
    for batch in weighed(rows, lambda row: len(str(row)), CHARACTERS):
        query(f"UNWIND $rows AS row {statement}", {"rows": batch})
