"""Reads a file's content as the dataset toolkit does."""

from shared.datasets.options import ReadOptions
from shared.datasets.rows import Row
from shared.datasets.tables import Table


def table_of(folder, content, name="t", **options):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return Table(folder / name, name, ReadOptions(**options))


def read(folder, content, name="t", **options):
    table = table_of(folder, content, name, **options)
    return [table.header, *(row.cells if isinstance(row, Row) else row for row in table)]
