"""What every table reader yields."""

from typing import Literal, NamedTuple

DateOrder = Literal["dmy", "mdy"]

MAX_FILE_BYTES = 2**30
MAX_CELL_CHARACTERS = 1_000_000
MAX_COLUMNS = 5000
MAX_NESTING = 100


class _Null(str):
    __slots__ = ()


# A cell that the file marks as missing. It equals "", and `is` tells it from an empty text.
NULL: str = _Null()


class Row(NamedTuple):
    """`line` is where the row starts, counted from 1."""

    line: int
    cells: list[str]


class BadRow(NamedTuple):
    line: int
    reason: str


def filled(cells: list[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def is_blank(cells: list[str]) -> bool:
    return not any(map(str.strip, cells))
