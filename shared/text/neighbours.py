"""The nearest other rows of each row of a matrix of unit vectors."""

import numpy as np
from numpy.typing import NDArray

from shared.text.vectors import Matrix, unit

Ints = NDArray[np.int64]

# Up to this many rows every pair is compared, in some seconds.
EXACT_ROWS = 20_000
CELL_ROWS = 500
CELLS_SEARCHED = 16
TRAINING_ROWS_A_CELL, TRAINING_ROUNDS = 40, 5
# Bounds the similarities held at once to 16 MB.
BLOCK_CELLS = 2**22


def nearest_others(vectors: Matrix, wanted: int, exact_rows: int = EXACT_ROWS) -> tuple[Ints, Matrix]:
    """The rows and their cosines, the closest first. `wanted` is less than the number of rows.

    A large matrix is cut into cells of similar rows, and each row searches only the cells nearest to it.
    """
    everyone = np.arange(len(vectors))
    if len(vectors) <= exact_rows:
        return _best(vectors, everyone, vectors, wanted, everyone)
    centres = _centres(vectors)
    cells, _ = _best(vectors, everyone, centres, min(CELLS_SEARCHED, len(centres)))
    found, cosines = np.full((len(vectors), wanted), -1), np.full((len(vectors), wanted), -np.inf, np.float32)
    for cell in range(len(centres)):
        members = np.flatnonzero(cells[:, 0] == cell)
        if len(members):
            visitors = np.flatnonzero(cells == cell) // cells.shape[1]
            columns, values = _best(vectors, visitors, vectors[members], min(wanted, len(members)), members)
            rows, values = np.hstack([found[visitors], members[columns]]), np.hstack([cosines[visitors], values])
            kept = np.argsort(-values, axis=1, kind="stable")[:, :wanted]
            found[visitors], cosines[visitors] = np.take_along_axis(rows, kept, 1), np.take_along_axis(values, kept, 1)
    lonely = np.flatnonzero(np.isinf(cosines[:, -1]))
    found[lonely], cosines[lonely] = _best(vectors, lonely, vectors, wanted, everyone)
    return found, cosines


def _centres(vectors: Matrix) -> Matrix:
    """A few rounds of k-means on an evenly spread sample."""
    sample = vectors[:: CELL_ROWS // TRAINING_ROWS_A_CELL]
    centres = vectors[::CELL_ROWS].copy()
    for _ in range(TRAINING_ROUNDS):
        cells, _cosines = _best(sample, np.arange(len(sample)), centres, 1)
        np.add.at(centres, cells[:, 0], sample)
        centres = unit(centres)
    return centres


def _best(vectors: Matrix, rows: Ints, among: Matrix, wanted: int, own: Ints | None = None) -> tuple[Ints, Matrix]:
    """The closest of `among` to each of the rows. `own` says which rows `among` holds, so that none finds itself."""
    found, cosines = np.empty((len(rows), wanted), np.int64), np.empty((len(rows), wanted), np.float32)
    step = max(1, BLOCK_CELLS // len(among))
    for start in range(0, len(rows), step):
        block = slice(start, start + step)
        similar = vectors[rows[block]] @ among.T
        lines = np.arange(len(similar))
        if own is not None:
            columns = np.searchsorted(own, rows[block]).clip(0, len(own) - 1)
            present = own[columns] == rows[block]
            similar[lines[present], columns[present]] = -np.inf
        for place in range(wanted):
            found[block, place] = columns = similar.argmax(axis=1)
            cosines[block, place] = similar[lines, columns]
            similar[lines, columns] = -np.inf
    return found, cosines
