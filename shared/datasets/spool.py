"""Rows that were parsed once, to be read many times without being held in memory."""

import marshal
import os
from collections.abc import Iterable, Iterator
from itertools import pairwise
from tempfile import TemporaryFile
from weakref import finalize

from shared.datasets.rows import BadRow, Row
from shared.sequences import batched

ROWS_A_BLOCK = 500


class Spool:
    """The file has no name, so no process can leave it behind. Several readers can be under way at once."""

    def __init__(self, rows: Iterable[Row | BadRow]) -> None:
        self._file = file = TemporaryFile()  # noqa: SIM115
        finalize(self, file.close)
        self._ends = [0]
        for block in batched(map(tuple, rows), ROWS_A_BLOCK):
            self._ends.append(self._ends[-1] + file.write(marshal.dumps(block)))
        file.flush()

    def __iter__(self) -> Iterator[Row | BadRow]:
        for start, end in pairwise(self._ends):
            for line, content in marshal.loads(os.pread(self._file.fileno(), end - start, start)):
                yield BadRow(line, content) if isinstance(content, str) else Row(line, content)
