"""Where groups differ."""

import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import gammaln
from scipy.stats import fisher_exact

from shared.reporting.differences import find_differences, fisher
from shared.reporting.tabulation import tabulate
from tests.reporting.made_up import consultation, response

ASKED = consultation()


def group(kind, yes, no, text=""):
    return [response(ASKED, 0, text, choice, type=kind) for choice in ["Yes"] * yes + ["No"] * no]


def differences(responses):
    return find_differences(tabulate(ASKED, responses))[0]


@given(*[st.integers(1, 200)] * 4)
def test_the_p_value_is_fishers(a, b, c, d):
    expected = fisher_exact([[a, b], [c, d]]).pvalue
    assert fisher((a, a + b), (c, c + d), gammaln(np.arange(1, 802))) == pytest.approx(expected, rel=1e-6)


def test_a_wide_gap_between_two_groups_is_found_once():
    [found] = differences(group("NGO", 40, 10) + group("COMPANY", 10, 50) + group(None, 0, 99))
    assert sorted(base for _, base in (found.inside, found.outside)) == [50, 60]
    assert found.gap == pytest.approx(40 / 50 - 10 / 60)


def test_a_handful_of_people_or_a_narrow_gap_is_no_difference():
    assert not differences(group("NGO", 29, 0) + group("COMPANY", 0, 500))
    assert not differences(group("NGO", 1100, 900) + group("COMPANY", 900, 1100))


def test_neither_a_campaign_nor_copies_of_a_text_make_one():
    alike = group("NGO", 20, 20) + group("COMPANY", 20, 20)
    assert differences(alike + group("NGO", 200, 0))
    sent = [[answer | {"campaign": {"id": "C-1"}} for answer in answers] for answers in group("NGO", 200, 0)]
    assert not differences(alike + sent)
    assert not differences(alike + group("NGO", 200, 0, "Keep the trams running. " * 9))


def test_hundreds_of_comparisons_of_random_answers_find_nothing():
    asked, chance = consultation(closed=40, opened=0), random.Random(1)
    responses = [response(asked, at, "", country=f"Country {at % 10}") for at in range(400)]
    for answer in (answer for answers in responses for answer in answers):
        answer["choices"] = [chance.choice(["Yes", "No"])]
    assert find_differences(tabulate(asked, responses)) == ([], 800)
