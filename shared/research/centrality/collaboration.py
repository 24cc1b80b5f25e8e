"""The organisations' network, in which a tie's weight is the number of projects that two of them share."""

from collections import deque

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from shared.errors import BadInput
from shared.text.arrays import Floats, Ints, shares

DAMPING = 0.85
# The error shrinks by the damping factor each round, so this many leave less than 1e-14.
ROUNDS = 200
SEED = 0
# Horizon Europe has about a million. This many take nearly 2 GB.
MOST_PAIRS = 15_000_000


def network(participations: Ints, organisations: int) -> sparse.csr_array:
    """From rows of a project's number and an organisation's. Several roles in one project count once."""
    projects, members = participations.T
    shape = projects.max(initial=0) + 1, organisations
    taking_part = sparse.csr_array((np.ones(len(members), np.int64), (projects, members)), shape=shape).sign()
    if (pairs := (taking_part.sum(axis=1) ** 2).sum() // 2) > MOST_PAIRS:
        raise BadInput(f"The projects join {pairs:,} pairs of organisations, and the limit is {MOST_PAIRS:,}.")
    shared = taking_part.T @ taking_part
    ties = sparse.csr_array(shared - sparse.diags_array(shared.diagonal(), dtype=np.int64))
    ties.sort_indices()
    return ties


def degrees(ties: sparse.csr_array) -> Ints:
    return np.array(np.diff(ties.indptr), np.int64)


def pagerank(ties: sparse.csr_array) -> Floats:
    """Weighted, and adding up to 1. From an organisation with no partner the walk goes anywhere."""
    weights = ties.astype(np.float64)
    strengths = weights.sum(axis=1)
    ranks = even = np.ones(len(strengths)) / len(strengths)
    for _ in range(ROUNDS):
        ranks = DAMPING * (weights @ shares(ranks, strengths))
        ranks += (1 - ranks.sum()) * even
    return ranks


def communities(ties: sparse.csr_array) -> Ints:
    """Louvain's method. Each community is connected, and they are numbered from 0 by falling size."""
    found, level = np.arange(ties.shape[0]), ties
    while True:
        kept, groups = np.unique(_move_nodes(level), return_inverse=True)
        if len(kept) == len(groups):
            break
        members = sparse.csr_array((np.ones(len(groups), np.int64), (np.arange(len(groups)), groups)))
        found, level = groups[found], sparse.csr_array(members.T @ level @ members)
    # A node that held a community together may have moved on.
    first, second = ties.nonzero()
    inside = found[first] == found[second]
    inner = sparse.csr_array((np.ones(inside.sum()), (first[inside], second[inside])), shape=ties.shape)
    _, parts = connected_components(inner, directed=False)
    numbers: Ints = np.argsort(np.argsort(-np.bincount(parts), kind="stable"))[parts]
    return numbers


def _move_nodes(ties: sparse.csr_array) -> Ints:
    """Each node joins the neighbouring group that most raises modularity. Gains are whole numbers, so this ends."""
    count, strengths = ties.shape[0], ties.sum(axis=1)
    groups, totals, whole = np.arange(count), strengths.copy(), strengths.sum()
    others = sparse.csr_array(sparse.triu(ties, 1) + sparse.tril(ties, -1))
    queue, waiting = deque(np.random.RandomState(SEED).permutation(count).tolist()), np.ones(count, np.bool_)
    pull = np.zeros(count, np.int64)
    while queue:
        node = queue.popleft()
        waiting[node] = False
        row = slice(*others.indptr[node : node + 2])
        partners, own = others.indices[row], groups[node]
        # Its own group comes first, and so wins a tie.
        options = np.concatenate([[own], groups[partners]])
        np.add.at(pull, options[1:], others.data[row])
        totals[own] -= strengths[node]
        best = options[np.argmax(pull[options] * whole - totals[options] * strengths[node])]
        totals[best] += strengths[node]
        pull[options] = 0
        if best != own:
            groups[node] = best
            stirred = partners[(options[1:] != best) & ~waiting[partners]]
            waiting[stirred] = True
            queue.extend(stirred.tolist())
    return groups
