"""Where a type of respondent, or a country, answered differently from the others beyond what chance explains."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shared.feedback.model import QuestionType
from shared.reporting.tabulation import Tabulation
from shared.reporting.variables import Mask, Variable

FEWEST_COMPARED, LEAST_GAP, SIGNIFICANCE = 30, 0.15, 0.05


@dataclass
class Difference:
    """Those with the choice `group` of the variable `by` gave one of `places` under question `order` more or less
    often than the `others`. Each side has its count and its base, outside campaigns."""

    by: str
    group: int
    others: list[int]
    order: str
    places: list[int]
    inside: tuple[int, int]
    outside: tuple[int, int]

    @property
    def gap(self) -> float:
        return _gap(self.inside, self.outside)


def find_differences(table: Tabulation) -> tuple[list[Difference], int]:
    """The widest first, and the number of comparisons made. A group has at most one for a closed question.

    Fisher's exact test with Holm's correction, on responses outside campaigns, where copies of a text count once.
    """
    log_factorials = np.concatenate([[0.0], np.log(np.arange(1, len(table.independent) + 1)).cumsum()])
    asked = [row.order for row in table.consultation.questions if row.type != QuestionType.FILE_UPLOAD]
    outcomes = {order: list(_outcomes(table.variables[order])) for order in asked}
    distinct = table.independent & ~table.copies
    candidates, compared = [], 0
    for by, group, others in _groups(table, distinct):
        sides = table.variables[by].having([group]), table.variables[by].having(others)
        for order in asked:
            tested = [_counted(table.variables[order], outcomes[order], side & distinct) for side in sides]
            for places, inside, outside in zip(outcomes[order], *tested, strict=True):
                if min(inside[1], outside[1]) < FEWEST_COMPARED:
                    break
                compared += 1
                if _gap(inside, outside) >= LEAST_GAP:
                    shown = (_counted(table.variables[order], [places], side & table.independent)[0] for side in sides)
                    difference = Difference(by, group, others, order, places, *shown)
                    candidates.append((fisher(inside, outside, log_factorials), difference))
    found = []
    for rank, (chance, difference) in enumerate(sorted(candidates, key=lambda pair: pair[0])):
        if chance > SIGNIFICANCE / (compared - rank):
            break
        found.append(difference)
    closed = {row.order for row in table.consultation.questions if row.type.closed}
    widest: dict[tuple[object, ...], Difference] = {}
    for row in sorted(found, key=lambda row: -row.gap):
        # With only two groups, the second's difference is the first's again.
        group = min(row.group, *row.others) if len(row.others) == 1 else row.group
        if row.gap >= LEAST_GAP:
            widest.setdefault((row.by, group, row.order, row.order in closed or tuple(row.places)), row)
    return list(widest.values()), compared


def fisher(inside: tuple[int, int], outside: tuple[int, int], log_factorials: NDArray[np.float64]) -> float:
    """The two-sided p-value."""
    (count, base), (other_count, other_base) = inside, outside
    total = count + other_count
    possible = np.arange(max(0, total - other_base), min(base, total) + 1)
    cells = possible, base - possible, total - possible, other_base - total + possible
    logs = -np.sum([log_factorials[cell] for cell in cells], axis=0)
    weights = np.exp(logs - logs.max())
    return float(weights[weights <= weights[count - possible[0]] * (1 + 1e-7)].sum() / weights.sum())


def _gap(inside: tuple[int, int], outside: tuple[int, int]) -> float:
    return abs(inside[0] / inside[1] - outside[0] / outside[1])


def _groups(table: Tabulation, among: Mask) -> Iterator[tuple[str, int, list[int]]]:
    """Those who gave no type or no country could belong to either side, and so are on neither."""
    for by in "type", "country":
        variable = table.variables[by]
        named = [place for place, choice in enumerate(variable.choices) if not choice.aside]
        counts, _ = variable.count(among)
        for group in named:
            if counts[group] >= FEWEST_COMPARED:
                yield by, group, [place for place in named if place != group]


def _outcomes(variable: Variable) -> Iterator[list[int]]:
    """Each side of a scale, or else each choice or theme."""
    tones = [choice.tone or 0 for choice in variable.choices]
    if any(tones):
        yield from filter(None, ([at for at, tone in enumerate(tones) if tone * side > 0] for side in (1, -1)))
    else:
        yield from ([place] for place, choice in enumerate(variable.choices) if not choice.aside)


def _counted(variable: Variable, outcomes: list[list[int]], among: Mask) -> list[tuple[int, int]]:
    """Only a single choice has sides, so their counts add up."""
    counts, base = variable.count(among)
    return [(sum(counts[place] for place in places), base) for places in outcomes]
