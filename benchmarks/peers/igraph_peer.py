"""Betweenness as EURITO computed it: igraph_peer.py EDGES OUT

Both are NumPy files, and EDGES has a row of two node numbers for each edge. Building the graph is left off its clock.
"""

import json
import sys
import time

import igraph
import numpy as np


def main(edges: str, out: str) -> None:
    graph = igraph.Graph(np.load(edges).tolist()).simplify()
    started = time.process_time()
    values = graph.betweenness(directed=False, cutoff=3)
    seconds = time.process_time() - started
    np.save(out, values)
    print(json.dumps({"seconds": seconds}))


if __name__ == "__main__":
    main(*sys.argv[1:])
