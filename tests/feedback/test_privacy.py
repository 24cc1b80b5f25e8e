import pytest
from hypothesis import given
from hypothesis import strategies as st

from shared.feedback.privacy import Mask

MASK = Mask(["Testfirst", "van Green"], [("Testorg Ltd", "[organisation]")])


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("I, Testfirst Green, object.", "I, [name], object."),
        ("ask testfirst green about it", "ask [name] about it"),
        ("GREEN_paper_2.pdf", "[name]_paper_2.pdf"),
        ("see example.org/green/blog", "see example.org/[name]/blog"),
        ("We at testorg ltd agree", "We at [organisation] agree"),
        ("Write to a.b+c@mail.example.org.", "Write to [e-mail]."),
        ("Ring +32 (0)2 555 01 23 today", "Ring [phone] today"),
        ("Mobile: 555 0123 456", "Mobile: [phone]"),
        ("on 020 7946 0958.", "on [phone]."),
        ("Pay BE71 0961 2345 6769 EURO only", "Pay [account] EURO only"),
        ("Stop it.\nKind regards,\nOtherfirst de Otherlast", "Stop it.\nKind regards,\n[name]"),
        ("Stop it.\n\nThank you,\n\nOtherfirst Otherlast\nDover", "Stop it.\n\nThank you,\n\n[name]\nDover"),
        ("My name is Otherfirst Otherlast. Cars are loud.", "My name is [name]. Cars are loud."),
    ],
)
def test_personal_details_are_masked(text, masked):
    assert MASK(text) == masked


@pytest.mark.parametrize(
    "text",
    [
        "We need green energy, not Greenwashing.",
        "Regulation (EU) 2016/679 and Directive 2005/36/EC, from 01.02.2020 12:30.",
        "It costs 1 000 000 000 euros over 2021-2027.",
        "It costs 250 000-3000.",
        "Thank you, European Commission, for asking.",
        "As regards Member States, nothing changes.",
    ],
)
def test_ordinary_words_and_numbers_stay(text):
    assert MASK(text) == text


@given(
    st.text(" .,-_/\n(ab", max_size=9), st.text(" .,-_/\n)1", max_size=9), st.sampled_from([str.upper, str.lower, str])
)
def test_the_full_name_is_masked_whatever_surrounds_it(before, after, case):
    assert "testfirst" not in MASK(f"{before} {case('Testfirst Green')}{after}").lower()


def test_a_name_is_masked_without_its_accents_and_when_declined():
    assert Mask(["Prób Fakowski"])("PROB FAKOWSKI, czyli list Próba Fakowskiego.") == "[name], czyli list [name]."


def test_an_organisation_in_a_name_column_is_masked_only_as_a_whole():
    text = "European transport needs a forum, says the European Transport Forum."
    assert Mask(["European Transport Forum"])(text) == "European transport needs a forum, says the [name]."


LETTER = "Keep the clean air rule as it is. " * 8 + "Do not weaken it.\n\n"


@pytest.mark.parametrize(
    ("ending", "masked"),
    [
        ("Otherfirst Otherlast", "[name]"),
        ("Dr. Otherfirst Otherlast", "[name]"),
        ("Otherfirst Otherlast \n1 Test Street\nTesttown, OH 00000", "[name] \n[contact]\n[contact]"),
        ("Sincerely,\nOtherfirst Otherlast\n1000 Testtown", "Sincerely,\n[name]\n[contact]"),
        ("Thank You",) * 2,
        ("CLEAN AIR MATTERS",) * 2,
        ("European Cyclists Federation",) * 2,
        ("Main Points\nFewer cars\n3 new tram lines",) * 2,
    ],
)
def test_a_signature_and_address_that_end_a_letter_are_masked(ending, masked):
    assert MASK(LETTER + ending) == LETTER + masked
