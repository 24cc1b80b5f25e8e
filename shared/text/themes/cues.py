"""The runs of letters that tell a theme's coded examples from the other examples."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from scipy.sparse import csr_array

from shared.text.vectors import Matrix

WORD = re.compile(r"\w+")
# Runs of letters find a stem in inflected and compound words, in any language.
WIDTHS = (3, 4, 5, 6)
# For one theme, and for all together, which bounds the memory that a large codebook takes.
CUES, MOST_CUES = 300, 15_000
FEW_EXAMPLES = 10
# A text with fewer cues than is usual counts for less than a whole one.
FAINT = 0.3


class Cues:
    """For each theme, a block of features in which a run weighs as much as it says about that theme."""

    def __init__(self, examples: Sequence[str], coded: Matrix, sample: Sequence[str]) -> None:
        words = sorted({word for text in examples for word in WORD.findall(text.lower())})
        self._columns = _numbered(run for word in words for run in _runs(word))
        known = self._count([*examples, *sample])
        spread = np.bincount(known.indices, minlength=known.shape[1])
        rarity = np.sqrt(np.log((known.shape[0] + 1) / spread) * (spread > 2)).astype(np.float32)
        counts = (known[: len(examples)] * rarity).tocsr()

        centred = coded - coded.mean(axis=0)
        variation = counts.power(2).sum(axis=0) - counts.sum(axis=0) ** 2 / len(examples)
        correlations = (counts.T @ centred).T / np.sqrt(np.outer((centred**2).sum(axis=0) + 1e-6, variation + 1))
        best = np.argsort(-correlations, axis=1, kind="stable")[:, : min(CUES, MOST_CUES // coded.shape[1])]
        self._weights = (np.take_along_axis(correlations, best, axis=1).clip(0) ** 2 * rarity[best]).astype(np.float32)
        kept, self._places = np.unique(best, return_inverse=True)
        runs = list(self._columns)
        self._columns = _numbered(runs[column] for column in kept)

        raw = self._raw(known[:, kept])
        self._faint = FAINT * np.linalg.norm(raw, axis=2).mean(axis=0) + 1e-9
        scaled = self._scaled(raw)
        self._mean = scaled.mean(axis=0)
        self._deviation = np.sqrt(((scaled - self._mean) ** 2).sum(axis=2).mean(axis=0))[:, None] + 1e-6
        # The cues of a theme with few examples are mostly chance.
        self._deviation *= np.sqrt(1 + FEW_EXAMPLES / (coded.sum(axis=0)[:, None] + 1))

    def read(self, texts: Sequence[str]) -> Matrix:
        """By text, theme and cue."""
        return np.asarray((self._scaled(self._raw(self._count(texts))) - self._mean) / self._deviation)

    def _raw(self, counts: csr_array) -> Matrix:
        return np.asarray(counts.toarray()[:, self._places] * self._weights)

    def _scaled(self, raw: Matrix) -> Matrix:
        return np.asarray(raw / (np.linalg.norm(raw, axis=2) + self._faint)[:, :, None])

    def _count(self, texts: Sequence[str]) -> csr_array:
        """Each distinct word is cut into runs only once."""
        bags = [Counter(WORD.findall(text.lower())) for text in texts]
        words = _numbered(word for bag in bags for word in bag)
        by_text = _matrix([{words[word]: count for word, count in bag.items()} for bag in bags], len(words))
        columns = self._columns
        by_word = _matrix([{columns[run]: 1 for run in _runs(word) if run in columns} for word in words], len(columns))
        return (by_text @ by_word).log1p()


def _runs(word: str) -> list[str]:
    padded = f" {word} "
    return [padded[start : start + width] for width in WIDTHS for start in range(len(padded) - width + 1)]


def _numbered(names: Iterable[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(dict.fromkeys(names))}


def _matrix(rows: Sequence[dict[int, int]], width: int) -> csr_array:
    columns = np.array([column for row in rows for column in row], np.int32)
    values = np.array([value for row in rows for value in row.values()], np.float32)
    return csr_array((values, columns, np.cumsum([0, *map(len, rows)])), (len(rows), width))
