"""Runs of consecutive words, hashed without a Python object for each word."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array

from shared.sequences import weighed
from shared.text.arrays import runs

# ASCII letters and digits in lower case, other ASCII as a space, and the bytes of other scripts as they are.
WORD_BYTES = bytes(code if code > 127 else ord(chr(code).lower()) if chr(code).isalnum() else 32 for code in range(256))
WIDE_PUNCTUATION = re.compile(r"[^\x00-\x7f\w]")
# These scripts put no space between words, so each character counts as one.
UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff]")
ODD = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)
# Work on this many characters stays in the processor's cache.
CHUNK = 2**18
SLICE = 2**20


@dataclass(frozen=True)
class Shingles:
    """`shared` marks which texts (rows) hold each of the shingles that recur. `sizes` counts all of a text's own."""

    shared: csc_array
    sizes: NDArray[np.int64]


def shingle(texts: Sequence[str], senders: NDArray[np.int64], width: int, fewest: int) -> Shingles:
    """Keeps the runs of `width` words that at least `fewest` senders used. Case and punctuation play no part."""
    row_bits = np.uint64(len(texts).bit_length())
    keys, filled, first = np.empty(sum(len(text) + 1 for text in texts), np.uint64), 0, 0
    for chunk in weighed(texts, len, CHUNK):
        hashes, rows = _hashes(chunk, width)
        keys[filled : filled + len(rows)] = hashes >> row_bits << row_bits | rows + np.uint64(first)
        filled, first = filled + len(rows), first + len(chunk)
    keys = keys[:filled]
    keys.sort()

    sizes = np.zeros(len(texts), np.int64)
    holders, counts = [np.empty(0, np.int32)], [np.zeros(1, np.int64)]
    row_mask, start = (np.uint64(1) << row_bits) - np.uint64(1), 0
    while start < filled:
        end = int(keys.searchsorted(keys[min(start + SLICE, filled) - 1] | row_mask, "right"))
        part = keys[start:end]
        part = part[np.concatenate([[True], part[1:] != part[:-1]])]
        owners = (part & row_mask).astype(np.int32)
        sizes += np.bincount(owners, minlength=len(texts))
        firsts, lengths = runs(part >> row_bits)
        kept = np.add.reduceat(senders[owners], firsts) >= fewest
        holders.append(owners[kept.repeat(lengths)])
        counts.append(lengths[kept])
        start = end
    indices, bounds = np.concatenate(holders), np.concatenate(counts).cumsum().astype(np.int32)
    return Shingles(csc_array((np.ones(len(indices), bool), indices, bounds), (len(texts), len(bounds) - 1)), sizes)


def _encode(text: str) -> bytes:
    if not text.isascii():
        text = UNSPACED.sub(r" \g<0> ", WIDE_PUNCTUATION.sub(" ", text.lower()))
    return text.encode()


def _hashes(texts: Sequence[str], width: int) -> tuple[NDArray[np.uint64], NDArray[np.uint64]]:
    """Each shingle's hash and the number of its text. A word is told by its length and its first and last 8 bytes."""
    encoded = list(map(_encode, texts))
    data = b" ".join([b" " * 7, *encoded, b" " * 7]).translate(WORD_BYTES)
    inside = np.frombuffer(data, np.uint8) != 32
    starts, ends = (np.flatnonzero(inside[1:] != inside[:-1]) + 1).reshape(-1, 2).T
    eights = np.ndarray(len(data) - 7, "<u8", data, strides=1)
    lengths = (ends - starts).astype(np.uint64)
    spare = np.uint64(8) * (np.uint64(8) - np.minimum(lengths, np.uint64(8)))
    words = (eights[starts] << spare >> spare) * ODD[0] + (eights[ends - 8] >> spare) * ODD[1] + lengths
    words ^= words >> np.uint64(29)
    words_before = starts.searchsorted(np.cumsum([8, *(len(text) + 1 for text in encoded)]))
    rows = np.arange(len(texts), dtype=np.uint64).repeat(np.diff(words_before))
    count = max(0, len(words) - width + 1)
    hashes = np.zeros(count, np.uint64)
    for offset in range(width):
        hashes = (hashes + words[offset : offset + count]) * ODD[0]
    whole = rows[:count] == rows[width - 1 : width - 1 + count]
    return hashes[whole], rows[:count][whole]
