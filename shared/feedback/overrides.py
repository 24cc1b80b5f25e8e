"""columns.csv: each column's role, as a run writes it and as the user hands it back with `--columns`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from shared.datasets.edited import edited_rows
from shared.datasets.tables import Table
from shared.datasets.writers import write_csv
from shared.errors import BadInput
from shared.feedback.model import Column, Metadata, QuestionType, Role, fold

ROLES: dict[str, Role] = {fold(role): role for role in (*QuestionType, *Metadata)}


def column_keys(headers: Iterable[str]) -> list[str]:
    seen: Counter[str] = Counter()
    keys = []
    for header in map(fold, headers):
        seen[header] += 1
        keys.append(f"{seen[header]}:{header}")
    return keys


def write_columns(path: Path, columns: Sequence[Column]) -> None:
    numbers = {column.key: number for number, column in enumerate(columns, 1)}
    rows = ((numbers[row.key], row.header, row.role.value, numbers.get(row.parent or "", "")) for row in columns)
    write_csv(path, ["column", "header", "role", "parent"], rows)


def read_overrides(table: Table, inferred: Sequence[Column]) -> list[Column]:
    """A row names its column by number, by header or by both. Columns that it leaves out stay as inferred."""
    fields = [fold(name) for name in table.header]
    if "role" not in fields or not {"column", "header"} & set(fields):
        raise BadInput(f"{table.name} needs a `role` column, and a `column` or a `header` column.")
    chosen = []
    for where, cells in edited_rows(table, fields):
        role = ROLES.get(fold(cells["role"]).replace(" ", "_").replace("-", "_"))
        if role is None:
            raise BadInput(f"{where}: {cells['role']!r} is not one of {', '.join(ROLES.values())}.")
        column = _find(inferred, cells.get("column", ""), cells.get("header", ""), where)
        parent = column.parent
        if "parent" in cells:
            parent = _find(inferred, cells["parent"], "", where).key if cells["parent"] else None
        chosen.append(column.model_copy(update={"role": role, "parent": parent, "chosen": True}))
    return chosen


def _find(columns: Sequence[Column], number: str, header: str, where: str) -> Column:
    if not number.isdecimal():
        number, header = "", header or number
    matches = [column for column in columns if fold(column.header) == fold(header)] if header else list(columns)
    if number and (len(matches) > 1 or not header):
        matches = [column for column in columns[int(number) - 1 : int(number)] if column in matches]
    if len(matches) != 1:
        problem = "several columns have that header, so give its number" if matches else "the data has no such column"
        raise BadInput(f"{where}: {problem} ({header or number}).")
    return matches[0]
