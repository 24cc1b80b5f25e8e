"""The order of choices."""

import random
from collections import Counter

import pytest

from shared.reporting.figures import compute_figures
from shared.reporting.scales import arrange
from shared.reporting.tabulation import tabulate
from tests.reporting.made_up import consultation, response

# In the order to be shown, with each choice's side. "." is off the scale, and "=" on one that has no sides.
SCALES = {
    "Strongly agree|Agree|Neither agree nor disagree|Disagree|Strongly disagree|Don't know": "++0--.",
    "Fully agree|Tend to agree|Tend to disagree|Fully disagree|No opinion": "++--.",
    "Extremely important|Very important|Moderately important|Slightly important|Not at all important": "++0--",
    "Very important|Somewhat important|Not very important|Not important at all": "++--",
    "Always|Often|Sometimes|Rarely|Never": "++0--",
    "Very much|Much|Rather not|Not at all|No opinion": "++--.",
    "Excellent|Very good|Good|Fair|Poor": "+++0-",
    "Excellent|Above average|Average|Below average|Poor": "++0--",
    "always used|often used|sometimes used|rarely used|not used": "++0--",
    "Yes|Yes, for some products|No|Other": "++-.",
    "Stimme voll zu|Stimme eher zu|Teils/teils|Stimme eher nicht zu|Stimme überhaupt nicht zu|Weiß nicht": "++0--.",
    "Sehr wichtig|Wichtig|Weniger wichtig|Unwichtig|Keine Meinung": "++--.",
    "Tout à fait d’accord|Plutôt d’accord|Plutôt pas d’accord|Pas du tout d’accord|Sans avis": "++--.",
    "Totalmente de acuerdo|De acuerdo|Ni de acuerdo ni en desacuerdo|En desacuerdo|Totalmente en desacuerdo": "++0--",
    "Molto importante|Abbastanza importante|Poco importante|Per niente importante|Non so": "++--.",
    "Helemaal mee eens|Mee eens|Neutraal|Mee oneens|Helemaal mee oneens|Geen mening": "++0--.",
    "Zdecydowanie się zgadzam|Raczej się zgadzam|Raczej się nie zgadzam|Zdecydowanie się nie zgadzam": "++--",
    "Immer|Oft|Manchmal|Selten|Nie": "++0--",
    "Tak|Nie|Nie wiem": "+-.",
    "1 - Not important at all|2 - Not important|3 - Neutral|4 - Important|5 - Very important|No opinion": "--0++.",
    "3 - Neutral|4 - Important|5 - Very important": "0++",
    "1 Strongly agree|2|3|4|5 Strongly disagree": "++0--",
    "2/10|5/10|6/10|10/10": "-0++",
    "-2|-1|0|1|2": "--0++",
    "Under 18|18-24|25-64|Over 64|Prefer not to say": "====.",
}


def side(choice):
    return "." if choice.aside else "=" if choice.tone is None else "-0+"[(choice.tone >= 0) + (choice.tone > 0)]


@pytest.mark.parametrize(("scale", "sides"), SCALES.items())
def test_a_scale_keeps_its_own_order_whatever_the_counts(scale, sides):
    labels, chance = scale.split("|"), random.Random(scale)
    choices, ordered = arrange(Counter({label: chance.randint(5, 99) for label in chance.sample(labels, len(labels))}))
    assert ([choice.label for choice in choices], "".join(map(side, choices)), ordered) == (labels, sides, True)


def test_bare_numbers_have_sides_only_where_the_question_gives_the_range():
    counts = Counter({"5": 9, "2": 3, "3": 4})
    assert "".join(map(side, arrange(counts, "Rate it from 1 to 5").choices)) == "-0+"
    assert "".join(map(side, arrange(counts, "How many cars do you own?").choices)) == "==="


def test_other_choices_go_by_count_and_a_typed_one_spoils_no_scale():
    choices, ordered = arrange(Counter({"Other": 50, "Car": 3, "Bus": 9, "3D printing": 4, "Good trains": 5}))
    assert ([choice.label for choice in choices], ordered) == (
        ["Bus", "Good trains", "3D printing", "Car", "Other"],
        False,
    )
    assert "".join(map(side, arrange(Counter({"No": 30, "Yes": 20, "on Sundays": 1})).choices)) == "+-."


def test_the_questionnaires_own_order_wins_and_keeps_what_nobody_chose():
    listed = ["Disagree", "Neutral", "Agree"]
    choices, _ = arrange(Counter({"Agree": 9, "Disagree": 1}), listed=listed)
    assert ([choice.label for choice in choices], "".join(map(side, choices))) == (listed, "-0+")


def test_a_listed_point_of_unknown_wording_keeps_its_place_however_rare():
    listed = ["Good", "Average", "Wanting", "Poor", "No opinion"]
    choices, _ = arrange(Counter({"Good": 50, "Average": 40, "Wanting": 2, "Poor": 9}), listed=listed)
    assert ([choice.label for choice in choices], "".join(map(side, choices))) == (listed, "====.")


def test_a_row_that_uses_few_points_stays_in_its_matrix():
    asked = consultation("Rate: row", closed=2, opened=0)
    responses = [response(asked, at, "", f"{1 + at % 5}/5") for at in range(10)]
    for at, answers in enumerate(responses):
        answers[1]["choices"] = [f"{4 + at % 2}/5"]
    assert [section.kind for section in compute_figures(tabulate(asked, responses)).sections] == ["matrix"]


@pytest.mark.parametrize("layout", ["Agree?: {}", "Agree? - {}", "Agree? [{}]"])
def test_a_rows_label_is_its_own_words(layout):
    asked, labels = consultation(closed=3, opened=0), ["Rail: by night", "-5% fares", "Buses [new]"]
    for question, label in zip(asked.questions, labels, strict=True):
        question.header, question.matrix = layout.format(label), "Agree?"
    [section] = compute_figures(tabulate(asked, [response(asked, 0, "")])).sections
    assert [item.label for item in section.items] == labels


@pytest.mark.parametrize(
    ("second", "kind", "labels"),
    [
        (["Agree"], "matrix", ["Strongly agree", "Agree", "Disagree"]),
        (["Yes", "No"], "closed", ["Yes", "No"]),
        (["Bus", "Car"], "closed", ["Bus", "Car"]),
    ],
)
def test_rows_are_a_matrix_only_if_they_share_a_scale(second, kind, labels):
    asked = consultation("Your view: row", closed=2, opened=0)
    responses = [response(asked, at, "", ("Strongly agree", "Agree", "Disagree")[at % 3]) for at in range(12)]
    for at, answers in enumerate(responses):
        answers[1]["choices"] = [second[at % len(second)]]
    figures = compute_figures(tabulate(asked, responses))
    assert ([row.kind for row in figures.sections], [row.label for row in figures.breakdowns["002"].rows]) == (
        [kind],
        labels,
    )
