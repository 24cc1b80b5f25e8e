"""What a translator that answers at once provides, and the checks that any translation must pass."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Protocol

# English is seldom under half or over twice its source's size in bytes. These bounds catch only losses and loops.
SHORTEST, LONGEST, SLACK = 0.25, 4.0, 30
LOOP_WORDS, LOOP_REPEATS = 3, 4


class Translator(Protocol):
    def translate(self, texts: Sequence[str], language: str) -> list[str | None]:
        """Each text in English, whole. None marks one that could not be translated."""


def plausible_size(translation: str, source: str) -> bool:
    size, original = len(translation.encode()), len(source.encode())
    return size > 0 and SHORTEST * original - SLACK <= size <= LONGEST * original + SLACK


def loops(translation: str, source: str) -> bool:
    """Whether some run of words comes round far more often than any does in the source."""
    return _most_repeats(translation) >= max(LOOP_REPEATS, 2 * _most_repeats(source) + 1)


def _most_repeats(text: str) -> int:
    words = re.findall(r"\w+", text.casefold())
    runs = Counter(tuple(words[start : start + LOOP_WORDS]) for start in range(len(words) - LOOP_WORDS + 1))
    return max(runs.values(), default=0)
