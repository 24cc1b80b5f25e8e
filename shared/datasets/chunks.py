"""Rows turned on their side, since whole columns are checked far faster than single cells."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from shared.datasets.rows import BadRow, Row
from shared.sequences import batched

# Few enough to stay in the processor's cache.
CHUNK_CELLS = 16_000
FEWEST_ROWS = 100


class Chunk(NamedTuple):
    lines: Sequence[int]
    columns: Sequence[Sequence[str]]
    set_aside: list[BadRow]


def chunk_rows(width: int) -> int:
    return max(CHUNK_CELLS // width, FEWEST_ROWS)


def as_chunks(source: Iterable[Row | BadRow], width: int) -> Iterator[Chunk]:
    for batch in batched(source, chunk_rows(width)):
        rows = [row for row in batch if type(row) is Row]
        bad = [row for row in batch if isinstance(row, BadRow)] if len(rows) < len(batch) else []
        lines, cells = zip(*rows, strict=True) if rows else ((), ())
        yield Chunk(lines, list(zip(*cells, strict=True)) or [()] * width, bad)
