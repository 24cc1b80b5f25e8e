"""Tables as files, in which text never becomes a formula."""

import csv
from collections.abc import Iterable, Sequence
from importlib import import_module
from pathlib import Path

from shared.errors import BadInput

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
# Each is imported when it is used, since a Lambda bundle has only its own libraries.
WRITERS = {
    "csv": "separated",
    "tsv": "separated",
    "json": "objects",
    "jsonl": "objects",
    "yaml": "objects",
    "xml": "elements",
    "xlsx": "sheets",
    "parquet": "columns",
}


def write_table(
    path: Path,
    format: str,
    header: Sequence[str],
    rows: Iterable[Sequence[str | None]],
    types: Sequence[str] | None = None,
) -> None:
    """`types` are Table Schema's. A cell that is not in its type's canonical spelling, such as 007, stays text."""
    if format not in WRITERS:
        raise BadInput(f"{format} is not a format that can be written. Choose from {', '.join(WRITERS)}.")
    write = getattr(import_module(f"shared.datasets.writing.{WRITERS[format]}"), f"write_{format}")
    write(path, header, rows, types or ["string"] * len(header))


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        writer.writerows([_guard(cell) for cell in row] for row in rows)


def read_written(path: Path) -> list[dict[str, str]]:
    """The rows that `write_csv` was given."""
    csv.field_size_limit(2**31 - 1)
    with path.open(encoding="utf-8", newline="") as file:
        return [{name: unguard(cell) for name, cell in row.items()} for row in csv.DictReader(file)]


def _guard(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip("' ").startswith(FORMULA_STARTS) else cell


def unguard(cell: str) -> str:
    """The text that `write_csv` was given for a cell."""
    return cell.removeprefix("'") if cell.lstrip("' ").startswith(FORMULA_STARTS) else cell
