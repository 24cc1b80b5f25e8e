import random
from collections import Counter

import pytest

from shared.datasets.tables import Table
from shared.feedback.columns import infer_columns
from shared.feedback.countries import country_code
from shared.feedback.export import Export
from shared.feedback.profiles import Profile
from shared.feedback.question_types import is_follow_up
from shared.feedback.respondents import is_anonymous
from tests.command import read_table, write_table

LETTER = "I oppose this rule because it weakens the protection of our rivers."


def role_of(header, values):
    profile = Profile()
    profile.add(Counter(values))
    return infer_columns({"key": header}, {"key": profile}, [])[0].role


@pytest.mark.parametrize(
    ("header", "values", "role"),
    [
        ("Response ID", ["1", "2"], "id"),
        ("TIMESTAMP", ["2026-01-01"], "date"),
        ("3. What is your name? (optional)", ["x"], "name"),
        ("Prénom", ["x"], "name"),
        ("E-mail address", [""], "contact"),
        ("How can we reach you?", ["a@example.org", "b@example.org"], "contact"),
        ("", ["0", "1", "2"], "ignore"),
        ("Scope", ["National", "Local"], "scope"),
        (
            "Scope",
            [f"The scope of the act should be widened to cover sector {n} as well." for n in range(9)],
            "FREE_TEXT",
        ),
        ("Status", ["Employed", "Retired"] * 9, "SINGLE_CHOICE"),
        ("Do you agree?", ["Yes", "no", "YES"], "SINGLE_CHOICE"),
        ("Rate it", ["1", "4", "5"], "SINGLE_CHOICE"),
        ("Cover them?", ["Yes, for all products", "Yes, for some products", "No"] * 9, "SINGLE_CHOICE"),
        ("Modes", ["Bus;Car", "Car", "Bus; Train", "Train;Car"] * 5, "MULTIPLE_CHOICE"),
        ("Modes", ["Bus, Car", "Car", "Bus, Train", "Train, Car"] * 5, "MULTIPLE_CHOICE"),
        ("What would you change?", ["More buses", "Cheaper fares", "Safer streets"], "FREE_TEXT"),
        ("Your view", [LETTER] * 99 + ["I agree."], "FREE_TEXT"),
        ("Any other comments?", ["No", "None", "No"], "FREE_TEXT"),
        ("Remarks", ["checked"] * 12, "FREE_TEXT"),
        ("Evidence", ["paper.pdf", "Annex 2.DOCX"], "FILE_UPLOAD"),
        (
            "Sources",
            [f"The full argument is made in paper{n}.pdf, which we sent in May." for n in range(5)],
            "FREE_TEXT",
        ),
    ],
)
def test_a_columns_role_follows_from_its_header_and_values(header, values, role):
    assert role_of(header, values) == role


@pytest.mark.parametrize(
    "header", ["Other, please specify:", "Please explain", "Why?", "If yes, which ones?", "Bitte erläutern"]
)
def test_a_follow_up_leans_on_its_parent(header):
    assert is_follow_up(header)


@pytest.mark.parametrize(
    "header", ["Please explain how the tax affects your firm", "Why do you cycle?", "Other comments"]
)
def test_a_whole_question_stands_alone(header):
    assert not is_follow_up(header)


@pytest.mark.parametrize(
    ("value", "code"),
    [
        ("BEL", "BE"),
        ("belgique", "BE"),
        ("EL", "GR"),
        ("UK", "GB"),
        ("NA", "NA"),
        ("Côte d'Ivoire", "CI"),
        ("Mars", None),
    ],
)
def test_a_country_is_known_by_any_spelling(value, code):
    assert country_code(value) == code


@pytest.mark.parametrize(
    ("header", "value", "anonymous"),
    [
        ("Publication privacy settings", "The feedback can be published in an anonymous way", True),
        ("Publication privacy settings", "The feedback can be published with your personal information", False),
        ("publication", "WITHINFO", False),
        ("publication", "", True),
        ("Privacy", "Publish without my name", True),
        ("Anonymous?", "No", False),
    ],
)
def test_only_clear_consent_makes_a_response_public(header, value, anonymous):
    assert is_anonymous(header, value) == anonymous


@pytest.mark.parametrize("seed", range(5))
def test_fifty_real_rows_get_the_roles_that_all_of_them_do(public_data, tmp_path, seed):
    def roles(path):
        export = Export([Table(path, "t")])
        return {column.key: column.role for column in infer_columns(export.headers, export.profiles, [])}

    whole = public_data / "consultations/ai-white-paper/contributions.csv"
    header, *rows = read_table(whole, delimiter=";")
    assert roles(write_table(tmp_path / "t", [header, *random.Random(seed).sample(rows, 50)])) == roles(whole)
