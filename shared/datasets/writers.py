"""CSV for spreadsheet users, in which text never becomes a formula."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        writer.writerows([_guard(cell) for cell in row] for row in rows)


def _guard(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip("' ").startswith(FORMULA_STARTS) else cell


def unguard(cell: str) -> str:
    """The text that `write_csv` was given for a cell."""
    return cell.removeprefix("'") if cell.lstrip("' ").startswith(FORMULA_STARTS) else cell
