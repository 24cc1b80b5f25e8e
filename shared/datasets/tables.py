"""A file as a header and rows, whatever its format."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import dropwhile, islice
from pathlib import Path

from shared.datasets.delimited import SAMPLE_ROWS, Delimited
from shared.datasets.json_records import NO_RECORDS, OPENING_BYTES, JsonRecords, is_json
from shared.datasets.rows import MAX_COLUMNS, MAX_FILE_BYTES, BadRow, Row, filled
from shared.datasets.workbooks import SIGNATURES, Workbook
from shared.errors import BadInput

MOST_TITLE_ROWS = 10
FIELD_NAME = re.compile(r"(\w+ )?id|reference|name|country|comments?|feedback|text|answers?|responses?|timestamp", re.I)
HEADING = re.compile(rf"^({FIELD_NAME.pattern})$|\?$", re.I)
QUALTRICS_ROW = '{"ImportId"'


class Table:
    """Can be iterated again and again. Every Row is as wide as the header, with its cells trimmed."""

    def __init__(self, path: Path, name: str) -> None:
        self.name = name
        if path.stat().st_size > MAX_FILE_BYTES:
            raise BadInput(f"{name} is larger than 1 GiB; split it into several files.")
        with path.open("rb") as file:
            start = file.read(OPENING_BYTES)
        self._rows: Iterable[Row | BadRow]
        if is_json(start):
            self._rows = records = JsonRecords(path, name)
            header = Row(0, records.header)
        else:
            self._rows = Workbook(path, name) if start.startswith(SIGNATURES) else Delimited(path, name)
            header = _read_header(self._rows, name)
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
            elif row.cells[0].startswith(QUALTRICS_ROW):
                continue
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


def _read_header(rows: Iterable[Row | BadRow], name: str) -> Row:
    sample = list(islice(rows, SAMPLE_ROWS))
    if not sample:
        raise BadInput(f"{name} is empty.")
    if isinstance(sample[0], BadRow):
        raise BadInput(f"{name} has no readable header: on line {sample[0].line}, {sample[0].reason}.")
    _refuse_other_formats(name, sample[0])
    header = _find_header([row for row in sample if isinstance(row, Row)])
    if header is sample[-1]:
        raise BadInput(f"{name} has a header but no rows.")
    return header


def _refuse_other_formats(name: str, first: Row) -> None:
    opening = first.cells[0].lstrip().lower()
    if opening.startswith(("[{", "[[", '["')) or first.cells in (["{"], ["["], ["[]"]):
        raise BadInput(f"{name} {NO_RECORDS}")
    for kind, marks in {"HTML or XML": ("<!doctype", "<html", "<?xml"), "PDF": ("%pdf",)}.items():
        if opening.startswith(marks):
            raise BadInput(f"{name} holds {kind}, not a table in CSV, XLSX, XLS or ODS.")


def _find_header(rows: list[Row]) -> Row:
    width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    fullest = max(filled(row.cells) for row in rows if len(row.cells) == width)
    # Qualtrics writes codes, then the questions, then a row of its own.
    if len(rows) > 2 and rows[2].cells[0].startswith(QUALTRICS_ROW):
        return rows[1]
    head = rows[: MOST_TITLE_ROWS + 1]
    if fullest == 1:
        titled = (
            len(head) > 1 and not HEADING.search(head[0].cells[0]) and FIELD_NAME.fullmatch(head[1].cells[0].strip())
        )
        return head[1] if titled else head[0]
    # A row with one cell is a title, unless it is a data frame's header beside an index column with no name.
    head = list(dropwhile(lambda row: filled(row.cells) == 1 and (fullest > 2 or row.cells[0].strip()), head)) or head
    full = next((row for row in head if filled(row.cells) >= 0.8 * fullest), head[0])
    return full if all(_is_title(row.cells, full.cells) for row in head[: head.index(full)]) else head[0]


def _is_title(cells: list[str], full: list[str]) -> bool:
    """Whether a row with gaps is a title above the first full row, and not a header with unnamed columns."""
    if any(cell.strip().isdecimal() for cell in full):
        return False
    headings = [sum(bool(HEADING.search(cell.strip())) for cell in row) for row in (cells, full)]
    return headings[1] > headings[0] or (not headings[0] and filled(cells) <= filled(full) / 2)
