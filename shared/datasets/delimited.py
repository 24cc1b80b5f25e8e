"""Delimited text. A broken row never swallows or shifts its neighbours."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from shared.datasets.decoding import encoding_of
from shared.datasets.rows import MAX_CELL_CHARACTERS, BadRow, Row, filled
from shared.errors import BadInput

SEPARATORS = ",;\t|"
SAMPLE_ROWS = 60
SEPARATOR_HINT = re.compile(r"sep=(.)\s*", re.IGNORECASE)


class Delimited:
    def __init__(self, path: Path, name: str) -> None:
        self.path = path
        self.name = name
        encoding = encoding_of(path.read_bytes())
        if encoding is None:
            raise BadInput(f"{name} is a binary file, not a table in CSV, XLSX, XLS or ODS.")
        self.encoding = encoding
        self.separator = self._find_separator()

    def __iter__(self) -> Iterator[Row | BadRow]:
        return parse(self._lines(), self.separator)

    def _lines(self) -> Iterator[str]:
        try:
            with self.path.open(encoding=self.encoding, newline="") as file:
                yield from file
        except UnicodeError:
            raise BadInput(f"{self.name} has bytes that are not {self.encoding} text; save it as UTF-8.") from None

    def _find_separator(self) -> str:
        first = next(self._lines(), "")
        if hint := SEPARATOR_HINT.fullmatch(first):
            return hint[1]
        fits = {separator: self._fit(separator) for separator in SEPARATORS}
        best = max(fits, key=fits.__getitem__)
        # With one column there is no separator, and commas belong to the text.
        return best if fits[best][0] else "\0"

    def _fit(self, separator: str) -> tuple[float, int]:
        """The share of sampled rows that the separator cuts to the same width, and that width."""
        sample = list(islice(parse(self._lines(), separator), SAMPLE_ROWS))
        rows = [row.cells for row in sample if isinstance(row, Row)]
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        if not widths:
            return 0, 0
        width, count = widths.most_common(1)[0]
        if len(rows[0]) == 1:
            # Either a title stands above the header, or this is one column of sentences.
            header = next(cells for cells in rows if len(cells) > 1)
            lines = [line for line in islice(self._lines(), SAMPLE_ROWS) if separator in line]
            as_in_prose = all(line.count(separator) == line.count(f"{separator} ") for line in lines)
            if as_in_prose or len(header) != width or count < len(sample) / 3:
                return 0, 0
        return count / len(sample), width


def parse(lines: Iterable[str], separator: str) -> Iterator[Row | BadRow]:
    """Rows of any width. Empty rows and a spreadsheet's `sep=` line are left out."""
    csv.field_size_limit(MAX_CELL_CHARACTERS)
    source = iter(lines)
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while (line := again.popleft() if again else next(source, None)) is not None:
            taken.append(line)
            yield line.replace("\0", "")

    number = 1
    while True:
        try:
            for cells in csv.reader(feed(), delimiter=separator, strict=True, skipinitialspace=True):
                if len(taken) > 1 and _swallows_rows(cells, taken, separator):
                    raise csv.Error("a later stray quotation mark closed this one")
                if any(map(str.strip, cells)) and not (number == 1 and SEPARATOR_HINT.fullmatch(taken[0])):
                    yield Row(number, cells)
                number += len(taken)
                taken.clear()
            return
        except csv.Error as error:
            # Only the first line is given up: an unclosed quote has run on into rows that are sound.
            yield _salvage(number, taken[0], separator, too_long="field limit" in str(error))
            again.extendleft(reversed(taken[1:]))
            number += 1
            taken.clear()


def _swallows_rows(cells: list[str], lines: list[str], separator: str) -> bool:
    """Whether each line of a record would be a row like it: as wide, and with a first cell of the same pattern."""
    rows = [line.split(separator) for line in lines if line.strip()]
    patterns = {re.sub(r"\d+", "0", row[0]) for row in rows}
    return (
        len(cells) > 1 and all(len(row) == len(cells) for row in rows) and len(patterns) == 1 and "0" in patterns.pop()
    )


def _salvage(number: int, line: str, separator: str, *, too_long: bool) -> Row | BadRow:
    if too_long and len(line) > MAX_CELL_CHARACTERS:
        return BadRow(number, f"a cell is longer than {MAX_CELL_CHARACTERS:,} characters")
    cells = line.rstrip("\r\n").split(separator)
    if all(cell.count('"') % 2 == 0 for cell in cells) and filled(cells):
        # Typed by hand: a cell merely opens with a quotation, or has a space after its closing quote.
        return Row(number, [re.sub(r'^\s*"([^"]*)"\s*$', r"\1", cell) for cell in cells])
    return BadRow(number, "a quotation mark is not closed")
