"""Which texts use which terms, as one sorted array that any number of processes can map from a file.

A key holds a term's hash, a row and a count, in that order. Rows are numbered by date, so the earlier texts that use
a term are one slice of the array, and nothing in that slice changes when later texts are added.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from shared.text.arrays import Ints, Keys

ROW_BITS, COUNT_BITS = 22, 6
MOST_ROWS = (1 << ROW_BITS) - 1
MOST_COUNT = (1 << COUNT_BITS) - 1
# 36 bits are left for the hash. Among 40 million terms, one new term in 1,700 is then taken for a known one.
TERM_MASK = np.uint64(2**64 - 2 ** (ROW_BITS + COUNT_BITS))
MERGE_KEYS = 2**24


@dataclass(frozen=True)
class Index:
    """`lengths` has each text's number of words, in a column for each field."""

    keys: Keys
    lengths: Ints

    @classmethod
    def of(cls, parts: Sequence[Self]) -> Self:
        """Joins in memory the indices of consecutive shards."""
        return cls(np.concatenate(list(merge([part.keys for part in parts]))), np.vstack([p.lengths for p in parts]))

    def find(self, terms: Keys, before: Ints | int) -> tuple[Ints, Ints]:
        """Where the keys of each term start, and how many of them have a row below `before`."""
        starts = np.searchsorted(self.keys, terms)
        return starts, np.searchsorted(self.keys, pack(terms, before)) - starts


def pack(terms: Keys, rows: Ints | int, counts: Ints | int = 0) -> Keys:
    low = np.asarray(rows << COUNT_BITS | np.minimum(counts, MOST_COUNT), np.uint64)
    return np.asarray(terms & TERM_MASK | low)


def rows_of(keys: Keys) -> Ints:
    return keys.view(np.int64) >> COUNT_BITS & MOST_ROWS


def counts_of(keys: Keys) -> Ints:
    return keys.view(np.int64) & MOST_COUNT


def merge(parts: Sequence[Keys]) -> Iterator[Keys]:
    """The keys of sorted parts in order, one range of hashes at a time, so that they need not fit in memory."""
    steps = sum(map(len, parts)) // MERGE_KEYS + 1
    bounds = np.array([2**64 * step // steps for step in range(steps)], np.uint64)
    pieces = [[part[a:b] for a, b in pairwise([*np.searchsorted(part, bounds), len(part)])] for part in parts]
    for group in zip(*pieces, strict=True):
        keys = np.concatenate(group)
        keys.sort()
        yield keys
