"""Files in which every line follows a picture or a scanf pattern."""

import re
from collections.abc import Callable, Iterator
from itertools import islice

from shared.datasets.decoding import read_lines
from shared.datasets.pictures.language import parse_picture
from shared.datasets.pictures.lines import NINES, Cutter, Misfit
from shared.datasets.pictures.scanning import Scanner
from shared.datasets.readers.source import File, Source, numbered
from shared.datasets.rows import BadRow, Row
from shared.errors import BadInput

SAMPLE_LINES = 500
NO_VALUE = re.compile(r"(?<!\S)(n/?a|n\.a\.|nan|null|none|\?)(?!\S)", re.I)
BOM = "\xef\xbb\xbf"


def read_picture(file: File) -> Source:
    fields = parse_picture(file.options.picture or "", file.options.typedefs)
    own = next((field.encoding for field in fields if field.encoding), None)
    bytewise = not file.options.encoding and (own or any(field.token.startswith("c") for field in fields))
    encoding = (own or "utf-8") if bytewise else file.encoding.removesuffix("-sig")
    recoded = "\n".encode(encoding) != b"\n"

    def lines() -> Iterator[str]:
        if recoded:
            return (line.encode().decode("latin-1") for line in file.lines())
        every = (line.removeprefix(BOM) for line in read_lines(file.path, file.name, "latin-1"))
        return islice(every, file.options.skip, None)

    cutter = Cutter(fields, "utf-8" if recoded else encoding, file.options.missing)
    types = [field.kind for field in fields if field.read]
    source = _read(file, "picture", lines, cutter.cut, types, cutter.width)
    if file.options.missing is None and set(types) & {"integer", "number"} and any(map(NINES.search, lines())):
        file.notes.append(
            "A number field full of nines, such as -99999, counts as missing; --missing replaces that rule."
        )
    return source


def read_scanf(file: File) -> Source:
    scanner = Scanner(file.options.scanf or "")
    return _read(file, "pattern", file.lines, scanner.cut, scanner.types, 0)


def _read(
    file: File,
    what: str,
    lines: Callable[[], Iterator[str]],
    cut: Callable[[str], list[str]],
    types: list[str],
    width: int,
) -> Source:
    if (names := file.options.names) and len(names) != len(types):
        raise BadInput(f"The {what} has {len(types)} fields, but {len(names)} names were given.")
    start = file.first_line + (file.options.header_rows or 0)

    def rows() -> Iterator[Row | BadRow]:
        for number, line in enumerate(lines(), file.first_line):
            if number >= start and line.strip(" \t\r\n"):
                try:
                    yield Row(number, cut(line.rstrip("\r\n")))
                except Misfit as misfit:
                    yield BadRow(number, str(misfit))

    if file.options.skip is None and file.options.header_rows is None:
        start = _first_data_line(list(islice(lines(), SAMPLE_LINES)), list(islice(rows(), SAMPLE_LINES)), types, width)
        if start > 1:
            file.notes.append(f"The first {start - 1} line(s) were taken for a heading; --skip sets another number.")
    sample = list(islice(rows(), SAMPLE_LINES))
    bad = [row for row in sample if isinstance(row, BadRow)]
    if len(bad) > len(sample) / 2:
        typical = bad[len(bad) // 2]
        raise BadInput(f"The {what} does not fit most of {file.name}. On line {typical.line}, {typical.reason}.")
    if not sample:
        raise BadInput(f"{file.name} has no lines to read.")
    return Source(numbered(len(types)), rows, types)


def _first_data_line(lines: list[str], rows: list[Row | BadRow], types: list[str], width: int) -> int:
    """Short lines of prose fit any picture that starts with text, so only a number or a full line proves data.

    Above the first such line, a heading ends at the last line that is empty, or does not fit and is no damaged row.
    A damaged row has digits as the data has, or a word such as n/a, or is one of several as long as the data.
    """
    for first in rows:
        if isinstance(first, Row) and first.line <= len(lines):
            typed = any(cell and kind != "string" for cell, kind in zip(first.cells, types, strict=True))
            if typed or len(lines[first.line - 1].rstrip("\r\n")) >= width > 0:
                break
    else:
        return 1
    fitting = {row.line for row in rows if isinstance(row, Row)}
    data, above = lines[first.line - 1].rstrip(), dict(enumerate(map(str.rstrip, lines[: first.line - 1]), 1))
    empty = max((at for at, line in above.items() if not line), default=0)
    wordy = [at for at in above if at > empty and at not in fitting and _digits(above[at]) < _digits(data) / 2]
    alike = [at for at in wordy if len(above[at]) == len(data) and any(map(str.isalnum, above[at]))]
    damaged = [at for at in wordy if NO_VALUE.search(above[at]) or (len(alike) > 1 and at in alike)]
    return 1 + max((at for at in wordy if not damaged or at < damaged[0]), default=empty)


def _digits(line: str) -> int:
    return sum(map(str.isdigit, line))
