"""Where passages lie, once what they share with the question and with their language is taken away."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from shared.text.terms import STEM, stop_words
from shared.text.themes.passages import Passage
from shared.text.vectors import Matrix, unit

WORD = re.compile(r"[^\W\d_]{2,}")
# The mean of a few passages is mostly themselves, and taking all of it away would make any two look like opposites.
FEW = 10
# A word that more of the passages use than this belongs to the subject, not to a theme.
COMMONEST = 0.25
PASSAGES_A_NEIGHBOUR, MOST_NEIGHBOURS = 25, 12
SAME = 0.9999
# A passage is alone when its nearest has a cosine under the first, or under the second share of what is usual.
LEAST_COMPANY, LEAST_OF_USUAL_COMPANY = 0.3, 0.6


class Placed(NamedTuple):
    """Unit rows: `own` by each passage's words alone, and `points` once it is drawn to its neighbours.

    A passage is `alone` when no other in the sample comes near it.
    """

    own: Matrix
    points: Matrix
    alone: NDArray[np.bool_]


class Space:
    """Made from a sample. A passage's place depends on that sample alone, and not on what else is placed."""

    def __init__(self, sample: Sequence[Passage], question: str) -> None:
        self._echoes = {word[:STEM] for word in WORD.findall(question.lower()) if len(word) > 3}
        self._languages = sorted({passage.language for passage in sample})
        self._vectors = np.array([passage.vector for passage in sample])
        words, traits = self._read(sample)
        self._typical = traits.mean(axis=0)
        self._taken = np.float32(len(sample) / (len(sample) + FEW))
        self._subject = self._vectors.mean(axis=0) * self._taken
        spread = traits - self._typical
        ridge = spread.T @ spread + FEW * np.eye(traits.shape[1], dtype=np.float32)
        self._effects = np.linalg.solve(ridge, spread.T @ self._vectors)
        meanings = self._meanings(self._vectors, traits)

        used = Counter(stem for stems in words for stem in stems)
        kept = sorted(stem for stem, count in used.items() if 2 <= count <= max(FEW, COMMONEST * len(sample)))
        self._stems = {stem: column for column, stem in enumerate(kept)}
        self._rarity = 1 + np.log(len(sample) / np.array([used[stem] for stem in kept], np.float32))
        usage = self._usage(words)
        # A word means what the passages that use it mean, so words of different languages can be compared.
        self._senses = unit(usage.T @ meanings)
        self._usual_wording = unit(usage @ self._senses).mean(axis=0) * self._taken
        self._sample = self._join(meanings, usage)
        self._centre = self._drawn_to_neighbours(self._sample).mean(axis=0) * self._taken
        self._least_company = max(
            LEAST_COMPANY, LEAST_OF_USUAL_COMPANY * float(np.median(self._company(self._vectors)))
        )

    def place(self, passages: Sequence[Passage]) -> Placed:
        vectors = np.array([passage.vector for passage in passages])
        words, traits = self._read(passages)
        own = self._join(self._meanings(vectors, traits), self._usage(words))
        return Placed(
            own, unit(self._drawn_to_neighbours(own) - self._centre), self._company(vectors) < self._least_company
        )

    def _company(self, vectors: Matrix) -> Matrix:
        """The cosine of each one's nearest passage in the sample, itself apart."""
        similar = vectors @ self._vectors.T
        nearest = np.arange(len(similar)), similar.argmax(axis=1)
        similar[nearest] *= similar[nearest] < SAME
        return np.asarray(similar.max(axis=1))

    def _read(self, passages: Sequence[Passage]) -> tuple[list[set[str]], Matrix]:
        """Each passage's stems, and its traits: how far it says the question again, and its language.

        The question's words count together. Taken one by one, they would take away the themes that it suggests.
        """
        words, traits = [], np.zeros((len(passages), 3 + len(self._languages)), np.float32)
        for row, passage in enumerate(passages):
            every, stop = WORD.findall(passage.text.lower()), stop_words(passage.language)
            words.append({word[:STEM] for word in every if word not in stop})
            echoed = len(self._echoes.intersection(word[:STEM] for word in every))
            traits[row, :3] = min(echoed, 1), min(echoed, 4) / 2, 6 * echoed / (len(every) + 1)
        traits[:, 3:] = np.array([passage.language for passage in passages])[:, None] == np.array(self._languages)
        return words, traits

    def _meanings(self, vectors: Matrix, traits: Matrix) -> Matrix:
        return unit(vectors - self._subject - (traits - self._typical) @ self._effects)

    def _usage(self, words: Sequence[set[str]]) -> csr_array:
        columns = [sorted(self._stems[stem] for stem in stems if stem in self._stems) for stems in words]
        flat = np.array([column for row in columns for column in row], np.int32)
        bounds = np.cumsum([0, *map(len, columns)])
        return csr_array((self._rarity[flat], flat, bounds), (len(words), len(self._stems)))

    def _join(self, meanings: Matrix, usage: csr_array) -> Matrix:
        wording = unit(usage @ self._senses)
        wording = unit(wording - self._usual_wording * wording.any(axis=1, keepdims=True))
        return unit(np.hstack([meanings, wording]))

    def _drawn_to_neighbours(self, points: Matrix) -> Matrix:
        """What a passage shares with its neighbours is its point. The rest is its author's turn of phrase."""
        wanted = min(MOST_NEIGHBOURS, len(self._sample) // PASSAGES_A_NEIGHBOUR)
        if not wanted:
            return points
        similar = points @ self._sample.T
        similar[similar >= SAME] = 0
        columns = np.argpartition(similar, -wanted, axis=1)[:, -wanted:]
        weights = np.take_along_axis(similar, columns, axis=1).clip(0).ravel()
        links = csr_array((weights, columns.ravel(), np.arange(len(points) + 1) * wanted), similar.shape)
        return unit(points + unit(links @ self._sample))
