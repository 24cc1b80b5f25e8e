"""Finding themes among the distinct answers to one question."""

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage

from shared.text.vectors import Matrix, unit

NO_THEME = -1
# Linkage takes memory in the square of this. Beyond it, the other answers join the themes of a sample.
SAMPLE = 3000
MOST_THEMES = 30
# Below this similarity to the nearest theme, an answer fits none.
LEAST_FIT = 0.2
# A further theme is kept when it fits nearly as well as the best one.
SECOND_FIT = 0.85
ROUNDS = 5
# With fewer answers, taking the mean away would make any two of them look like opposites.
FEW = 10


def fit_to_themes(vectors: Matrix) -> Matrix:
    """How well each answer (a row) fits each theme (a column), as a cosine. The largest theme comes first.

    Rows must come in an order that says nothing of their content, such as that of their hashes.
    """
    if len(vectors) < 2:
        return np.zeros((len(vectors), 0), np.float32)
    # What all answers share is the question's subject. Themes lie in what is left.
    centred = unit(vectors - vectors.mean(axis=0) * np.float32(len(vectors) / (len(vectors) + FEW)))
    sample = centred[:SAMPLE]
    wanted = min(MOST_THEMES, len(sample) // 2, max(4, round(0.9 * len(sample) ** 0.5)))
    distances = np.clip(1 - sample @ sample.T, 0, None)[np.triu_indices(len(sample), 1)]
    groups = fcluster(linkage(distances, "average"), wanted, "maxclust")
    smallest = max(2, len(sample) // 100)
    for _ in range(ROUNDS):
        groups = best_theme(_fit(sample, groups, smallest))
    return _fit(centred, groups, smallest)


def best_theme(fits: Matrix) -> NDArray[np.intp]:
    if not fits.shape[1]:
        return np.full(len(fits), NO_THEME)
    return np.where(fits.max(axis=1) >= LEAST_FIT, fits.argmax(axis=1), NO_THEME)


def ranked_themes(fit: Matrix) -> list[int]:
    """The themes of one answer, best first."""
    floor = max(LEAST_FIT, SECOND_FIT * float(fit.max(initial=0)))
    return [int(theme) for theme in np.argsort(-fit, kind="stable")[:3] if fit[theme] >= floor]


def _fit(vectors: Matrix, groups: NDArray[np.intp], smallest: int) -> Matrix:
    """`groups` are those of the first rows. A member is compared with the rest of its group, never with itself."""
    names, sizes = np.unique(groups[groups != NO_THEME], return_counts=True)
    kept = [names[at] for at in np.argsort(-sizes, kind="stable") if sizes[at] >= smallest]
    fits = np.empty((len(vectors), len(kept)), np.float32)
    for theme, name in enumerate(kept):
        rows = np.flatnonzero(groups == name)
        total = vectors[rows].sum(axis=0)
        fits[:, theme] = vectors @ unit(total)
        fits[rows, theme] = (vectors[rows] * unit(total - vectors[rows])).sum(axis=1)
    return fits
