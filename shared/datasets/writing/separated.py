"""CSV and TSV. An apostrophe goes before text that a spreadsheet would run, and reading takes it off again."""

import csv
import io
import re
from collections.abc import Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path

from shared.datasets.delimited import SEPARATORS
from shared.datasets.writing.cells import Rows

# Signed numbers and lone dashes are harmless. Apostrophes count, so that text which has one keeps it when read back.
FORMULA = re.compile(r"[' ]*+(?:[=@\t\r]|[-+](?!(?:[0-9.,]*[0-9](?:[eE][-+]?[0-9]+)?%?)?\Z))")
# The same, for one search through many cells that are joined by NUL.
SUSPECT = re.compile("\0" + FORMULA.pattern.replace(r"\Z", "\0"))
BATCH_ROWS = 256


def guard(cell: str | None) -> str | None:
    return f"'{cell}" if cell and FORMULA.match(cell) else cell


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def _write(separator: str, path: Path, header: Sequence[str], rows: Rows, _: Sequence[str]) -> None:
    # A single column is quoted throughout, and so is a header with other separators, or those would pass for ours.
    single, mixed = len(header) == 1, any(mark in "".join(header) for mark in SEPARATORS if mark != separator)
    lines = iter(rows)
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(_spell([header], separator, quoted=single or mixed))
        while batch := list(islice(lines, BATCH_ROWS)):
            file.write(_spell(batch, separator, quoted=single))


def _spell(rows: Sequence[Sequence[str | None]], separator: str, *, quoted: bool) -> str:
    if SUSPECT.search("\0" + "\0".join(filter(None, chain.from_iterable(rows))) + "\0"):
        rows = [list(map(guard, row)) for row in rows]
    dialect = "unix" if quoted else "excel"
    csv.writer(text := io.StringIO(), dialect, delimiter=separator, lineterminator="\r\n").writerows(rows)
    return text.getvalue()


write_csv = partial(_write, ",")
write_tsv = partial(_write, "\t")
