"""Many texts cut into words at once, at the boundaries that OpenSearch's standard analyser uses."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from shared.hashing import digest
from shared.text.arrays import Ints, Keys, ranges

# Han and Hiragana are written without spaces, and each sign counts as a word.
SIGNS = "\u3040-\u309f\u3400-\u9fff"
RUN = rf"[^\W{SIGNS}]+"
JOINT = r"(?<=[^\W\d_])[.:'’·](?=[^\W\d_])|(?<=\d)[.,;'’](?=\d)|[\u0300-\u036f]+"
# A hyphen parts two words as a space does. Any other mark is a token, which ends a phrase.
TOKEN = re.compile(rf"{RUN}(?:(?:{JOINT}){RUN})*|[^\s-]")


@dataclass(frozen=True)
class Tokens:
    """For each token, `kinds` has its place in `spellings` and `rows` has the number of its text."""

    spellings: list[str]
    kinds: Ints
    rows: Ints


def tokenise(texts: Sequence[str]) -> Tokens:
    # Splitting at spaces is many times faster than the pattern, which then sees each distinct piece only once.
    pieces, chosen, pieces_in_text = _number(text.split() for text in texts)
    spellings, kinds, sizes = _number([piece] if _is_plain(piece) else TOKEN.findall(piece) for piece in pieces)
    rows = np.repeat(np.arange(len(texts)), pieces_in_text)
    starts = np.cumsum(sizes) - sizes
    return Tokens(spellings, kinds[ranges(starts[chosen], sizes[chosen])], np.repeat(rows, sizes[chosen]))


def hashes(words: Iterable[str]) -> Keys:
    """Words are known by their hashes, so that shards need no common vocabulary."""
    return np.frombuffer(bytes.fromhex("".join(digest(word, size=8) for word in words)), "<u8")


def _is_plain(piece: str) -> bool:
    return piece.isascii() and piece.isalnum()


def _number(lists: Iterable[list[str]]) -> tuple[list[str], Ints, Ints]:
    """The distinct strings, the place among them of every string, and the size of each list."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    flat: list[int] = []
    sizes = []
    for strings in lists:
        flat += map(numbers.__getitem__, strings)
        sizes.append(len(strings))
    return list(numbers), np.array(flat, np.int64), np.array(sizes, np.int64)
