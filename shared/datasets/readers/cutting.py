"""Delimited text cut straight into columns, wherever each of many lines is one sound row."""

import csv
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from shared.datasets.chunks import Chunk, as_chunks, chunk_rows
from shared.datasets.delimited import BATCH_LINES, Dialect, parse, parse_batch
from shared.datasets.readers.grids import Body
from shared.datasets.rows import MAX_CELL_CHARACTERS, BadRow, Row, filled


def cut_chunks(
    lines: Iterator[str], dialect: Dialect, number: int, header: list[str], last: int, body: Body
) -> Iterator[Chunk]:
    """`number` is that of the first line, and `last` that of the header's last."""
    width, opening = len(header), header[0] if filled(header) > 1 else None

    def carefully(batch: list[str]) -> Iterator[Row | BadRow]:
        nonlocal number
        number = yield from parse_batch(batch, lines, dialect, number)

    while batch := list(islice(lines, chunk_rows(width) if number > max(last, 1) else BATCH_LINES)):
        columns = _cut(batch, dialect, width) if number > max(last, 1) else []
        # One full column shows that no row is empty.
        if any(all(map(str.strip, column)) for column in columns) and opening not in columns[0]:
            yield Chunk(range(number, number + len(batch)), columns, [])
            number += len(batch)
            continue
        rows = list(carefully(batch))
        if any(isinstance(row, Row) and row.line > last and row.cells[0] == opening for row in rows):
            # A second table may start here, which bears on every later row.
            yield from as_chunks(body(chain(rows, parse(lines, dialect, number))), width)
            return
        yield from as_chunks(body(iter(rows)), width)


def _cut(batch: list[str], dialect: Dialect, width: int) -> Sequence[Sequence[str]]:
    """Empty unless each line has as many cells as the header."""
    text, mark = "".join(batch), dialect.separator
    if "\0" in text or (len(text) > MAX_CELL_CHARACTERS and max(map(len, batch)) > MAX_CELL_CHARACTERS):
        return []
    if '"' in text or dialect.padded or not text.endswith("\n"):
        try:
            rows = list(dialect.read(batch))
        except csv.Error:
            return []
        return list(zip(*rows, strict=True)) if list(map(len, rows)) == [width] * len(batch) else []
    # Each line end becomes a cell, and these must fall in a column of their own.
    cells = text.replace("\r", "").replace("\n", f"{mark}\n{mark}").split(mark)[:-1]
    step = width + 1
    sound = len(cells) == step * len(batch) and cells[width::step].count("\n") == len(batch)
    return [cells[at::step] for at in range(width)] if sound else []
