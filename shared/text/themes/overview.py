"""Themes across a consultation: those of different questions that are about the same thing."""

from collections.abc import Sequence

import numpy as np

from shared.text.themes.discovery import cut_tree
from shared.text.vectors import Matrix, unit

KINSHIP = 0.33
FEW = 5


def join_themes(labels: Sequence[str], vectors: Matrix, sizes: Sequence[int]) -> list[list[int]]:
    """Groups of rows, the largest first. A group starts with the theme that best stands for it.

    `vectors` has the mean of each theme's passages. Themes with one label always go together.
    """
    names, name_of = np.unique([label.casefold() for label in labels], return_inverse=True)
    points = unit(vectors - vectors.sum(axis=0) / np.float32(len(vectors) + FEW))
    named = unit((name_of == np.arange(len(names))[:, None]).astype(np.float32) @ points)
    group_of = cut_tree(named, KINSHIP)[name_of] if len(names) > 1 else name_of
    weights = np.sqrt(sizes)
    groups = []
    for number in np.unique(group_of):
        rows = np.flatnonzero(group_of == number)
        standing = points[rows] @ (weights[rows] @ points[rows]) * weights[rows] ** 0.5
        groups.append(rows[np.argsort(-standing, kind="stable")].tolist())
    return sorted(groups, key=lambda rows: (-sum(sizes[row] for row in rows), labels[rows[0]]))
