"""Centrality in three steps that can each be repeated: plan, compute each shard, join.

They pass files under `prefix`. Nodes are numbered by label and key, so the order of loading plays no part.
"""

from typing import Any

import numpy as np

from shared.connectors.files import Files, read_json, write_json
from shared.connectors.graph import Graph
from shared.research.centrality import collaboration
from shared.research.centrality.betweenness import SHARD_VISITS, Core
from shared.research.graph.measures import COLLABORATION, read_keys, read_links, write_measures
from shared.research.graph.schema import KEYS, ORGANISATION, PROJECT, RELATIONSHIPS
from shared.text.arrays import Ints

# Shard 0 measures the collaboration network, and the others share the betweenness.
NETWORK_SHARD = 0
# Processors differ in the last bits of a sum.
DIGITS = 12


def plan(graph: Graph, files: Files, prefix: str, visits: int = SHARD_VISITS) -> int:
    """Returns the number of shards."""
    keys = {label: read_keys(graph, label) for label in KEYS}
    projects = {rcn: number for number, rcn in enumerate(keys[PROJECT])}
    pairs = {label: _pairs(graph, label, projects, keys[label]) for label in RELATIONSHIPS}
    starts = _starts(keys)
    edges = np.concatenate([ends + np.array([starts[PROJECT], starts[label]]) for label, ends in pairs.items()])
    count = sum(map(len, keys.values()))
    shards = [(shard.start, shard.stop) for shard in Core.of(edges, count).shards(visits)]
    write_json(files, f"{prefix}keys.json", keys)
    _save(
        files,
        f"{prefix}plan.npz",
        edges=edges,
        count=count,
        shards=shards,
        participations=pairs[ORGANISATION],
        organisations=len(keys[ORGANISATION]),
    )
    return 1 + len(shards)


def compute(files: Files, prefix: str, shard: int) -> None:
    planned = _load(files, f"{prefix}plan.npz")
    if shard == NETWORK_SHARD:
        ties = collaboration.network(planned["participations"], int(planned["organisations"]))
        measures = collaboration.degrees(ties), collaboration.pagerank(ties), collaboration.communities(ties)
        found = dict(zip(COLLABORATION, measures, strict=True))
    else:
        core = Core.of(planned["edges"], int(planned["count"]))
        share = core.share(range(*planned["shards"][shard - 1]))
        found = {"nodes": core.nodes[share > 0], "betw": share[share > 0]}
    _save(files, f"{prefix}shard-{shard}.npz", **found)


def join(graph: Graph, files: Files, prefix: str) -> int:
    """Writes the measures to the graph, unless a shard is missing. Returns the number of nodes that changed."""
    planned, keys = _load(files, f"{prefix}plan.npz"), read_json(files, f"{prefix}keys.json")
    network = _load(files, f"{prefix}shard-{NETWORK_SHARD}.npz")
    betweenness = np.zeros(planned["count"])
    for shard in range(1, 1 + len(planned["shards"])):
        share = _load(files, f"{prefix}shard-{shard}.npz")
        betweenness[share["nodes"]] += share["betw"]
    changed = 0
    for label, start in _starts(keys).items():
        columns = {"betw": betweenness[start : start + len(keys[label])]} | (network if label == ORGANISATION else {})
        measures = {
            key: {name: _rounded(values[row].item()) for name, values in columns.items()}
            for row, key in enumerate(keys[label])
        }
        changed += write_measures(graph, label, measures)
    return changed


def _pairs(graph: Graph, label: str, projects: dict[str, int], keys: list[str]) -> Ints:
    numbers = {key: number for number, key in enumerate(keys)}
    pairs = ((projects[rcn], numbers[key]) for rcn, ends in read_links(graph, label) for key in ends)
    return np.fromiter(pairs, np.dtype((np.int64, 2)))


def _starts(keys: dict[str, list[str]]) -> dict[str, int]:
    return dict(zip(keys, np.cumsum([0, *map(len, keys.values())]).tolist(), strict=False))


def _rounded(value: float) -> float:
    return value if isinstance(value, int) else float(f"{value:.{DIGITS}g}")


def _save(files: Files, key: str, **arrays: Any) -> None:
    with files.writing(key) as path:
        np.savez(path, **arrays)


def _load(files: Files, key: str) -> dict[str, Any]:
    with files.reading(key) as path, np.load(path) as arrays:
        return dict(arrays)
