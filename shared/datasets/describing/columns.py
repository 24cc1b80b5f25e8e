"""A table turned on its side, since whole columns are checked far faster than single cells."""

import pickle
from collections.abc import Iterator, Sequence
from typing import IO, NamedTuple

from shared.datasets.rows import BadRow, Row
from shared.datasets.tables import Table
from shared.datasets.writing.cells import column_names, unique_names
from shared.sequences import batched

# Few enough to stay in the processor's cache.
CHUNK_CELLS = 16_000
FEWEST_ROWS = 100


class Chunk(NamedTuple):
    lines: Sequence[int]
    columns: list[Sequence[str]]
    set_aside: list[BadRow]


def chunks(table: Table) -> Iterator[Chunk]:
    width = len(table.header)
    for batch in batched(table, max(CHUNK_CELLS // width, FEWEST_ROWS)):
        rows = [row for row in batch if type(row) is Row]
        bad = [row for row in batch if isinstance(row, BadRow)] if len(rows) < len(batch) else []
        lines, cells = zip(*rows, strict=True) if rows else ((), ())
        yield Chunk(lines, list(zip(*cells, strict=True)) or [()] * width, bad)


def field_names(header: Sequence[str]) -> list[str]:
    return unique_names(column_names(header))


class Columns:
    """Reads a table once into a scratch file, so that only one column at a time needs memory."""

    def __init__(self, table: Table, scratch: IO[bytes]) -> None:
        self.rows = 0
        self.set_aside: list[BadRow] = []
        self._scratch = scratch
        self._pieces: list[list[int]] = [[] for _ in table.header]
        pickler = pickle.Pickler(scratch, pickle.HIGHEST_PROTOCOL)
        # Without this, every cell would be remembered in case it came again.
        pickler.fast = True
        for chunk in chunks(table):
            self.rows += len(chunk.lines)
            self.set_aside += chunk.set_aside
            for pieces, cells in zip(self._pieces, chunk.columns, strict=True):
                pieces.append(scratch.tell())
                pickler.dump(cells)

    def pieces(self, position: int) -> Iterator[Sequence[str]]:
        for start in self._pieces[position]:
            self._scratch.seek(start)
            yield pickle.load(self._scratch)
