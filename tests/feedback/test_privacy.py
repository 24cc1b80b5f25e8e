import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shared.connectors.files import write_json
from shared.feedback.attachments import layout
from shared.feedback.attachments.extracting import extract_attachments
from shared.feedback.model import AttachmentStatus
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


@pytest.mark.parametrize(
    ("names", "text", "masked"),
    [
        ("Testfirst Müstler", "Ask T. Muestler or MUSTLER.", "Ask [name] or [name]."),
        ("Testfirst Müstler", "Ask Mu\u0308stler.", "Ask [name]."),
        ("Testfirst Müstler", "as mustler wrote", "as [name] wrote"),
        ("Testfirst Müstler", "So Müst-\nler wrote.", "So [name] wrote."),
        ("Testfirst Müstler", "So Testfirst Other Müstler wrote.", "So [name] wrote."),
        ("Testfirst Müstler", "So Testfrist Müstler wrote.", "So [name] wrote."),
        ("Testfirst Müstler", "See @tmuestler and testfirstmustler.example", "See @[name] and [name].example"),
        ("Testfirst Müstler", "PaperMuestler2020.pdf", "[name]2020.pdf"),
        ("Testfirst Müstler", "Ask my wife Maria Müstler.", "Ask my wife Maria [name]."),
        ("Testfirst Green", "Ask Ms Green, or Green, T. first.", "Ask Ms [name], or [name], T. first."),
        ("Prób Fakowski", "To pomysł Fakowskiego.", "To pomysł [name]."),
        ("Testi Koenen", "Kysykää Koeselta lisää.", "Kysykää [name] lisää."),
        ("Testas Bandymas", "Tai Testo Bandymo laiškas.", "Tai [name] laiškas."),
        ("Teszt Próba", "Írjon Próbának.", "Írjon [name]."),
        ("Δοκιμος Τεστόπουλος", "του Τεστόπουλου, or Dokimos Testopoulos", "του [name], or [name]"),
        ("Proba Testcheva", "Пише Проба Тестчева.", "Пише [name]."),
        ("Firstname01 Surname01", "By Firstname01 Surname01, not Surname012.", "By [name], not Surname012."),
        ("Testfirst Mail", "Write to a@example.org", "Write to [e-mail]"),
    ],
)
def test_the_respondents_name_is_masked_in_any_spelling(names, text, masked):
    assert Mask(names.split())(text) == masked


@pytest.mark.parametrize(
    ("names", "text"),
    [
        ("Ursula Testlast", "We agree with Ursula von der Leyen."),
        ("Testfirst Breton", "Thierry Breton and Commissioner Breton are one man."),
        ("Testfirst White", "White goods are not in the White Paper."),
        ("May Will", "Will it apply in May? It may, from 25 May 2018."),
        ("Lina Testlast", "Für Linux."),
        ("", "This is Angela Merkel's legacy."),
        ("", "Thank you, Ursula von der Leyen!"),
        ("", "My name is not important, and my name is on the list."),
        ("", "See EN 1145 and the next two parts of it."),
        ("", "Who is to blame? Angela Merkel"),
        ("", "Take into account 2016/679, which could reach 1250000 households."),
    ],
)
def test_namesakes_and_ordinary_words_stay(names, text):
    assert Mask(names.split())(text) == text


@pytest.mark.parametrize(
    ("mark", "written"),
    [
        (mark, written)
        for mark, cases in {
            "[e-mail]": "a.test at example dot org|atest (at) example (dot) org|atest[ät]example.org"
            "|o'test@example.org",
            "[phone]": "(+34) 612 34 56 78|0032 470 12 34 56|612 345 678|32 12 34 56|06\xa012\xa034\xa056\xa078"
            "|(201) 555-0123|(0-612) 34567",
            "[account]": "be71 0961 2345 6769|BE71-0961-2345-6769|NL91ABNA0417164300|4111 1111 1111 1111",
        }.items()
        for written in cases.split("|")
    ],
)
def test_contact_details_are_masked_as_people_write_them(mark, written):
    assert Mask([])(f"Here it is\n{written}, if needed.") == f"Here it is\n{mark}, if needed."


def test_a_label_gives_away_a_number_of_any_shape():
    assert Mask([])("Τηλ. 321 1234, Konto-Nr. 19-2000145399/0800.") == "Τηλ. [phone], Konto-Nr. [account]."


@pytest.mark.parametrize(
    "text",
    [
        "It is published at example.org, and at this point in time that will do.",
        "See doi:10.1007/s10664-025-10741-y, ISBN 978-92-76-10603-6, Ares (2026) 476095 and décret n° 2016-1871.",
        "Register 0312345678-90, grant agreement No 101070030, https://example.org/status/4111111111111111.",
        "There are 447 706 209 inhabitants, and €12.345.678 for 2014 2015 2016 2017.",
        "20200612 paper 2026 02 02.pdf",
        "Towards_a_European_approach (a) final.pdf",
        "Test School - Marie Curie",
        "Ursula von der Leyen",
        "Thank you, Ursula von der Leyen, for asking.",
        'Science matters. "Nothing in life is to be feared." - Marie Curie',
        "Listen to these:\n- Marie Curie\n- Ada Lovelace",
        "Andrew Wheeler\nAdministrator\n1200 Pennsylvania Avenue\nStop it.",
        "Wir danken Ihnen. Liebe Grüße aus München",
        "Das gilt im Osten Belfasts.",
        "Act now. SEE UPLOAD DOC.",
        "Fund it. Open Source First",
    ],
)
def test_references_figures_and_people_spoken_of_stay(text):
    assert Mask([])(text) == text


@pytest.mark.parametrize(
    "frame",
    [
        "Stop it. Mfg. {} / IT-Leiter",
        "Stop it. С уважение, {}",
        "Stop it.\nLugupidamisega\n{}\nTartu",
        "Stop it. Ευχαριστώ, {}",
        "Stop it in the EU. - {}",
        "Stop it. {}, Dover",
        "Jmenuji se {} a nesouhlasím.",
        "Author: {}\nStop it.",
        "Stop it.\n{} <[e-mail]>\nGo on.",
    ],
)
def test_a_name_that_is_not_known_is_masked_where_it_signs(frame):
    assert Mask([])(frame.format("Otherfirst Otherlast")) == frame.format("[name]")


@pytest.mark.parametrize("name", ["W.Otherlast", "anna otherlast", "Anna j Otherlast", "Anna"])
def test_a_signature_may_be_typed_in_haste(name):
    assert Mask([])(f"Stop it, cordialement, {name}") == "Stop it, cordialement, [name]"


@pytest.mark.parametrize("frame", ["Stop it. For our children, {}", "Üdv! {} vagyok, tanár."])
def test_a_likely_name_needs_no_known_closing_or_opening(frame):
    assert Mask([])(frame.format("Anna Otherlast")) == frame.format("[name]")


def test_brackets_around_a_number_stay():
    assert Mask([])("Us (0470 12 34 56), all (447 706 209 people)") == "Us ([phone]), all (447 706 209 people)"


def test_a_letterhead_loses_its_name_and_address():
    text = "Anna Otherlast\nTestweg 5\n00000 Testtown\nOtherlast has long said that cars are too loud."
    assert Mask([])(text) == "[name]\n[contact]\n[contact]\n[name] has long said that cars are too loud."


def test_a_name_that_signs_one_text_is_masked_in_the_others_and_by_the_stored_mask():
    mask = Mask([""], [], ["Nein. MfG Anna Otherlast"])
    for each in mask, Mask(*json.loads(json.dumps(mask.spec))):
        assert each("No, with friendly greeting Anna Otherlast says") == "No, with friendly greeting [name] says"


PIECES = [
    *"\n ,.-@(:",
    "Regards",
    "Thanks",
    "Anna",
    "Green",
    "van",
    "d'",
    "İ",
    "ß",
    "Dr.",
    "Tel",
    "0123",
    " at ",
    "[name]",
]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), st.text(max_size=12))
def test_masking_only_puts_marks_in_place_of_text(text, name):
    kept = re.split(r"\[(?:name|e-mail|phone|account|contact)]", Mask([name, "Green"])(text))
    assert re.fullmatch(".+".join(map(re.escape, kept)), text, re.S)


def test_a_repeated_extraction_deletes_a_mask_that_was_left_behind(store, files):
    uploaded = layout.key("c", layout.UPLOADED, "1", "paper.txt")
    write_json(files, layout.beside(uploaded, layout.MASKS, ".json"), MASK.spec)
    store.attachments.insert_one({"_id": "a", "status": AttachmentStatus.READ, "uploaded": uploaded})
    extract_attachments(["a"], None, store, files)
    assert not files.versions("c/")


def test_two_phone_numbers_with_a_slash_between_them_are_both_masked():
    assert Mask([])("On 0470 12 34 56/0471 65 43 21.") == "On [phone]/[phone]."


@pytest.mark.parametrize("name", ["maria testlast", "t.f. testlast", "maria Testlast", "testfirst testlast", "maria"])
def test_a_name_typed_in_lower_case_is_masked_where_it_is_announced(name):
    assert Mask([])(f"My name is {name}, and I object.") == "My name is [name], and I object."
