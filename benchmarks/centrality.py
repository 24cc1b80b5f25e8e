"""Betweenness beside igraph, each on one core, on the graph of Horizon Europe as CORDIS links it.

The product's own graph is a little smaller, as it makes one node of a publication that several projects report.
"""

import tarfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from lxml import etree
from measure import Bench, print_table

from shared.research.centrality.betweenness import Core

LINKED = {"organization", "call", "result"}


def report(bench: Bench) -> None:
    names, edges = np.unique(
        list(_links(bench.reference / "data/research/cordis/horizon-projects-xml.tar.xz")), return_inverse=True
    )
    edges = np.unique(edges.reshape(-1, 2), axis=0)
    np.save(bench.scratch / "edges.npy", edges)
    started = time.process_time()
    core, ours = Core.of(edges, len(names)), np.zeros(len(names))
    ours[core.nodes] = sum(map(core.share, core.shards()))
    seconds = time.process_time() - started
    peer = bench.peer("igraph", bench.scratch / "edges.npy", bench.scratch / "igraph.npy")["seconds"]
    theirs = np.load(bench.scratch / "igraph.npy")
    print(f"\nBetweenness with cutoff 3 of {len(names):,} nodes and {len(edges):,} edges\n")
    print_table(
        ["Figure", "Hemicycle", "igraph", "Target"],
        [
            ["CPU seconds", f"{seconds:.1f} ({peer / seconds:.1f}×)", f"{peer:.1f}", "10×"],
            ["Largest relative difference", f"{(abs(ours - theirs) / np.maximum(theirs, 1)).max():.0e}", "", "none"],
        ],
    )


def _links(path: Path) -> Iterator[tuple[str, str]]:
    with tarfile.open(path, "r|xz") as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            project = etree.parse(archive.extractfile(member))
            for other in project.iterfind("{*}relations/{*}associations/*"):
                if (kind := etree.QName(other).localname) in LINKED or other.get("type") == "relatedTopic":
                    yield f"project {project.findtext('{*}rcn')}", f"{kind} {other.findtext('{*}rcn')}"
