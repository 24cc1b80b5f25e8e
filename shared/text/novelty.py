"""How far each answer lies from the other answers to its question."""

import numpy as np

from shared.text.vectors import Matrix

NEIGHBOURS = 3
# Bounds the similarities held at once to 128 MB.
BLOCK_CELLS = 2**25


def novelty(vectors: Matrix, copies: list[int]) -> Matrix:
    """From 0 to 1: one minus the mean cosine of the nearest other answers.

    `vectors` are of distinct texts, and `copies` says how often each was sent. A copy is a neighbour at cosine 1.
    """
    wanted = min(NEIGHBOURS, sum(copies) - 1)
    scores = np.ones(len(vectors), np.float32)
    if wanted < 1:
        return scores
    block = max(1, BLOCK_CELLS // len(vectors))
    for start in range(0, len(vectors), block):
        similar = vectors[start : start + block] @ vectors.T
        rows = np.arange(len(similar))
        remaining = np.tile(np.minimum(copies, NEIGHBOURS + 1).astype(np.int8), (len(rows), 1))
        remaining[rows, rows + start] -= 1
        similar[rows, rows + start] = np.where(remaining[rows, rows + start] > 0, 1, -np.inf)
        total = np.zeros(len(rows), np.float32)
        for _ in range(wanted):
            nearest = similar.argmax(axis=1)
            total += similar[rows, nearest]
            remaining[rows, nearest] -= 1
            spent = remaining[rows, nearest] == 0
            similar[rows[spent], nearest[spent]] = -np.inf
        scores[start : start + block] = np.clip(1 - total / wanted, 0, 1)
    return scores
