"""A file as a header and rows, whatever its format."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from shared.datasets.chunks import Chunk, as_chunks
from shared.datasets.exports import Sheet, check_width, only_grid, open_grids
from shared.datasets.options import ReadOptions
from shared.datasets.readers.formats import open_records, open_source
from shared.datasets.readers.source import Source
from shared.datasets.rows import BadRow, Row, check_size
from shared.errors import BadInput


class Table:
    """Can be iterated again and again. Every Row is as wide as the header.

    With `options`, even empty ones, any format is read and cells stay as they are. Without, the file is taken for an
    export of responses: fewer formats are accepted, and cells are trimmed and normalised.

    `types` has each column's Table Schema type where the format declares one, and `notes` says what was guessed.
    """

    def __init__(self, path: Path, name: str, options: ReadOptions | None = None) -> None:
        self.name = name
        check_size(path, name)
        source: Sheet | Source
        if options is None:
            source = Sheet(only_grid(open_grids(path, name), name), name)
        else:
            source = open_source(path, name, options)
            check_width(source.header, name)
        self._source = source
        self.header, self.header_line = source.header, source.header_line
        self.types, self.notes = source.types, source.notes

    def __iter__(self) -> Iterator[Row | BadRow]:
        return iter(self._source)

    def chunks(self) -> Iterator[Chunk]:
        """The same rows, some thousands at a time and by column."""
        return self._source.chunks() if self._source.chunks else as_chunks(self, len(self.header))


def nested_records(path: Path, name: str, options: ReadOptions | None = None) -> Iterator[dict[str, Any]]:
    """The objects of JSON, JSON Lines, YAML or XML. A number is a `json_records.Number`: text, as it was spelled."""
    for line, value in open_records(path, name, options or ReadOptions()):
        if not isinstance(value, dict):
            raise BadInput(f"{name}, line {line}: it is not a whole object.")
        yield value
