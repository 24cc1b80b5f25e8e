import re
from datetime import UTC, datetime

import pytest

from shared.errors import BadInput
from tests.feedback.sources.exports import as_cells, xlsx

DOCKET = (
    "Document ID,Agency ID,Docket ID,Document Type,Posted Date,Is Withdrawn?,Title,Received Date,Duplicate Comments"
)
DOCKET += ",First Name,City,Country,Organization Name,Comment,Content Files,Attachment Files,Page Count"
FILES = "https://files.example/X-1-0003/attachment_1.pdf,https://files.example/X-1-0003/attachment_2.docx"


def comment(number, text, **cells):
    usual = {"Document ID": f"X-1-000{number}", "Docket ID": "X-1", "Document Type": "Public Submission"}
    usual |= {
        "Posted Date": "2024-03-20T04:00Z",
        "Received Date": "03/06/2024",
        "Is Withdrawn?": "false",
        "Comment": text,
    }
    return [
        (usual | {key.replace("_", " "): value for key, value in cells.items()}).get(name, "")
        for name in DOCKET.split(",")
    ]


def test_a_docket_gives_its_comments_and_nothing_of_the_agencys(load):
    rows = [
        comment(
            1, "", Document_Type="Proposed Rule", Title="Clean rivers", Content_Files="https://files.example/r.pdf"
        ),
        comment(
            2,
            "I&#39;m Testlast.<br/>Keep a < b &para.",
            Title="Comment from Testlast, Testfirst",
            Country="United States",
        ),
        comment(3, "See attached", Title="Comment submitted by Clean Air Task Force", Attachment_Files=FILES),
        comment(4, "Gone.", **{"Is Withdrawn?": "true"}),
        comment(
            5,
            "Save the Clean Air Act.",
            Title="Comment from Clean Air",
            Organization_Name="Clean Air",
            Duplicate_Comments="900",
        ),
    ]
    found = load([DOCKET.split(","), *rows])
    assert (found.consultation.id, found.types) == ("X-1", {"Comment": "FREE_TEXT", "Attachment Files": "FILE_UPLOAD"})
    assert [each["Comment"] for each in found.answers.values()] == [
        "I'm [name].\nKeep a < b &para.",
        "See attached",
        "Save the Clean Air Act.",
    ]
    assert [row["reason"] for row in found.set_aside] == [
        "a document of the agency, and no comment",
        "withdrawn at its source",
    ]
    first = found.respondents["X-1-0002"]
    assert (first["date"], first["country_code"], len(found.uploads)) == (datetime(2024, 3, 6, tzinfo=UTC), "US", 2)
    assert "1 of the comments stand for 900" in found.notes


def test_a_docket_listing_without_comments_says_so(load):
    header = ["Document Title", "Document Type", "Attachment Count", "Docket ID", "Document ID"]
    with pytest.raises(BadInput, match="without its comments"):
        load([["Docket:", "X-1"], [], header, ["Comment from someone", "PUBLIC SUBMISSIONS", "N/A", "X-1", "X-1-0002"]])


def table(columns):
    return [list(row) for row in zip(*columns, strict=True)]


ASKED = ["Your views?", "Testlast wants trams.", "Fares are high."]
QUALTRICS = table(
    [code, header, '{"ImportId":"x"}', *cells]
    for code, header, *cells in [
        ["StartDate", "Start Date", "2026-02-01 09:00:00", "2026-02-02 09:00:00", "2026-02-02 10:00:00"],
        ["Status", "Response Type", "IP Address", "IP Address", "Survey Preview"],
        ["IPAddress", "IP Address", "192.0.2.1", "192.0.2.2", ""],
        ["Progress", "Progress", "100", "100", "100"],
        ["Duration (in seconds)", "Duration (in seconds)", "61", "75", "3"],
        ["Finished", "Finished", "True", "True", "True"],
        ["RecordedDate", "Recorded Date", "2026-02-01 09:30:00", "2026-02-02 09:30:00", "2026-02-02 10:30:00"],
        ["ResponseId", "Response ID", "R_1", "R_2", "R_3"],
        ["RecipientLastName", "Recipient Last Name", "Testlast", "", ""],
        ["LocationLatitude", "Location Latitude", "50.1", "50.2", ""],
        ["DistributionChannel", "Distribution Channel", "anonymous", "anonymous", "preview"],
        ["Q_RecaptchaScore", "Q_RecaptchaScore", "0.9", "1", ""],
        ["Q1", *ASKED, "Test"],
        ["Q2_1", "Rate - Bus", "Good", "Poor", "Good"],
        ["Q2_2", "Rate - Rail - at night", "Good", "Good", "Good"],
        ["Q3_First Click", "Timing - First Click", "1.2", "3.4", "0"],
    ]
)
TOOLS = {
    "Qualtrics": QUALTRICS,
    "Qualtrics under a title": [["My survey"], [], [code.upper() for code in QUALTRICS[0]], *QUALTRICS[1:]],
    "Qualtrics workbook": xlsx({"Sheet0": as_cells(QUALTRICS[:2] + QUALTRICS[3:])}),
    "Google Forms": table(
        [
            ["Sygnatura czasowa", "2026/02/01 10:30:00 AM GMT+1", "2026/02/02 10:30:00 AM GMT+1"],
            ["Adres e-mail", "t@example.org", "u@example.org"],
            ["Nazwisko", "Testlast", ""],
            ASKED,
            ["Rate [Bus]", "Good", "Poor"],
            ["Rate [Rail]", "Good", "Good"],
        ]
    ),
    "Microsoft Forms": xlsx(
        {
            "Sheet1": as_cells(
                table(
                    [
                        ["Id", 1, 2],
                        ["Aloitusaika", *(datetime(2026, 2, day, 9, 0) for day in (1, 2))],  # noqa: DTZ001
                        ["Valmistumisaika", *(datetime(2026, 2, day, 9, 30) for day in (1, 2))],  # noqa: DTZ001
                        ["Sähköposti", "t@example.org", "anonymous"],
                        ["Nimi", "Testfirst Testlast", ""],
                        ["Total points", "", ""],
                        ["Viimeisin muokkausaika", "2026-02-03 10:00:00", "2026-02-04 10:00:00"],
                        ASKED,
                        ["Points - Your views?", "", ""],
                        ["Rate: Bus", "Good", "Poor"],
                        ["Rate: Rail", "Good", "Good"],
                    ]
                )
            ),
            "_56F9DC97": as_cells([["ID", "x"], ["1", "y"]]),
            "Notes": as_cells([["Counted by hand"], ["2"]]),
        },
        hidden=["_56F9DC97"],
    ),
    "Citizen Space": table(
        [
            ["What is your name? - Name", "Testfirst Testlast", "Not Answered"],
            ["What is your email address? - Email", "t@example.org", "Not Answered"],
            ASKED,
            ["Your views? - Analyst notes", "Check this.", ""],
            ["Rate: Bus", "Good", "Poor"],
            ["Rate: Rail", "Good", "Good"],
            ["Last Modified Date", "2026-02-05 09:00:00", "2026-02-06 09:00:00"],
            ["Response ID", "ANON-AAAA-AAAA-1", "ANON-AAAA-AAAA-2"],
            ["IP Address", "192.0.2.1", "2001:db8::1"],
            ["Created Date", "2026-02-01 09:00:00", "2026-02-02 09:00:00"],
            ["Citizen Space Version", "v8", "v8"],
            ["Consultation State", "open", "open"],
            ["Browser Identification", "Mozilla/5.0", "Mozilla/5.0"],
            ["Submitted Date", "2026-02-01 09:30:00", "2026-02-02 09:30:00"],
            ["Visited Pages", "Introduction", "Introduction"],
        ]
    ),
    "SurveyMonkey": table(
        [
            ["Respondent ID", "", "11", "12"],
            ["Collector ID", "", "5", "5"],
            ["Start Date", "", "2026-02-01 09:00:00", "2026-02-02 09:00:00"],
            ["End Date", "", "2026-02-01 09:30:00", "2026-02-02 09:30:00"],
            ["IP Address", "", "192.0.2.1", "192.0.2.2"],
            ["About you", "Name", "Testlast", ""],
            ["", "Email Address", "t@example.org", ""],
            [ASKED[0], "Open-Ended Response", *ASKED[1:]],
            ["Rate", "Bus", "Good", "Poor"],
            ["", "Rail", "Good", "Good"],
        ]
    ),
}


@pytest.mark.parametrize("tool", TOOLS)
def test_only_what_was_asked_is_a_question(load, tool):
    found = load(TOOLS[tool])
    assert [(each.stem, each.type) for each in found.consultation.questions] == [
        ("Your views?", "FREE_TEXT"),
        *[("Rate", "SINGLE_CHOICE")] * 2,
    ]
    assert sorted(each["Your views?"] for each in found.answers.values()) == ["Fares are high.", "[name] wants trams."]
    assert sorted(each["date"] for each in found.respondents.values()) == [
        datetime(2026, 2, n, 9, 30, tzinfo=UTC) for n in (1, 2)
    ]
    assert not re.search(r"Testlast|example\.org|192\.0|Not Answered", found.everything)


def test_sheets_that_could_each_hold_the_responses_are_not_guessed_between(load):
    sheet = as_cells([["id", "Comments"], ["1", "Trams."]])
    with pytest.raises(BadInput, match=r"several sheets \(2025, 2026\)"):
        load(xlsx({"2025": sheet, "2026": sheet, "Notes": as_cells([["Mine"]])}))


def test_two_exports_without_ids_count_the_responses_that_they_share_once(load):
    older = TOOLS["Google Forms"]
    found = load(older[:2], older)
    assert (len(found.answers), [row["reason"] for row in found.set_aside]) == (2, ["an exact repeat of another row"])


def test_a_date_that_cannot_be_read_is_named(load):
    found = load([["Date", "Comments"], ["2026-02-01", "Trams."], ["last week", "Buses."]])
    assert "left empty: 1, first on line 3" in found.notes


@pytest.mark.parametrize(
    ("cells", "choices"),
    [
        (["Bus;Rail; Metro", "Rail; Metro;Car", "Car", "Bus;Car"] * 3, ["Bus", "Car", "Rail; Metro"]),
        (
            ["Bus; Rail (tram; Metro)", "Rail (tram; Metro); Car", "Car", "Bus; Car"] * 3,
            ["Bus", "Car", "Rail (tram; Metro)"],
        ),
        (["Bus; Rail; at night", "Rail; at night; Car", "Car", "Bus; Car"] * 3, ["Bus", "Car", "Rail; at night"]),
        (["Bus; Car; other", "Car", "Bus; Car", "Bus"] * 3, ["Bus", "Car", "other"]),
        (["Bus; Rail; Metro", "Car", "Bus; Car", "Bus"] * 3, ["Bus", "Car", "Metro", "Rail"]),
        (["Bus;Car;", "Car;", "Rail;Bus;", "Rail;"] * 3, ["Bus", "Car", "Rail"]),
    ],
)
def test_a_choice_may_contain_the_separator(load, cells, choices):
    assert load([["id", "Modes"], *enumerate(cells)]).questions["Modes"].choices == choices


@pytest.mark.parametrize(
    ("sender", "masked"),
    [
        ("Clean Water Action", False),
        ("Maria de la Testcruz", True),
        ("Testfirst Testlast", True),
        ("Garden Club", False),
    ],
)
def test_only_a_person_in_a_comments_title_is_masked(load, sender, masked):
    found = load([DOCKET.split(","), comment(2, f"So says {sender} today.", Title=f"Comment from {sender}")])
    assert found.answers["X-1-0002"]["Comment"] == f"So says {'[name]' if masked else sender} today."


@pytest.mark.parametrize(
    "rows",
    [
        [["ID", "Start time", "End", "Email", "What else?"], [1, *["2026-01-01 10:00:00"] * 2, "anonymous", "Tram."]],
        [["Is the new name good? - Name", "Response ID", "Visited Pages"], ["Tram.", "1", "Introduction"]],
    ],
)
def test_a_question_in_the_place_of_a_name_stays_one(load, rows):
    assert list(load(rows).answers["1"].values()) == ["Tram."]


@pytest.mark.parametrize(
    "header", ["Quel est votre nom ?", "¿Cuál es tu nombre?", "Wie heißen Sie?", "Wat is je naam?"]
)
def test_a_name_that_is_asked_for_in_a_sentence_is_not_stored(load, header):
    privacy = "Datenschutzeinstellungen für die Veröffentlichung des Beitrags"
    found = load([[header, "Name der Organisation", privacy, "Warum?"], ["Testlast", "Hiddenorg", "Anonym", "Trams."]])
    assert (list(found.types), re.search("Testlast|Hiddenorg", found.everything)) == (["Warum?"], None)
