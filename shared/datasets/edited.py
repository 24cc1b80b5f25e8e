"""A file that a run wrote, and that its user has edited and handed back."""

from collections.abc import Iterator, Sequence

from shared.datasets.rows import BadRow
from shared.datasets.tables import Table
from shared.datasets.writers import unguard
from shared.errors import BadInput


def edited_rows(table: Table, fields: Sequence[str]) -> Iterator[tuple[str, dict[str, str]]]:
    """Where each row is, for a message, and its cells by field. A broken row makes the file unusable."""
    for row in table:
        where = f"{table.name}, line {row.line}"
        if isinstance(row, BadRow):
            raise BadInput(f"{where}: {row.reason}.")
        yield where, dict(zip(fields, map(unguard, row.cells), strict=True))
