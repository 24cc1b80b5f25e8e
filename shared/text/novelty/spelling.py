"""Telling a typing error from a new word, by the words that the other texts use."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

# Shorter words are nearly all one letter from another, and longer ones are no words.
SHORTEST, LONGEST = 4, 30
# Bounds the memory, and the chance that a sound word is near a known one.
MOST_WORDS = 50_000


class Speller:
    def __init__(self) -> None:
        self._texts: Counter[str] = Counter()

    def learn(self, words: Iterable[str]) -> None:
        """Takes each word once for every text that has it. All learning comes before the first question."""
        self._texts.update(map(str.lower, words))

    def misspelt(self, words: Iterable[str]) -> list[bool]:
        """Whether each word is one slip away from a word that several texts use."""
        return [SHORTEST <= len(word) <= LONGEST and not self._near.isdisjoint(_slips(word.lower())) for word in words]

    @cached_property
    def _near(self) -> set[str]:
        known = (word for word, texts in self._texts.most_common(MOST_WORDS) if texts > 1 and len(word) <= LONGEST)
        return {slip for word in known for slip in _slips(word)}


def _slips(word: str) -> list[str]:
    """Two words that differ by one letter, or by a swap, have one of these in common. Endings differ by grammar."""
    return [word, *[word[:cut] + word[cut + 1 :] for cut in range(len(word) - 1)]]
