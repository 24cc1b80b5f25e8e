"""Themes across a consultation: those of different questions that are about the same thing."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from shared.text.themes.discovery import cut_tree
from shared.text.themes.labels import stems_of
from shared.text.vectors import Matrix, unit

KINSHIP = 0.24


class QuestionTheme(NamedTuple):
    """`terms` has the best first, and `vector` is the mean of its passages."""

    question: str
    label: str
    terms: Sequence[str]
    vector: Sequence[float]
    size: int


def join_themes(themes: Sequence[QuestionTheme]) -> list[list[int]]:
    """Groups of rows, the largest first. A group starts with the theme that best stands for it.

    Themes with one label always go together.
    """
    if len({theme.question for theme in themes}) < 2:
        return [[row] for row in range(len(themes))]
    points = unit(np.hstack([_meanings(themes), _wordings(themes)]))
    names, name_of = np.unique([theme.label.casefold() for theme in themes], return_inverse=True)
    named = unit((name_of == np.arange(len(names))[:, None]).astype(np.float32) @ points)
    group_of = cut_tree(named, KINSHIP)[name_of] if len(names) > 1 else name_of
    weights = np.sqrt([theme.size for theme in themes])
    groups = []
    for number in np.unique(group_of):
        rows = np.flatnonzero(group_of == number)
        standing = points[rows] @ (weights[rows] @ points[rows])
        groups.append(rows[np.argsort(-standing, kind="stable")].tolist())
    return sorted(groups, key=lambda rows: (-sum(themes[row].size for row in rows), themes[rows[0]].label))


def _meanings(themes: Sequence[QuestionTheme]) -> Matrix:
    """Less each question's subject, which would otherwise join all the themes of similar questions."""
    vectors = np.array([theme.vector for theme in themes], np.float32)
    questions = np.array([theme.question for theme in themes])
    together = (questions[:, None] == questions).astype(np.float32)
    return unit(vectors - together @ vectors / (together.sum(axis=1, keepdims=True) + 1))


def _wordings(themes: Sequence[QuestionTheme]) -> Matrix:
    columns = {stem: at for at, stem in enumerate(sorted(stems_of(" ".join(" ".join(row.terms) for row in themes))))}
    used = np.zeros((len(themes), len(columns)), np.float32)
    for row, theme in enumerate(themes):
        for rank, term in enumerate(theme.terms):
            used[row, [columns[stem] for stem in stems_of(term)]] += 1 / (rank + 2)
    return unit(used * np.log(1 + len(themes) / np.count_nonzero(used, axis=0)).astype(np.float32))
