"""Which projects or papers are closest to a subject: words pick candidates, and meaning ranks them."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from shared.research.relating.lexicon import Lexicon, words_of
from shared.research.relating.works import Work, abstract_of, title_of
from shared.text.catalogue import DIMENSIONS
from shared.text.vectors import Embedder, Matrix, unit

# The commonest words, among which a subject in any language finds the English words that it is searched by.
BRIDGE_WORDS, NEAREST_WORDS = 5000, 6
# For each result wanted, so many titles are embedded for each of two queries, and then so many abstracts.
TITLES_A_RESULT, ABSTRACTS_A_RESULT = 5, 2


class Subject(NamedTuple):
    """`name` is the vector of its `wording`, and `meaning` that of all that was said of it."""

    wording: str
    name: Matrix
    meaning: Matrix


class Match(NamedTuple):
    """The cosines of a work with a subject's name and with its meaning."""

    work: Work
    by_name: float
    by_meaning: float

    @property
    def score(self) -> float:
        return (self.by_name + self.by_meaning) / 2


@dataclass
class Shelf:
    """One kind of work. `embedder` is given only the works' own texts, so it may keep what it has embedded."""

    lexicon: Lexicon
    fetch: Callable[[Sequence[str]], list[Work]]
    embedder: Embedder

    def closest(self, subject: Subject, most: int) -> list[Match]:
        """The best first, however far they are."""
        own = dict.fromkeys(words_of(subject.wording), 1.0)
        bridged = Counter([*self._nearest_words(subject.name), *self._nearest_words(subject.meaning), *own])
        ids = {key for query in (own, bridged) for key in self.lexicon.best(query, TITLES_A_RESULT * most)}
        works = self.fetch(sorted(ids))
        titles = self._vectors([title_of(work) for work in works])
        kept = np.argsort(-titles @ (subject.name + subject.meaning), kind="stable")[: ABSTRACTS_A_RESULT * most]
        wholes = unit(titles[kept] + self._vectors([abstract_of(works[row]) or title_of(works[row]) for row in kept]))
        matches = (
            Match(works[row], round(float(whole @ subject.name), 3), round(float(whole @ subject.meaning), 3))
            for row, whole in zip(kept, wholes, strict=True)
        )
        return sorted(matches, key=lambda match: -match.score)[:most]

    @cached_property
    def _bridge(self) -> tuple[list[str], Matrix]:
        words = self.lexicon.commonest(BRIDGE_WORDS)
        return words, self._vectors(words)

    def _nearest_words(self, vector: Matrix) -> list[str]:
        words, vectors = self._bridge
        return [words[row] for row in np.argsort(-vectors @ vector, kind="stable")[:NEAREST_WORDS]]

    def _vectors(self, texts: Sequence[str]) -> Matrix:
        return np.array([each.whole() for each in self.embedder.embed(texts)], np.float32).reshape(-1, DIMENSIONS)
