"""Sets of rows with a bit for each row, so that one machine operation tests 64 of them."""

import numpy as np

from shared.text.arrays import Ints, Keys

ONE = np.uint64(1)
# The words of all the sets being added should stay in the processor's cache.
WORDS_AT_ONCE = 6000


class Bitsets:
    def __init__(self, sizes: Ints, members: Ints, rows: int) -> None:
        """`members` has each set's rows in order, one set after another. Set -1 is empty."""
        self._width = rows // 64 + 1
        self._words = np.zeros((len(sizes) + 1) * self._width, np.uint64)
        at = np.repeat(np.arange(len(sizes)) * self._width, sizes) + (members >> 6)
        np.add.at(self._words, at, ONE << (members & 63).view(np.uint64))
        self._last_member = np.empty(len(self._words), np.int32)
        ends = np.flatnonzero(np.diff(at, append=-1))
        self._last_member[at[ends]] = ends

    def in_at_least(self, sets: Ints, needed: Ints) -> tuple[Ints, Ints]:
        """The lines of `sets`, and the rows that are in as many of a line's sets as it needs."""
        table, step = self._words.reshape(-1, self._width), WORDS_AT_ONCE // self._width + 1
        parts = (slice(start, start + step) for start in range(0, len(sets), step))
        words = np.concatenate([_at_least(list(table[sets[part].T]), needed[part]) for part in parts]).ravel()
        filled = np.flatnonzero(words != 0)
        bits = np.flatnonzero(np.unpackbits(words[filled].view(np.uint8), bitorder="little").view(np.bool_))
        return np.divmod(filled[bits >> 6] * 64 + (bits & 63), self._width * 64)

    def locate(self, sets: Ints, rows: Ints) -> tuple[Ints, Ints]:
        """Which of the rows are in the set beside them, and where those stand in `members`."""
        at = sets * self._width + (rows >> 6)
        onward = self._words[at] >> (rows & 63).view(np.uint64)
        having = np.flatnonzero(onward & ONE != 0)
        return having, self._last_member[at[having]] + 1 - np.bitwise_count(onward[having]).astype(np.int64)


def _at_least(addends: list[Keys], needed: Ints) -> Keys:
    """Adds bit by bit, one binary digit of the sums at a time, and compares each digit with that of `needed`."""
    enough, digit = ~np.zeros_like(addends[0]), 0
    while addends:
        if len(addends) % 2 == 0:
            addends.append(np.zeros_like(enough))
        total, carries = addends[0], addends[1::2]
        for carry, other in zip(carries, addends[2::2], strict=True):
            # A full adder that works in place. Of three bits, the carry is "not all equal" xor their sum.
            carry ^= total
            total ^= other
            other ^= carry
            carry |= total
            carry ^= other
            total = other
        enough = np.where((needed >> digit & 1)[:, None], total & enough, total | enough)
        addends, digit = carries, digit + 1
    return enough
