"""What a column holds, counted in bounded memory."""

from collections import Counter
from collections.abc import Callable

from shared.feedback.model import DAMAGED

MOST_DISTINCT = 10_000
# No choice is longer, so the start of a longer value stands in for it.
LONGEST_KEPT = 2000


class Profile:
    """`values` counts every value until MOST_DISTINCT different ones are seen, and from then on only those."""

    def __init__(self) -> None:
        self.values: Counter[str] = Counter()
        self.answers = 0

    def add(self, cells: Counter[str]) -> None:
        for cell, count in cells.items():
            self.count(cell, count)

    def count(self, cell: str, times: int = 1) -> None:
        if cell and cell not in DAMAGED:
            self.answers += times
            value = cell[:LONGEST_KEPT]
            if len(self.values) < MOST_DISTINCT or value in self.values:
                self.values[value] += times

    def share(self, test: Callable[[str], object]) -> float:
        """The share of the counted answers that pass."""
        return sum(count for value, count in self.values.items() if test(value)) / max(1, self.values.total())
