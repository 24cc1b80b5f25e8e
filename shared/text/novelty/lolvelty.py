"""EURITO's score: how far a text's weaker matches in a `more_like_this` search fall below its best one.

The searches are those of OpenSearch with one shard, worked out for many texts at once.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shared.text.arrays import Floats, Ints, Keys, by_row, heaviest, places, ranges, runs, shares
from shared.text.novelty.bitsets import Bitsets
from shared.text.novelty.index import TERM_MASK, Index, counts_of, pack, rows_of
from shared.text.novelty.records import NEAREST, Novelty, Shard
from shared.text.novelty.tokens import hashes, tokenise

QUERY_TERMS = 25
MOST_DOCUMENT_SHARE = 0.75
MATCH_PERCENT = 30
HITS = 1000
PERCENTILE = 25
K1, B = 1.2, 0.75
# Rows are searched a block at a time, which bounds the bitsets to 64 MB and a batch's hits to 8 million.
BLOCK_BITS, BLOCK_ROWS = 2**29, 2**15
QUERIES_AT_ONCE = 256


@dataclass(frozen=True)
class Words:
    """One field of a shard, with a key for each distinct word of each text. `counts` go higher than a key's can."""

    keys: Keys
    counts: NDArray[np.int32]
    lengths: Ints


@dataclass(frozen=True)
class Counted:
    first: int
    fields: list[Words]


@dataclass(frozen=True)
class Queries:
    """`slots` has a line for each text, with places in `terms`. A slot with no term has -1, and a weight of 0."""

    terms: Keys
    fields: Ints
    slots: Ints
    weights: Floats


class Hits(NamedTuple):
    """For each hit: its query's line in the batch, its row and its score."""

    lines: Ints
    found: Ints
    scores: Floats


def index_shard(shard: Shard) -> tuple[Index, Counted]:
    fields = [_count(shard, field) for field in range(len(shard.records[0]))]
    keys = np.sort(np.concatenate([words.keys for words in fields]))
    return Index(keys, np.stack([words.lengths for words in fields], axis=1)), Counted(shard.first, fields)


def score_shard(shard: Counted, index: Index) -> list[Novelty]:
    queries = _queries(shard, index)
    count = len(queries.slots)
    needed = np.maximum((queries.slots >= 0).sum(axis=1) * MATCH_PERCENT // 100, 1)
    batches = np.split(np.arange(count), range(QUERIES_AT_ONCE, count, QUERIES_AT_ONCE))
    hits: list[list[Hits]] = [[] for _ in batches]
    for start, bitsets, impacts in _blocks(queries, index):
        for batch, held in zip(batches, hits, strict=True):
            slots, weights = queries.slots[batch], queries.weights[batch]
            lines, found = bitsets.in_at_least(slots, needed[batch])
            scores = np.zeros(len(lines))
            for slot in np.flatnonzero(weights.any(axis=0)):
                having, where = bitsets.locate(slots[:, slot][lines], found)
                scores[having] += weights[:, slot][lines[having]] * impacts[where]
            held.append(Hits(lines, found + start, scores))
            if sum(len(each.lines) for each in held) > 2 * HITS * len(batch):
                held[:] = [_best(held)]
    return [one for batch, held in zip(batches, hits, strict=True) for one in _judge(batch + shard.first, *_best(held))]


def lolvelty(scores: Floats) -> float:
    """From -750 to 250, given a search's scores from the best down. Fewer than two hits give NaN."""
    if len(scores) < 2:
        return np.nan
    below, part = divmod((len(scores) - 1) * PERCENTILE / 100, 1)
    ratio = (scores[-1 - int(below)] * (1 - part) + scores[-2 - int(below)] * part) / scores[0]
    return float(10 * (PERCENTILE - 100 * ratio))


def _best(hits: list[Hits]) -> Hits:
    lines, found, scores = map(np.concatenate, zip(*hits, strict=True))
    best = heaviest(lines, scores, HITS)
    return Hits(lines[best], found[best], scores[best])


def _judge(own: Ints, lines: Ints, found: Ints, scores: Floats) -> list[Novelty]:
    others = np.flatnonzero(found != own[lines])
    closest = others[places(lines[others]) < NEAREST]
    each = np.split(scores, np.searchsorted(lines, range(1, len(own))))
    return [
        Novelty(lolvelty(hits), nearest, [])
        for hits, nearest in zip(each, by_row(lines[closest], found[closest], len(own)), strict=True)
    ]


def _count(shard: Shard, field: int) -> Words:
    tokens = tokenise([fields[field].lower() for fields in shard.records])
    kept = np.array([len(word) > 1 or word.isalnum() for word in tokens.spellings], np.bool_)[tokens.kinds]
    terms, rows = hashes(f"{field} {word}" for word in tokens.spellings), tokens.rows[kept]
    keys = np.sort(pack(terms[tokens.kinds[kept]], rows + shard.first))
    heads, counts = runs(keys)
    keys = pack(keys[heads], rows_of(keys[heads]), counts)
    return Words(keys, counts.astype(np.int32), np.bincount(rows, minlength=len(shard.records)))


def _queries(shard: Counted, index: Index) -> Queries:
    total, width = index.lengths.shape
    chosen: list[Keys] = []
    slots = np.full((len(shard.fields[0].lengths), width * QUERY_TERMS), -1)
    weights = np.zeros(slots.shape)
    for field, words in enumerate(shard.fields):
        terms, rows, counts = words.keys & TERM_MASK, rows_of(words.keys) - shard.first, words.counts
        heads, sizes = runs(terms)
        spread = np.repeat(index.find(terms[heads], total)[1], sizes)
        interest = counts * (1 + np.log((total + 1) / (spread + 1))) * (spread <= MOST_DOCUMENT_SHARE * total)
        best = heaviest(rows, interest, QUERY_TERMS)
        rows, interest, spread = rows[best], interest[best], spread[best]
        heads, sizes = runs(rows)
        # The engine boosts a term by its ratio to the lightest term of the same field.
        boosts = interest / np.repeat(interest[heads + sizes - 1], sizes)
        filled = np.count_nonzero(index.lengths[:, field])
        distinct, numbers = np.unique(terms[best], return_inverse=True)
        at = rows, places(rows) + field * QUERY_TERMS
        slots[at] = numbers + sum(map(len, chosen))
        weights[at] = boosts * np.log(1 + (filled - spread + 0.5) / (spread + 0.5))
        chosen.append(distinct)
    return Queries(np.concatenate(chosen), np.repeat(np.arange(width), list(map(len, chosen))), slots, weights)


def _blocks(queries: Queries, index: Index) -> Iterator[tuple[int, Bitsets, Floats]]:
    """For each block of rows: its first row, the rows that have each term, and BM25's factor for each of those."""
    total = len(index.lengths)
    mean = shares(index.lengths.sum(axis=0), np.count_nonzero(index.lengths, axis=0))
    damping = K1 * (1 - B + B * _as_stored(index.lengths) / np.where(mean > 0, mean, 1))
    step = min(BLOCK_ROWS, BLOCK_BITS // (len(queries.terms) + 1))
    reached = index.find(queries.terms, 0)[0]
    for start in range(0, total, step):
        end = min(start + step, total)
        firsts, reached = reached, np.searchsorted(index.keys, pack(queries.terms, end))
        sizes = reached - firsts
        keys = index.keys[ranges(firsts, sizes)]
        rows, counts = rows_of(keys), counts_of(keys)
        impacts = counts / (counts + damping[rows, np.repeat(queries.fields, sizes)])
        yield start, Bitsets(sizes, rows - start, end - start), impacts


def _as_stored(lengths: Ints) -> Ints:
    """Lucene keeps a length in one byte: exactly up to 24, and the four highest bits of what is above that."""
    above = np.maximum(lengths - 24, 0)
    dropped = np.maximum(np.frexp(above)[1] - 4, 0)
    return np.asarray(lengths - above + (above >> dropped << dropped))
