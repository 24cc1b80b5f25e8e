"""A closed question's choices: where each one ends, how it is spelled, and which questions form a matrix."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise, takewhile

from shared.feedback.model import DAMAGED, Question, fold, split_choices
from shared.sequences import is_ranking

# Two choices can go together by chance, or in a campaign, but not in this many different selections.
SELECTIONS_BEYOND_CHANCE = 4
GRID_ROW = re.compile(r"(.+) \[[^\[\]]+]")


def find_whole(values: Iterable[str], separator: str, known: Iterable[str] = ()) -> list[str]:
    """The choices that contain the separator, longest first: those `known`, or else those that the values suggest."""
    if not separator:
        return []
    choices = set(known) or (_inseparable(list(values), separator) if "," not in separator else set())
    whole = [choice for choice in choices if len(split_choices(choice, separator)) > 1]
    return sorted(whole, key=lambda choice: (-len(choice), choice))


def _inseparable(values: list[str], separator: str) -> set[str]:
    selections = [split_choices(value, separator) for value in values]
    if is_ranking(selections):
        return set()
    before: dict[str, set[str | None]] = defaultdict(set)
    after: dict[str, set[str | None]] = defaultdict(set)
    for parts in selections:
        for left, right in pairwise([None, *parts, None]):
            after[left or ""].add(right)
            before[right or ""].add(left)
    counts = Counter(part for parts in selections for part in parts)
    capitals = all(not (part or "")[:1].islower() for part in after[""] - {"other"})
    # Where nothing stands between choices but the separator, a space after it is a choice's own.
    bare = {part for value in values for part in map(str.strip, re.split(rf"{re.escape(separator)}(?! )", value))}
    tight = any(re.search(rf"{re.escape(separator)}\S", value) for value in values)
    starts = {split_choices(part, separator)[0] for part in bare if split_choices(part, separator)}

    def joined(left: str, right: str) -> bool:
        if left.count("(") > left.count(")") or (tight and right not in starts):
            return True
        # "Yes; in part" and "No; in part" share their ending, and a real choice could also follow others.
        if None in before[right] or (right == "other" and len(after[left]) > 1):
            return False
        always = after[left] == {right} and before[right] == {left}
        lower = capitals and right[:1].islower() and (after[left] == {right} or len(before[right]) == 1)
        return lower or (always and counts[right] >= SELECTIONS_BEYOND_CHANCE)

    found = set()
    for parts in selections:
        choice = "".join(parts[:1])
        for left, right in pairwise(parts):
            found.add(choice := f"{choice}{separator} {right}" if joined(left, right) else right)
    return {choice for choice in found if any(fold(choice) in fold(value) for value in values)}


def list_choices(question: Question, values: Counter[str]) -> list[str]:
    """The questionnaire's own list, then each other choice in its commonest spelling, with numbers in their order."""
    spellings: Counter[str] = Counter()
    for value, count in values.items():
        if value not in DAMAGED:
            for part in question.split(value):
                spellings[" ".join(part.split())] += count
    usual = {fold(text): text for text in sorted(spellings, key=lambda text: (spellings[text], text.istitle(), text))}
    listed = {fold(choice): choice for choice in question.choices[: question.listed]}
    return [*listed.values(), *(usual[key] for key in sorted(usual.keys() - listed.keys(), key=_natural))]


def _natural(text: str) -> tuple[float, str]:
    number = re.match(r"-?\d{1,9}(\.\d+)?", text)
    return float(number[0]) if number else float("inf"), text


def shared_start(headers: Iterable[str], mark: str) -> str:
    """What they all have before some `mark`."""
    parts = zip(*(header.split(mark)[:-1] for header in headers), strict=False)
    return mark.join(each[0] for each in takewhile(lambda each: len(set(each)) == 1, parts)).strip()


def name_matrices(questions: Sequence[Question]) -> None:
    """A row's label may itself hold ": ", so the title is what its header shares with a neighbour's."""
    stems: dict[str, list[str]] = defaultdict(list)
    for one, other in pairwise(questions):
        if one.type.closed and other.type.closed and one.header != other.header:
            grid = [found and found[1] for found in map(GRID_ROW.fullmatch, (one.header, other.header))]
            shared = shared_start([one.header, other.header], ": ")
            if stem := grid[0] if grid[0] and grid[0] == grid[1] else shared:
                stems[one.key].append(stem)
                stems[other.key].append(stem)
    for question in questions:
        question.matrix = question.matrix or max(stems[question.key], key=len, default=None)
