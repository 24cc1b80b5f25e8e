import random
from collections import Counter

import pytest

from shared.feedback.columns import infer_columns
from shared.feedback.export import Export
from shared.feedback.model import Metadata, split_choices
from shared.feedback.privacy import Mask
from shared.feedback.profiles import Profile
from shared.feedback.question_types import find_separator, is_follow_up
from shared.feedback.respondents import is_anonymous, read_respondent
from shared.feedback.sources.recognising import read_source
from shared.places.countries import country_code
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
        ("Name (of the road that worries you)", ["Main Street", "Quay"], "FREE_TEXT"),
        ("Country (where you last travelled)", ["Spain", "Italy"] * 9, "SINGLE_CHOICE"),
        ("Name the measure that you like least", ["Road Pricing", "Speed Limits"], "FREE_TEXT"),
        ("Organisation name", ["x"], "organisation"),
        ("Do you wish to remain anonymous?", ["Yes", "No"], "privacy"),
        ("Should donations be anonymous?", ["Yes", "No"], "SINGLE_CHOICE"),
        ("Status", ["Complete"] * 9 + ["Withdrawn"], "status"),
        ("Upload your paper", ["https://files.example.org/open?id=1"], "FILE_UPLOAD"),
        ("Order them", ["Bus;Car;Tram", "Car;Bus;Tram", "Tram;Car;Bus"], "MULTIPLE_CHOICE"),
        ("Which tools?", ["https://docs.example.org/unittest.html"], "FREE_TEXT"),
        ("Your view", [LETTER[:-1] + " and our lakes"] * 26 + ["a", "b", "c"], "FREE_TEXT"),
        ("Tenant name", ["Aaa Bbb", "Ccc Ddd"], "name"),
        ("Project name", ["Main Street", "Long Quay"], "FREE_TEXT"),
        ("Your team (will not be published)", ["Red", "Blue"], "ignore"),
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
        ("Do you wish to remain anonymous?", "Yes", True),
        ("May we publish your name?", "Yes", False),
    ],
)
def test_only_clear_consent_makes_a_response_public(header, value, anonymous):
    assert is_anonymous(header, value) == anonymous


@pytest.mark.parametrize("seed", range(5))
def test_fifty_real_rows_get_the_roles_that_all_of_them_do(public_data, tmp_path, seed):
    def roles(path):
        export = Export([read_source(path, "t")])
        return {column.key: column.role for column in infer_columns(export.headers, export.profiles, [])}

    whole = public_data / "consultations/ai-white-paper/contributions.csv"
    header, *rows = read_table(whole, delimiter=";")
    assert roles(write_table(tmp_path / "t", [header, *random.Random(seed).sample(rows, 50)])) == roles(whole)


NAME_HEADERS = """Name2|Name.1|What’s your name?|Please tell us your name|Participant name|Contact person name
Name and organisation|RecipientLastName|firstName|Vor- und Nachname|Name, Vorname|Nome e cognome|Imię i nazwisko
Nombre completo|Namn|Navn|Nimi|Jméno|Név|Ονοματεπώνυμο|Име|Contact person
Nom de famille|Full name (will not be shown)
Voor- en achternaam|För- och efternamn|Etu- ja sukunimi|Ime in priimek|Име и фамилия|Όνομα και επώνυμο
Vezeték- és keresztnév|Nom du répondant|Consultee name|Full legal name"""
CONTACT_HEADERS = "Mobile number|Contact number|Numéro de téléphone|Address line 1|Anschrift|IP Address|Zip/Postal Code"


@pytest.mark.parametrize(
    ("headers", "role"), [(NAME_HEADERS, "name"), (CONTACT_HEADERS, "contact")], ids=["name", "contact"]
)
def test_personal_columns_are_never_questions(headers, role):
    assert [header for header in headers.replace("\n", "|").split("|") if role_of(header, ["x", "y"]) != role] == []


def test_a_comma_inside_a_choice_separates_nothing():
    profile = Profile()
    profile.add(Counter(["Bus, Trains, trams and metro", "Trains, trams and metro", "Bus, Car", "Car"] * 5))
    assert split_choices("Bus, Trains, trams and metro", find_separator("Modes", profile)) == [
        "Bus",
        "Trains, trams and metro",
    ]


@pytest.mark.parametrize(
    ("label", "kind"),
    [("Company/Business organisation", "COMPANY"), ("Non-business",) * 2, ("Citizens association",) * 2],
)
def test_only_a_known_label_is_mapped_to_a_respondent_type(label, kind):
    assert read_respondent({Metadata.RESPONDENT_TYPE: label}, False, "dmy", Mask([])).type == kind
