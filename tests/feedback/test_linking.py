"""Which found themes a codebook's rows stand for."""

import pytest

from shared.feedback.themes.codebook import Entry
from shared.feedback.themes.describing import Theme
from shared.feedback.themes.linking import link_entries

FOUND = [
    Theme(label="Fares", description="fares, tickets", examples=list("abc"), continues=[0]),
    Theme(label="Air", description="air, fumes", examples=list("xyz"), continues=[1]),
]
MERGED = Theme(label="Both", description="fares, tickets\nair, fumes", examples=list("abcxyz"), continues=[0, 1])
EDITS = {
    "unchanged": ([("Fares", "fares, tickets", "abc"), ("Air", "air, fumes", "xyz")], [[0], [1]]),
    "names swapped": ([("Air", "fares, tickets", "abc"), ("Fares", "air, fumes", "xyz")], [[0], [1]]),
    "given a deleted row's name": ([("Air", "fares, tickets", "abc")], [[0]]),
    "examples moved": ([("Fares", "fares, tickets", "a"), ("Air", "air, fumes", "xyzbc")], [[0], [1]]),
    "merged by their examples": ([("Travel", "Mine", "abcxyz")], [[0, 1]]),
    "merged earlier, and rewritten": ([("Both", "Mine", "")], [[0, 1]]),
    "split": ([("Buses", "fares, tickets", "a"), ("Trains", "fares, tickets", "k")], [[], []]),
    "the analyst's own": ([("Mine", "", "abcdefghijk")], [[]]),
}


@pytest.mark.parametrize(("rows", "expected"), EDITS.values(), ids=EDITS)
def test_a_row_stands_for_the_themes_that_it_still_resembles(rows, expected):
    entries = [Entry(label=label, description=words, examples=list(ids)) for label, words, ids in rows]
    link_entries(entries, FOUND, [MERGED])
    assert [entry.continues for entry in entries] == expected
