"""A file as a header and rows, whatever its format."""

import unicodedata
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from shared.datasets.chunks import Chunk, as_chunks
from shared.datasets.delimited import SAMPLE_ROWS, Delimited
from shared.datasets.headers import QUALTRICS_ROW, find_header, habitual_width
from shared.datasets.json_records import NO_RECORDS, OPENING_BYTES, JsonRecords, is_json
from shared.datasets.options import ReadOptions
from shared.datasets.readers.formats import open_records, open_source
from shared.datasets.readers.source import Notes
from shared.datasets.rows import MAX_COLUMNS, MAX_FILE_BYTES, BadRow, Row, filled
from shared.datasets.workbooks import SIGNATURES, Workbook
from shared.errors import BadInput


class Table:
    """Can be iterated again and again. Every Row is as wide as the header.

    With `options`, even empty ones, any format is read and cells stay as they are. Without, the file is taken for an
    export of responses: fewer formats are accepted, and cells are trimmed and normalised.

    `types` has each column's Table Schema type where the format declares one, and `notes` says what was guessed.
    """

    def __init__(self, path: Path, name: str, options: ReadOptions | None = None) -> None:
        self.name = name
        if path.stat().st_size > MAX_FILE_BYTES:
            raise BadInput(f"{name} is larger than 1 GiB; split it into several files.")
        self._source = source = _Export(path, name) if options is None else open_source(path, name, options)
        if len(source.header) > MAX_COLUMNS:
            raise BadInput(f"{name} has more than {MAX_COLUMNS:,} columns.")
        self.header, self.header_line = source.header, source.header_line
        self.types, self.notes = source.types, source.notes

    def __iter__(self) -> Iterator[Row | BadRow]:
        return iter(self._source)

    def chunks(self) -> Iterator[Chunk]:
        """The same rows, some thousands at a time and by column."""
        return self._source.chunks() if self._source.chunks else as_chunks(self, len(self.header))


def nested_records(path: Path, name: str, options: ReadOptions | None = None) -> Iterator[dict[str, Any]]:
    """The objects of JSON, JSON Lines, YAML or XML. A number is a `json_records.Number`: text, as it was spelled."""
    for line, value in open_records(path, name, options or ReadOptions()):
        if not isinstance(value, dict):
            raise BadInput(f"{name}, line {line}: it is not a whole object.")
        yield value


class _Export:
    chunks = None
    types: list[str] | None = None

    def __init__(self, path: Path, name: str) -> None:
        with path.open("rb") as file:
            start = file.read(OPENING_BYTES)
        self._rows: Iterable[Row | BadRow]
        if is_json(start):
            self._rows = records = JsonRecords(path, name)
            header, self._widest = Row(0, records.header), len(records.header)
        else:
            self._rows = Workbook(path, name) if start.startswith(SIGNATURES) else Delimited(path, name)
            header, self._widest = _read_header(self._rows, name)
        self.notes = Notes(self._rows.notes if isinstance(self._rows, Delimited) else ())
        self.header_line = header.line
        self.header = [" ".join(_clean(cell).split()) for cell in header.cells]

    def __iter__(self) -> Iterator[Row | BadRow]:
        width = len(self.header)
        named = max(position for position, name in enumerate(self.header, 1) if name or position == 1)
        for row in self._rows:
            if row.line <= self.header_line:
                continue
            if isinstance(row, BadRow):
                yield row
            elif row.cells[0].startswith(QUALTRICS_ROW):
                continue
            elif not named <= len(row.cells) <= self._widest or filled(row.cells[width:]):
                yield BadRow(row.line, f"the row has {len(row.cells)} cells where the header has {width}")
            else:
                cells = [_clean(cell) if cell else cell for cell in row.cells[:width]]
                # Files that were pasted together repeat their header.
                if width == 1 or cells[0] != self.header[0] or [" ".join(c.split()) for c in cells] != self.header:
                    yield Row(row.line, cells + [""] * (width - len(cells)))


def _clean(cell: str) -> str:
    if "\r" in cell:
        cell = cell.replace("\r\n", "\n").replace("\r", "\n")
    return cell.strip() if cell.isascii() else unicodedata.normalize("NFC", cell).replace("\ufeff", "").strip()


def _read_header(rows: Iterable[Row | BadRow], name: str) -> tuple[Row, int]:
    """The header, and the most cells that a row may have."""
    sample = list(islice(rows, SAMPLE_ROWS))
    if not sample:
        raise BadInput(f"{name} is empty.")
    if isinstance(sample[0], BadRow):
        raise BadInput(f"{name} has no readable header: on line {sample[0].line}, {sample[0].reason}.")
    _refuse_other_formats(name, sample[0])
    header = find_header([row for row in sample if isinstance(row, Row)])
    if header is sample[-1]:
        raise BadInput(f"{name} has a header but no rows.")
    return header, habitual_width(header, [row for row in sample if isinstance(row, Row) and row.line > header.line])


def _refuse_other_formats(name: str, first: Row) -> None:
    opening = first.cells[0].lstrip().lower()
    if opening.startswith(("[{", "[[", '["')) or first.cells in (["{"], ["["], ["[]"]):
        raise BadInput(f"{name} {NO_RECORDS}")
    for kind, marks in {"HTML or XML": ("<!doctype", "<html", "<?xml"), "PDF": ("%pdf",)}.items():
        if opening.startswith(marks):
            raise BadInput(f"{name} holds {kind}, not a table in CSV, XLSX, XLS or ODS.")
