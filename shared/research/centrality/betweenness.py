"""Betweenness over shortest paths of at most three edges: undirected, unweighted and not normalised.

Two things make it quick. A leaf lies inside no path, so leaves are only counted at the node that they hang from. And
each pair of nodes is visited once, from the earlier of the two, for a block of such sources at a time.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from shared.text.arrays import Floats, Ints

# Sources in a block. Wider blocks reach more nodes that most of their sources do not, and leave the processor's cache.
WIDTH = 32
# A source costs at most two passes over the edges. This many edge visits take a core about ten seconds.
SHARD_VISITS = 10_000_000_000


@dataclass(frozen=True)
class Core:
    """A graph without its leaves. `nodes` are the numbers in the whole graph, and `leaves` how many hang from each."""

    nodes: Ints
    leaves: Floats
    links: sparse.csr_array

    @classmethod
    def of(cls, edges: Ints, count: int) -> Self:
        """Direction, loops and repeats of an edge are ignored."""
        first, second = edges[edges[:, 0] != edges[:, 1]].T
        links = sparse.csr_array((np.ones(len(first)), (first, second)), shape=(count, count))
        links = (links + links.T).sign()
        degrees = links.sum(axis=1)
        nodes = np.flatnonzero(degrees > 1)
        # A path of three edges joins the two sides of a bipartite graph, such as projects and all else. With one side
        # first, the other has no such path left to count. The sides are the components of the graph's double cover.
        _, parts = connected_components(sparse.block_array([[None, links], [links, None]]), directed=False)
        # Sources that share their busiest neighbour reach much the same nodes, so they go in one block.
        rows = links[nodes]
        hubs = np.maximum.reduceat(degrees[rows.indices], rows.indptr[:-1])
        nodes = nodes[np.lexsort([hubs, (parts[:count] > parts[count:])[nodes]])]
        return cls(nodes, (links @ (degrees == 1))[nodes], links[nodes][:, nodes])

    def shards(self, visits: int = SHARD_VISITS) -> list[range]:
        size = WIDTH * max(1, visits // (WIDTH * max(1, self.links.nnz)))
        return [range(start, min(start + size, len(self.nodes))) for start in range(0, len(self.nodes), size)]

    def share(self, sources: range) -> Floats:
        """What these sources add to each node of the core. The shares of all shards add up to the betweenness."""
        values = np.zeros(len(self.nodes))
        for start in sources[::WIDTH]:
            self._add_block(start, min(start + WIDTH, sources.stop), values)
        return values

    def _add_block(self, start: int, stop: int, values: Floats) -> None:
        """Dense arrays have a row for each node reached, and a column for each source."""
        block, leaves = self.links[start:stop], self.leaves[start:stop]
        closer = block + sparse.eye_array(stop - start, len(self.nodes), k=start, format="csr")
        near = _reached(block)
        first = block[:, near].T.toarray(order="C")
        steps = self.links[near]
        middle = _reached(steps)
        steps = steps[:, middle].T
        second = steps @ first
        # A walk that ends at its source, or at a neighbour of it, is no shortest path.
        second.T[closer[:, middle].nonzero()] = 0
        at_two = second > 0

        # A source lies between each of its leaves and all else within two edges of it.
        within_two = block @ (1 + self.leaves) + at_two.sum(axis=0)
        values[start:stop] += leaves * (within_two + (leaves - 1) / 2)

        # A path of two edges can take a leaf at either end. It is met from both ends, so each takes its own and a half.
        owed = _inverted(second) * (leaves + 0.5)

        onward = self.links[middle]
        far = _reached(onward)
        far = far[far >= start]
        onward = onward[:, far]
        third = onward.T @ second
        third.T[closer[:, far].nonzero()] = 0
        _, in_far, in_middle = np.intersect1d(far, middle, assume_unique=True, return_indices=True)
        third[in_far] *= ~at_two[in_middle]
        third = _inverted(third)
        # Pairs within the block are met from both ends.
        third[far < stop] /= 2
        beyond = onward @ third
        beyond *= at_two
        values[middle] += np.einsum("ij,ij->i", second, beyond)
        values[near] += np.einsum("ij,ij->i", first, steps.T @ (owed + beyond))


def _reached(rows: sparse.csr_array) -> Ints:
    return np.flatnonzero(np.bincount(rows.indices))


def _inverted(paths: Floats) -> Floats:
    """The share of each path, or 0 where there is none. A masked division takes several times as long."""
    shares = np.maximum(paths, 1)
    return np.divide(paths > 0, shares, out=shares)
