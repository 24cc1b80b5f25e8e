"""Delimited text. A broken row never swallows or shifts its neighbours."""

import csv
import re
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from shared.datasets.decoding import encoding_of, read_lines
from shared.datasets.rows import MAX_CELL_CHARACTERS, BadRow, Row, filled, is_blank
from shared.errors import BadInput

SEPARATORS = ",;\t|"
NO_SEPARATOR = "\0"
SAMPLE_ROWS = 60
# Lines that each hold one sound row are parsed in one call.
BATCH_LINES = 128
SEPARATOR_HINT = re.compile(r"sep=(.)\s*", re.IGNORECASE)
QUOTED = re.compile('"[^"]*"')
# Neither a decimal comma nor one of prose.
BARE_COMMA = re.compile(r"(?<!\d),(?! )|,(?![ \d])")


class Delimited:
    def __init__(self, path: Path, name: str) -> None:
        encoding = encoding_of(path.read_bytes())
        if encoding is None:
            raise BadInput(f"{name} is a binary file, not a table in CSV, XLSX, XLS or ODS.")
        self._lines = partial(read_lines, path, name, encoding)
        self.separator, *tied = find_separators(self._lines, Path(name).suffix.lower())
        self.notes = [f"{self.separator!r} was taken as the separator, but {mark!r} fits as well." for mark in tied]
        if not encoding.lower().startswith(("ascii", "utf")):
            self.notes.append(f"It was read as {encoding}. If accents look wrong, save it as UTF-8.")

    def __iter__(self) -> Iterator[Row | BadRow]:
        dialect = Dialect(self.separator)
        dialect.is_stray = self._is_stray
        return parse(self._lines(), dialect)

    def _is_stray(self, _: int, lines: list[str]) -> bool:
        """Whether three or more lines start with ids of one pattern, or start alike and end at a mark for inches."""
        starts = (line.split(self.separator)[0] for line in lines if line.strip())
        shapes = [re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", start)) for start in starts]
        return len(shapes) > 2 and len(set(shapes)) == 1 and ("0" in shapes[0] or bool(re.search(r'\d"', lines[-1])))


def find_separators(lines: Callable[[], Iterator[str]], suffix: str) -> list[str]:
    """Those that fit best, the likeliest first."""
    if hint := SEPARATOR_HINT.fullmatch(next(lines(), "")):
        return [hint[1]]
    fits = {separator: _fit(lines, separator) for separator in candidates(lines, suffix)}
    best = max(share for share, _ in fits.values())
    tied = [separator for separator, (share, _) in fits.items() if share == best]
    # With one column there is no separator, and commas belong to the text.
    return sorted(tied, key=lambda mark: (-fits[mark][1], mark != "\t")) if best else [NO_SEPARATOR]


def candidates(lines: Callable[[], Iterator[str]], suffix: str) -> str:
    """The separators that neither the file's name nor the look of its commas rules out."""
    if suffix == ".tsv" and _fit(lines, "\t")[0]:
        return "\t"
    cut = [bare for line in islice(lines(), SAMPLE_ROWS) if "," in (bare := QUOTED.sub('"', line))]
    others = SEPARATORS.replace(",", "")
    textual = cut and not any(map(BARE_COMMA.search, cut))
    return others if textual and any(mark in cut[0] and _fit(lines, mark)[0] > 0.5 for mark in others) else SEPARATORS


def _fit(lines: Callable[[], Iterator[str]], separator: str) -> tuple[float, int]:
    """The share of sampled rows that the separator cuts to the same width, and that width."""
    sample = list(islice(parse(lines(), Dialect(separator)), SAMPLE_ROWS))
    rows = [row.cells for row in sample if isinstance(row, Row)]
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    if not widths:
        return 0, 0
    width, count = widths.most_common(1)[0]
    if len(rows[0]) == 1:
        # Either a title stands above the header, or this is one column of sentences.
        header = next(cells for cells in rows if len(cells) > 1)
        cut = [line for line in islice(lines(), SAMPLE_ROWS) if separator in line]
        as_in_prose = all(line.count(separator) == line.count(f"{separator} ") for line in cut)
        if as_in_prose or len(header) != width or count < len(sample) / 3:
            return 0, 0
    return count / len(sample), width


class Dialect:
    """Quotes as spreadsheets write them. `width` is the table's, once it is known."""

    width: int | None = None
    # Judges a valid record of which each line could be a row, given its line number and lines.
    is_stray: Callable[[int, list[str]], bool] | None = None

    def __init__(self, separator: str, *, padded: bool = True) -> None:
        self.separator, self.padded = separator, padded

    def read(self, lines: Iterable[str]) -> Iterator[list[str]]:
        """Raises csv.Error at a quotation mark that is out of place."""
        return csv.reader(lines, delimiter=self.separator, strict=True, skipinitialspace=self.padded)

    def salvage(self, line: str) -> list[str] | None:
        """The cells of a line typed by hand: one merely opens with a quotation, or has a space after its quote."""
        cells = line.rstrip("\r\n").split(self.separator)
        if all(cell.count('"') % 2 == 0 for cell in cells) and filled(cells):
            return [re.sub(r'^\s*"([^"]*)"\s*$', r"\1", cell) for cell in cells]
        return None


def parse(lines: Iterable[str], dialect: Dialect, number: int = 1) -> Iterator[Row | BadRow]:
    """Rows of any width, from line `number` on. Empty rows and a spreadsheet's `sep=` line are left out."""
    csv.field_size_limit(MAX_CELL_CHARACTERS)
    source = iter(lines)
    while batch := list(islice(source, BATCH_LINES)):
        number = yield from parse_batch(batch, source, dialect, number)


def parse_batch(
    batch: list[str], source: Iterator[str], dialect: Dialect, number: int
) -> Generator[Row | BadRow, None, int]:
    """The rows that start in `batch`. Returns the number of the next line."""
    if number == 1 and SEPARATOR_HINT.fullmatch(batch[0]):
        batch[0] = "\n"
    try:
        rows = [] if "\0" in "".join(batch) else list(dialect.read(batch))
    except csv.Error:
        rows = []
    if len(rows) == len(batch):
        yield from [Row(at, row) for at, row in enumerate(rows, number) if row and (row[0].strip() or filled(row))]
        number += len(batch)
    else:
        number = yield from _parse_with_care(deque(batch), source, dialect, number)
    return number


def _parse_with_care(
    again: deque[str], source: Iterator[str], dialect: Dialect, number: int
) -> Generator[Row | BadRow, None, int]:
    """The rows that start in `again`, which may run on into `source`. Returns the number of the next line."""
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while (line := again.popleft() if again else next(source, None) if taken else None) is not None:
            taken.append(line)
            yield line.replace("\0", "")

    while again:
        try:
            for cells in dialect.read(feed()):
                if len(taken) > 1 and _swallows_rows(number, cells, taken, dialect):
                    raise csv.Error("a later stray quotation mark closed this one")
                if not is_blank(cells):
                    yield Row(number, cells)
                number += len(taken)
                taken.clear()
        except csv.Error as error:
            # Only the first line is given up: an unclosed quote has run on into rows that are sound.
            if "field limit" in str(error) and len(taken[0]) > MAX_CELL_CHARACTERS:
                yield BadRow(number, f"a cell is longer than {MAX_CELL_CHARACTERS:,} characters")
            elif salvaged := dialect.salvage(taken[0]):
                yield Row(number, salvaged)
            else:
                yield BadRow(number, "a quotation mark is not closed")
            again.extendleft(reversed(taken[1:]))
            number += 1
            taken.clear()
    return number


def _swallows_rows(number: int, cells: list[str], lines: list[str], dialect: Dialect) -> bool:
    """Whether a record of several lines is really rows between two stray quotation marks."""
    first, *later = rows = [line.split(dialect.separator) for line in lines if line.strip()] or [[]]
    if dialect.width and len(cells) != dialect.width:
        return any(len(row) >= dialect.width for row in later)
    if not (dialect.is_stray and later and all(len(row) == len(cells) > 1 for row in rows)):
        return False
    prose = not first[1].startswith(" ") and all(row[1].startswith(" ") for row in later)
    return not prose and dialect.is_stray(number, lines)
