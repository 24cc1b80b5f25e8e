"""A file as a header and rows, whatever its format."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from shared.datasets.delimited import SAMPLE_ROWS, Delimited
from shared.datasets.rows import MAX_COLUMNS, MAX_FILE_BYTES, BadRow, Row, filled
from shared.datasets.workbooks import SIGNATURES, Workbook
from shared.errors import BadInput

MOST_TITLE_ROWS = 10


class Table:
    """Can be iterated again and again. Every Row is as wide as the header, with its cells trimmed."""

    def __init__(self, path: Path, name: str) -> None:
        self.name = name
        if path.stat().st_size > MAX_FILE_BYTES:
            raise BadInput(f"{name} is larger than 1 GiB; split it into several files.")
        with path.open("rb") as file:
            start = file.read(4)
        self._rows: Iterable[Row | BadRow] = Workbook(path, name) if start in SIGNATURES else Delimited(path, name)
        sample = list(islice(self._rows, SAMPLE_ROWS))
        if not sample:
            raise BadInput(f"{name} is empty.")
        if isinstance(sample[0], BadRow):
            raise BadInput(f"{name} has no readable header: on line {sample[0].line}, {sample[0].reason}.")
        _refuse_other_formats(name, sample[0])
        header = _find_header([row for row in sample if isinstance(row, Row)])
        if header is sample[-1]:
            raise BadInput(f"{name} has a header but no rows.")
        if len(header.cells) > MAX_COLUMNS:
            raise BadInput(f"{name} has more than {MAX_COLUMNS:,} columns.")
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
            elif len(row.cells) < named or (len(row.cells) > width and filled(row.cells[width:])):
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


def _refuse_other_formats(name: str, first: Row) -> None:
    opening = first.cells[0].lstrip().lower()
    for kind, marks in {"HTML or XML": ("<!doctype", "<html", "<?xml"), "JSON": ('{"', "[{"), "PDF": ("%pdf",)}.items():
        if opening.startswith(marks) or (kind == "JSON" and first.cells in (["{"], ["["])):
            raise BadInput(f"{name} holds {kind}, not a table in CSV, XLSX, XLS or ODS.")


def _find_header(rows: list[Row]) -> Row:
    """The first row that is not a title, which is a row far emptier than the rows below it."""
    width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    fullest = max(filled(row.cells) for row in rows if len(row.cells) == width)
    for row in rows[: MOST_TITLE_ROWS + 1]:
        # A data frame's index column has no name, and leaves its header one cell short of full.
        if filled(row.cells) > fullest / 2 or (not row.cells[0].strip() and filled(row.cells) == fullest - 1):
            return row
    return rows[0]
