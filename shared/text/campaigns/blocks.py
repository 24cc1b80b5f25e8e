"""Respondents whose closed answers are all the same, in numbers that chance does not explain."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammainc

UNANSWERED = 0
FEWEST_ANSWERS = 5
# The estimates of chance run low where some people follow their camp more closely than others.
SAFETY = 5
# In any survey a share of respondents give one answer to nearly every question.
STRAIGHT, STRAIGHT_LINERS = 0.8, 0.03
# Over this many questions, even close allies differ from their camp in this share of their answers.
LONG_FORM, LEAST_DEPARTURES = 8, 0.05
# The chance of reporting any block at all, in a consultation that has none.
FALSE_ALARM = 0.01


class Block(NamedTuple):
    rows: list[int]
    expected: float


def find_blocks(answers: NDArray[np.int32], size: int) -> list[Block]:
    """`answers` has a row for each respondent and a column for each question. Equal answers have equal numbers."""
    if answers.shape[1] < FEWEST_ANSWERS:
        return []
    as_bytes = np.ascontiguousarray(answers).view(f"V{answers.shape[1] * answers.itemsize}").ravel()
    _, firsts, pattern_of, counts = np.unique(as_bytes, return_index=True, return_inverse=True, return_counts=True)
    patterns = answers[firsts]
    # How many respondents gave each pattern's answer to each question.
    alike = np.stack([np.bincount(column, counts)[column] for column in patterns.T], axis=1)
    blocks = []
    for place in np.flatnonzero((counts >= size) & ((patterns != UNANSWERED).sum(axis=1) >= FEWEST_ANSWERS)):
        count, given = int(counts[place]), patterns[place][patterns[place] != UNANSWERED]
        expected = len(answers) * float(((alike[place] - count + 1) / (len(answers) - count + 2)).prod())
        if np.bincount(given).max() >= STRAIGHT * len(given):
            expected = max(expected, STRAIGHT_LINERS * len(answers))
        if _beyond_chance(count, expected, len(patterns)):
            differences = (patterns != patterns[place]).sum(axis=1)
            expected = max(expected, _from_near_misses(differences, counts, len(given)))
            if _beyond_chance(count, expected, len(patterns)):
                blocks.append(Block(np.flatnonzero(pattern_of == place).tolist(), expected))
    return blocks


def _from_near_misses(differences: NDArray[np.int64], counts: NDArray[np.intp], answered: int) -> float:
    """Like-minded people who answer for themselves also leave patterns that differ in one answer, or in two.

    If departures are Poisson, those two counts give the number who make none. It is Chao's estimator of the unseen,
    with a standard deviation added to the first count, which in a small group can be low by luck.
    """
    one, two = (float(counts[differences == number].sum()) for number in (1, 2))
    estimate = (one + math.sqrt(one)) ** 2 / (2 * (two + 1))
    # Where departures are rarer than this, they are a few senders' changes to a form. A bound needs no safety factor.
    bound = (one + 2 * math.sqrt(one)) / (LEAST_DEPARTURES * answered) / SAFETY
    return min(estimate, bound) if answered >= LONG_FORM else estimate


def _beyond_chance(count: int, expected: float, patterns: int) -> bool:
    return bool(gammainc(count, SAFETY * expected) * patterns < FALSE_ALARM)
