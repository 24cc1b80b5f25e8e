"""What the scorers take and give."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from shared.text.arrays import Ints

NEAREST = 3


class Novelty(NamedTuple):
    """`nearest` holds rows, the closest first. Only lolvelty can find no score, and then gives NaN."""

    score: float
    nearest: list[int]
    phrases: list[str]


@dataclass(frozen=True)
class Shard:
    """Consecutive records from row `first`, each with a text for every field.

    Where records are in order of date, `earlier` has for each the number of rows from days before its own.
    """

    first: int
    records: Sequence[Sequence[str]]
    earlier: Ints | None = None
