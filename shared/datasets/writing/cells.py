"""What the writers share: names that can be keys, and the spellings that count as typed."""

import re
from collections.abc import Callable, Iterable, Sequence

from shared.datasets.rows import NULL

Rows = Iterable[Sequence[str | None]]

INTEGER = "-?(?:0|[1-9][0-9]*)"
DATE = "[0-9]{4}-[0-9]{2}-[0-9]{2}"
SPELLINGS = {
    "integer": re.compile(INTEGER),
    "year": re.compile(INTEGER),
    "number": re.compile(rf"{INTEGER}(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?"),
    "boolean": re.compile("true|false"),
}


def is_missing(cell: str | None, kind: str) -> bool:
    """Only text can be empty and yet be there."""
    return not cell and (cell is None or cell is NULL or kind != "string")


def is_literal(cell: str, kind: str) -> bool:
    """Whether the cell is a number or a truth value that JSON spells the same way."""
    return kind in SPELLINGS and bool(SPELLINGS[kind].fullmatch(cell))


def unique_names(header: Sequence[str], fold: Callable[[str], str] = str) -> list[str]:
    """A name that repeats gets a number, so that no column overwrites another."""
    taken, names = set(map(fold, header)), []
    numbers: dict[str, int] = {}
    for name in header:
        unique, key = name, fold(name)
        while key in numbers and fold(unique) in taken:
            numbers[key] += 1
            unique = f"{name}_{numbers[key]}"
        numbers.setdefault(key, 1)
        taken.add(fold(unique))
        names.append(unique)
    return names


def column_names(header: Sequence[str]) -> list[str]:
    """For formats in which every column needs a name."""
    return [name or f"column_{number}" for number, name in enumerate(header, 1)]
