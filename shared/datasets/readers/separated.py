"""Delimited text, in the dialect that the options give or that its first lines show."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import dropwhile, islice

from shared.datasets.chunks import Chunk
from shared.datasets.delimited import (
    NO_SEPARATOR,
    QUOTED,
    SAMPLE_ROWS,
    SEPARATOR_HINT,
    Dialect,
    candidates,
    find_separators,
    parse,
)
from shared.datasets.readers.cutting import cut_chunks
from shared.datasets.readers.dialects import LoadData
from shared.datasets.readers.grids import VALUE, Body, read_grid
from shared.datasets.readers.source import File, Source
from shared.datasets.rows import BadRow, Row
from shared.datasets.writing.separated import unguard

SAMPLE_LINES = 2000
MOST_NOTES = 20


def read_separated(file: File) -> Source:
    dialect = _dialect(file, list(islice(_lines(file), SAMPLE_LINES)))
    if file.options.quote is None:
        dialect.is_stray = partial(_note_merged, file)
    guarded = not file.options.keep_apostrophes and _has_guards(file)

    def rows() -> Iterator[Row | BadRow]:
        parsed = parse(_lines(file), dialect, file.first_line)
        return map(_unguarded, parsed) if guarded else parsed

    def chunks(header: list[str], last: int, body: Body) -> Iterator[Chunk]:
        return cut_chunks(_lines(file), dialect, file.first_line, header, last, body)

    source = read_grid(file, rows, chunks if dialect.usual and not guarded else None)
    dialect.width = len(source.header)
    return source


def _note_merged(file: File, number: int, lines: list[str]) -> bool:
    """Valid CSV is read as it is, so the doubt is only reported."""
    if len(file.notes) < MOST_NOTES:
        file.notes.append(
            f"Lines {number} to {number + len(lines) - 1} were read as one row, though each is as wide as the table; "
            "if their quotation marks are stray, pass --quote ''."
        )
    return False


def _has_guards(file: File) -> bool:
    """One quick pass spares most files a look at every cell."""
    return any(re.search(r"'(?:[-+=@\t\r' ]|\Z)", block) for block in file.blocks())


def _unguarded(row: Row | BadRow) -> Row | BadRow:
    return Row(row.line, list(map(unguard, row.cells))) if isinstance(row, Row) and "'" in "".join(row.cells) else row


def _lines(file: File) -> Iterator[str]:
    end = file.options.line_end
    return islice(_ended_by(end, file.blocks()), file.options.skip, None) if end else file.lines()


def _ended_by(end: str, blocks: Iterator[str]) -> Iterator[str]:
    rest = ""
    for block in blocks:
        *whole, rest = (rest + block).split(end)
        yield from (line + end for line in whole)
    if rest.strip():
        yield rest


def _dialect(file: File, sample: list[str]) -> LoadData:
    options, text = file.options, "".join(sample)
    start, end = options.line_start or "", options.line_end or ""
    bare = [line[line.find(start) + len(start) :].removesuffix(end) for line in sample if start in line]
    separator = options.separator or ("\t" if options.format == "tsv" else _separator(file, bare))
    padded = options.separator is None if separator == " " else _is_padded(bare, separator)
    quote = _quote(file, bare, separator) if options.quote is None else options.quote
    make = partial(LoadData, separator, quote, start=start, end=end, padded=padded, guessed=options.escape is None)
    if options.escape is not None:
        return make(escape=options.escape)
    if quote == "'" and '""' in text and '"' not in text.replace('""', ""):
        escape = '"'
    elif f"\\{quote}" in text and _faults(sample, make(escape="\\")) < _faults(sample, make()):
        escape = "\\"
    else:
        return make()
    file.notes.append(f"{escape} was taken to escape quotation marks; --escape sets another character, or none.")
    return make(escape=escape)


def _is_padded(lines: list[str], separator: str) -> bool:
    """Whether the file was typed as "a, b, c" from its first lines on. Otherwise a space belongs to its cell."""
    cut = [QUOTED.sub('"', line) for line in lines[:SAMPLE_ROWS] if separator in line][:2]
    tight = re.compile(f'{re.escape(separator)}[^ "]')
    return bool(cut) and f"{separator} " in cut[0] and not any(map(tight.search, cut))


def _quote(file: File, lines: list[str], separator: str) -> str:
    cells = [cell.strip() for line in lines[:SAMPLE_ROWS] for cell in line.split(separator)]
    # An apostrophe that guards a formula opens a cell but closes none.
    enclosed = min(sum(cell.startswith("'") for cell in cells), sum(cell.endswith("'") for cell in cells))
    header = any(re.fullmatch(r"'\w.*'", cell) for cell in "".join(lines[:1]).strip().split(separator))
    if (header or enclosed >= max(3, len(lines[:SAMPLE_ROWS]) - 1)) and not any(cell[:1] == '"' for cell in cells):
        file.notes.append("Cells were taken to be enclosed in '; --quote sets another mark.")
        return "'"
    return '"'


def _separator(file: File, lines: list[str]) -> str:
    separator, *tied = find_separators(lambda: iter(lines), file.suffix)
    if not (_cuts_evenly(lines, separator) or SEPARATOR_HINT.fullmatch("".join(lines[:1]))):
        others = candidates(lambda: iter(lines), file.suffix)
        separator = next((other for other in others if _cuts_evenly(lines, other)), separator)
    if tied and separator not in tied:
        file.notes.append(f"{separator!r} was taken as the separator, but {tied[0]!r} fits as well; see --separator.")
    first = next((line for line in lines if line.strip()), "")
    # Spaces separate cells only if quotes or columns of numbers say so: otherwise these are sentences.
    quoted = separator not in first and re.search(r'[^"]" "[^"]', first)
    words = [line.split() for line in lines[:SAMPLE_ROWS] if line.strip()]
    aligned = len(words) > 2 and len({len(row) for row in words}) == 1 and len(words[0]) > 2 and '"' not in first
    if quoted or (separator == NO_SEPARATOR and aligned and all(any(map(VALUE.fullmatch, row)) for row in words[1:])):
        file.notes.append("Spaces were taken to separate the cells; --separator sets another mark.")
        return " "
    if separator == NO_SEPARATOR:
        file.notes.append("No separator was found, so there is one column; see --separator, --skip and --picture.")
    return separator


def _cuts_evenly(lines: list[str], separator: str) -> bool:
    """Whether, below any titles, most of the first rows are a table without a fault and not sentences with commas."""
    sample = list(islice(parse(lines, Dialect(separator, padded=False)), SAMPLE_ROWS))
    rows = [row.cells if isinstance(row, Row) else [] for row in sample]
    table = list(dropwhile(lambda cells: len(cells) != len(rows[-1]), rows))
    even = len(table) > max(2, len(rows) / 2) and all(len(cells) == len(table[0]) > 1 for cells in table)
    return even and (len(table) == len(rows) or not table[0][1].startswith(" "))


def _faults(sample: list[str], dialect: LoadData) -> int:
    """How many lines have a quotation mark out of place."""
    return sum(isinstance(row, BadRow) for row in parse(sample, dialect))
