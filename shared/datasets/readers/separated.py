"""Delimited text, in the dialect that the options give or that its first lines show."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import islice

from shared.datasets.delimited import NO_SEPARATOR, SAMPLE_ROWS, find_separator, parse
from shared.datasets.readers.dialects import LoadData
from shared.datasets.readers.grids import VALUE, read_grid
from shared.datasets.readers.source import File, Source
from shared.datasets.rows import BadRow, Row
from shared.datasets.writing.separated import unguard

SAMPLE_LINES = 2000


def read_separated(file: File) -> Source:
    dialect = _dialect(file, list(islice(_lines(file), SAMPLE_LINES)))
    guarded = not file.options.keep_apostrophes and _has_guards(file)

    def rows() -> Iterator[Row | BadRow]:
        parsed = parse(_lines(file), dialect, file.first_line)
        return map(_unguarded, parsed) if guarded else parsed

    source = read_grid(file, rows)
    dialect.width = len(source.header)
    return source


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
    cut = [line for line in bare[:SAMPLE_ROWS] if separator in line]
    # Typed as "a, b, c": the header shows it, where a cell might merely begin with a space.
    padded = separator == " " or any(line.count(separator) == line.count(f"{separator} ") for line in cut[:1])
    padded = (
        padded
        and not (options.separator and separator == " ")
        and all(f"{separator} " in line or separator == " " for line in cut[1:2])
    )
    quote, escape = options.quote, options.escape
    if quote is None:
        between = re.escape(separator)
        enclosed = {
            mark: len(re.findall(rf"(?m)(?:^|{between}) ?{mark}[^-+=@'\n][^\n]*?{mark}(?={between}|\r?$)", text))
            for mark in "\"'"
        }
        quote = "'" if enclosed["'"] >= max(2, len(bare) / 2) and not enclosed['"'] else '"'
        if quote == "'":
            file.notes.append("Cells were taken to be enclosed in '; --quote sets another mark.")
    make = partial(LoadData, separator, quote, start=start, end=end, padded=padded)
    if escape is None:
        escape = '"' if quote == "'" and '"' not in text.replace('""', "") and '""' in text else ""
        if f"\\{quote}" in text and _faults(sample, make(escape="\\")) < _faults(sample, make()):
            escape = "\\"
        if escape:
            file.notes.append(f"{escape} was taken as the escape character; --escape sets another, or none.")
    return make(escape=escape)


def _separator(file: File, lines: list[str]) -> str:
    first = next((line for line in lines if line.strip()), "")
    separator = find_separator(lambda: iter(lines))
    if separator != NO_SEPARATOR and (separator in first or '" "' not in first):
        return separator
    # Spaces separate cells only if quotes or columns of numbers say so: otherwise these are sentences.
    words = [line.split() for line in lines[:SAMPLE_ROWS] if line.strip()]
    aligned = len(words) > 2 and len({len(row) for row in words}) == 1 and len(words[0]) > 2
    if re.search(r'[^"]" "[^"]', first) or (
        aligned and '"' not in first and all(any(map(VALUE.fullmatch, row)) for row in words[1:])
    ):
        file.notes.append("Spaces were taken to separate the cells; --separator sets another mark.")
        return " "
    file.notes.append("No separator was found, so there is one column; see --separator, --skip and --picture.")
    return NO_SEPARATOR


def _faults(sample: list[str], dialect: LoadData) -> int:
    """How many lines have a quotation mark out of place."""
    return sum(isinstance(row, BadRow) for row in parse(sample, dialect))
