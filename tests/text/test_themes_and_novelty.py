import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shared.text.novelty import novelty
from shared.text.stock_replies import is_stock_reply, points_to_attachment
from shared.text.terms import Wording, name_themes
from shared.text.themes import NO_THEME, best_theme, fit_to_themes
from shared.text.vectors import unit


def random_vectors(count, seed=0):
    return unit(np.random.default_rng(seed).normal(size=(count, 384)).astype(np.float32))


@pytest.mark.parametrize("count", [6, 90, 4000])
def test_no_theme_mixes_two_subjects(count):
    subjects = np.arange(count) % 3
    themes = best_theme(fit_to_themes(unit(random_vectors(3, 1)[subjects] + 0.6 * random_vectors(count))))
    assert NO_THEME not in themes
    assert all(len(set(subjects[themes == theme])) == 1 for theme in set(themes))


@pytest.mark.parametrize("count", [0, 1, 2, 3])
def test_a_few_unrelated_answers_have_no_theme(count):
    assert list(best_theme(fit_to_themes(random_vectors(count)))) == [NO_THEME] * count


def test_labels_are_distinct_and_in_english_where_a_member_is():
    lanes = [Wording("Build cycle lanes", "en"), Wording("More cycle lanes", "en"), Wording("Mehr Radwege", "de")]
    fares = [Wording("Die Fahrpreise sind zu hoch", "de"), Wording("Fahrpreise senken", "de")]
    assert [name.label for name in name_themes([lanes, fares, lanes])] == [
        "Cycle lanes",
        "Fahrpreise",
        "Cycle lanes (3)",
    ]


@given(st.lists(st.integers(1, 5), min_size=2, max_size=12), st.integers(0, 99))
def test_novelty_is_the_distance_to_the_three_nearest_other_answers(copies, seed):
    vectors = unit(random_vectors(len(copies), seed) + random_vectors(1))
    every = np.repeat(vectors, copies, axis=0)
    expected = [1 - np.sort(every @ vector)[::-1][1:4].mean() for vector in vectors]
    assert novelty(vectors, copies) == pytest.approx(np.clip(expected, 0, 1), abs=1e-5)


@pytest.mark.parametrize(
    "text", ["-", "N/A", "No comment.", "Keine Meinung", "Please see the attached paper", "cf. above"]
)
def test_stock_replies_give_no_view(text):
    assert is_stock_reply(text)


@pytest.mark.parametrize(
    "text", ["No cars", "?? ?????? ??? ????", "Weapons", "See to it that fares fall", "Find a response to rising rents"]
)
def test_short_views_are_not_stock_replies(text):
    assert not is_stock_reply(text)


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("Details in the recommendation paper attached.", True),
        ("Please find attached the input from Example Holdings.", True),
        ("Siehe Anlage", True),
        ("Voir PJ", True),
        ("Patrz załącznik", True),
        ("See written response", True),
        ("See above", False),
        ("Enclosed bike parking is needed at every station.", False),
        ("I oppose the enclosed shopping mall.", False),
        ("Cars should be banned from the centre; our evidence is attached.", False),
    ],
)
def test_only_an_answer_with_no_view_of_its_own_points_to_an_attachment(text, points):
    assert points_to_attachment(text) == points
