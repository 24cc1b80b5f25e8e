from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shared.datasets.exports import Grid
from shared.datasets.rows import Row
from shared.errors import BadInput
from shared.feedback.sources.eusurvey_sheets import read_eusurvey_sheets
from tests.feedback.sources.exports import LONGEST_CELL, eusurvey_sheets, ods, uuid, xls, xlsx, zipped

WALK = "Walking; also by wheelchair"
MODES, WHY = "Which do you use?", "Please explain"
BUS, RAIL = "Rate each: how good is it?: Bus", "Rate each: how good is it?: Rail: night trains"
HEADER = [MODES, WHY, BUS, RAIL, "Stars: Overall", "Upload", "Contribution ID", "User name", "Creation date"]


def when(day):
    return datetime(2026, 2, day, 9, 30, day)  # noqa: DTZ001


ROWS = [
    [f"Bus; {WALK}", "Testuser walks a lot.", "Good", "Poor", "6/10", "paper.txt", uuid(1), "Testuser", when(1)],
    [WALK, "Fares are high.", "Poor", "Poor", "3/10", "paper.txt", uuid(2), "", when(2)],
    ["Bus; Car", "", "Good", "Good", "6/10", "", uuid(3), "", when(3)],
    [f"Car; {WALK}", "Trams, please.", "Good", "Good", "9/10", "", uuid(4), "", when(4)],
]
TYPES = ["MULTIPLE_CHOICE", "FREE_TEXT", "SINGLE_CHOICE", "SINGLE_CHOICE", "SINGLE_CHOICE", "FILE_UPLOAD"]
FIRST = {
    MODES: ["Bus", WALK],
    WHY: "[name] walks a lot.",
    BUS: "Good",
    RAIL: "Poor",
    "Stars: Overall": "6/10",
    "Upload": "paper.txt",
}


def results_xml(ids=uuid, extra=""):
    answer_sets = f"""
    <AnswerSet id="{ids(1)}" create="2026-02-01_09-30-01" lang="EN" user="t@example.org" userlogin="Testuser">
      <Answer qid="q1" aid="bus"/><Answer qid="q1" aid="walk"/><Answer qid="q2">Testuser walks a lot.</Answer>
      <Answer aid="good" qid="m1"/><Answer aid="poor" qid="m2"/><Answer qid="r1">6/10</Answer>
      <Answer qid="up">paper.txt</Answer>
    </AnswerSet>
    <AnswerSet id="{ids(2)}" create="2026-02-02_09-10-02" lang="FR"><Answer qid="q1" aid="bus"/>{extra}</AnswerSet>"""
    return f"""<?xml version="1.0" encoding="UTF-8"?>
    <Results create="2026-03-01_12-00-00"><Survey id="7" uid="{uuid(7)}" alias="CityTravel">
    <Elements lang="FR"><Question id="q1" type="Multiple Choice">Lesquels ?</Question></Elements>
    <Elements lang="EN">
      <Section id="s" type="Section">Travel</Section><Text id="t" type="Text">Welcome</Text>
      <Question id="q1" type="Multiple Choice">Which do &lt;b&gt;you&lt;/b&gt;&amp;nbsp;use?&lt;br&gt;</Question>
      <Answer id="walk" type="Choice Answer" dependentElements="q2;q9">{WALK}</Answer>
      <Answer id="ferry" type="Choice Answer">Ferry</Answer><Answer id="bus" type="Choice Answer">Bus</Answer>
      <Question id="line" type="Line"></Question>
      <Question id="q2" type="Free Text">{WHY}</Question>
      <MatrixTitle id="m" type="Matrix">Rate each: how good is it?</MatrixTitle>
      <MatrixQuestion id="m1" type="Single Choice Matrix Question">Bus</MatrixQuestion>
      <MatrixQuestion id="m2" type="Single Choice Matrix Question">Rail: night trains</MatrixQuestion>
      <MatrixAnswer id="poor" type="Matrix Answer">Poor</MatrixAnswer>
      <MatrixAnswer id="good" type="Matrix Answer">Good</MatrixAnswer>
      <MatrixCell qid="m1" aid="poor" dependentElements="q3"/>
      <Question id="r" type="Rating">Stars</Question>
      <RatingQuestion id="r1" type="Rating">Stars: Overall</RatingQuestion>
      <Question id="up" type="File Upload">Upload</Question>
      <Question id="q3" type="Free Text">What went wrong?</Question>
      <TableTitle id="tt" type="Table">Trips</TableTitle><TableQuestion id="t1">Monday</TableQuestion>
      <TableAnswer id="ta">To</TableAnswer><TableAnswer id="tb">From</TableAnswer>
      <Question id="rank" type="Ranking">Order these</Question>
      <RankingItem id="i1">Speed</RankingItem><RankingItem id="i2">Price</RankingItem>
      <Question id="cars" type="Number">Which id?</Question>
      <Question id="mail" type="E-mail">How do we reach you?</Question>
    </Elements></Survey><Answers>{answer_sets}</Answers></Results>"""


@pytest.mark.parametrize("save", [xls, xlsx, ods])
def test_each_workbook_format_gives_the_same_responses(load, save):
    found = load(save(eusurvey_sheets(HEADER, ROWS)))
    assert (found.consultation.id, found.consultation.kind) == ("CityTravel", "EUSurvey")
    assert list(found.types.values()) == TYPES
    assert found.answers[uuid(1)] == FIRST
    assert found.questions[MODES].choices == ["Bus", "Car", WALK]
    assert found.questions[BUS].stem == found.questions[RAIL].stem == "Rate each: how good is it?"
    assert found.respondents[uuid(2)]["date"] == when(2).replace(tzinfo=UTC)


def test_a_sheet_saved_as_csv_is_still_recognised(load):
    found = load([["Alias", "CityTravel"], ["Export Date", "01/03/2026"], [], HEADER, *ROWS])
    assert (found.consultation.id, found.answers[uuid(1)]) == ("CityTravel", FIRST)


@pytest.mark.parametrize("save", [xls, xlsx])
def test_continuation_sheets_and_spilt_texts_are_put_together(load, save):
    header = [*(f"Describe point {n}" for n in range(300)), "Contribution ID"]
    rows = [[*(f"Point {n} of {row}." for n in range(300)), uuid(row)] for row in range(4)]
    long = " ".join(f"word{n}" for n in range(9000))
    rows[0][5], rows[1][253], rows[1][270], rows[2][299] = long, long[:40000], long[::-1], "x" * LONGEST_CELL
    found = load(save(eusurvey_sheets(header, rows)))
    assert found.answers == {row[-1]: dict(zip(header[:-1], row, strict=False)) for row in rows}
    assert found.consultation.last_import.read == 4


@settings(max_examples=40)
@given(st.lists(st.lists(st.sampled_from([0, 1, LONGEST_CELL, 40_000, 70_000]), min_size=5, max_size=5), max_size=4))
def test_any_lengths_in_any_columns_come_back_whole(lengths):
    # Long texts stand on both sides of the edge between two sheets.
    header = [f"Describe point {n}" for n in range(258)]
    rows = [
        ["Text"] * 252 + [(f"{row}-{at}." * length)[:length] for at, length in enumerate(sizes)] + ["End"]
        for row, sizes in enumerate([*lengths, [1] * 5])
    ]
    grids = []
    for name, cells in eusurvey_sheets(header, rows).items():
        lines = sorted({line for line, _ in cells})
        grids.append(Grid([Row(n + 1, [str(cells.get((n, at), "")) for at in range(255)]) for n in lines], name))
    assert [row.cells for row in read_eusurvey_sheets(grids, "results")] == rows


def test_a_missing_continuation_sheet_is_named(load):
    sheets = eusurvey_sheets(HEADER, ROWS, width=3)
    del sheets["Content1"]
    with pytest.raises(BadInput, match="lacks the sheet Content1"):
        load(xlsx(sheets))


def test_a_zip_gives_its_numbered_parts_and_each_respondent_their_own_upload(load):
    members = {
        "export.xls": xls(eusurvey_sheets(HEADER, ROWS[:2])),
        "export_1.xls": xls(eusurvey_sheets(HEADER, ROWS[2:])),
        f"{uuid(1)}/Upload_1/paper.txt": "First paper",
        f"{uuid(2)}/Upload_1/paper.txt": "Second paper",
        f"{uuid(2)}/Upload_1/figures.csv": "id,Comments\n9,Not a response",
        "__MACOSX/._export.xls": "",
    }
    found = load(zipped(members))
    assert (found.consultation.id, len(found.answers)) == ("CityTravel", 4)
    assert found.uploads == {(uuid(1), "paper.txt"): "First paper", (uuid(2), "paper.txt"): "Second paper"}


def test_a_part_that_cannot_be_read_stops_the_run(load):
    with pytest.raises(BadInput, match=r"export_1\.xls is a binary file"):
        load(zipped({"export.xls": (whole := xls(eusurvey_sheets(HEADER, ROWS))), "export_1.xls": whole[:600]}))


@pytest.mark.parametrize(
    "names",
    [
        "Einladungsnummer|Kennnummer des Beitrags|Benutzername|Erstellungsdatum|Letzte Aktualisierung|Sprachen",
        "Numer zaproszenia|Identyfikator odpowiedzi|Użytkownik|Data utworzenia|Ostatnia aktualizacja|Języki",
    ],
)
@pytest.mark.parametrize("user", ["t@example.org", "ntestus", ""])
def test_metadata_is_known_in_any_language(load, names, user):
    rows = [[row[1] or "None.", "", uuid(n), user, when(n), when(20), "PL"] for n, row in enumerate(ROWS, 1)]
    found = load(xlsx(eusurvey_sheets([WHY, *names.split("|")], rows)))
    assert list(found.types) == [WHY]
    assert found.respondents[uuid(3)] == {"date": when(3).replace(tzinfo=UTC), "language": "pl", "anonymous": False}


def test_an_anonymous_survey_keeps_every_response_and_no_organisation(load):
    rows = [[f"Hiddenorg says {n}.", "Hiddenorg", "Anonymous", "Anonymous", when(n)] for n in (1, 2, 3)]
    found = load(xlsx(eusurvey_sheets([WHY, "Organisation name", *HEADER[-3:]], rows)))
    assert (len(found.answers), found.set_aside) == (3, [])
    assert "Hiddenorg" not in found.everything


@pytest.mark.parametrize(("gap", "separator"), [("", "; "), (" ", ";")])
def test_assigned_values_are_dropped_and_show_where_a_choice_ends(load, gap, separator):
    def assigned(*choices):
        return separator.join(f"{choice}{gap}(ID{len(choice)})" for choice in choices)

    header = [f"{MODES} (ID1)", "Which cloud? (Q_2)", "Trips Monday (ID3):To (ID4)", "Creation date"]
    rows = [
        [assigned("Bus (night)", "Rail; Metro"), "Ours (EOSC)", "Work", when(1)],
        [assigned("Rail; Metro"), "", "Work", when(2)],
    ]
    found = load(xlsx(eusurvey_sheets(header, rows)))
    assert found.types == {MODES: "MULTIPLE_CHOICE", "Which cloud?": "FREE_TEXT", "Trips Monday:To": "FREE_TEXT"}
    assert {MODES: ["Bus (night)", "Rail; Metro"], "Which cloud?": "Ours (EOSC)", "Trips Monday:To": "Work"} in list(
        found.answers.values()
    )


@pytest.mark.parametrize("prefix", ["", f"{MODES}: "])
def test_a_column_for_each_choice_gives_their_order_and_is_no_question(load, prefix):
    choices = ["Car", "Rail; Metro", "Ferry", "Bus"]
    picks = [["Car", "Bus"], ["Rail; Metro"], ["Rail; Metro", "Bus"]]
    rows = [
        [";".join(own), *("Yes" if each in own else "No" for each in choices), "Yes", uuid(n)]
        for n, own in enumerate(picks)
    ]
    found = load(
        xlsx(eusurvey_sheets([MODES, *(prefix + each for each in choices), "Agree?", "Contribution ID"], rows))
    )
    assert (list(found.types), found.questions[MODES].choices) == ([MODES, "Agree?"], choices)
    assert [answers[MODES] for answers in found.answers.values()] == picks


def test_the_commissions_standard_questions_describe_the_respondent(load):
    privacy = (
        "Contribution publication privacy settings The Commission will publish the responses to this consultation."
    )
    header = ["I am giving my contribution as", "First name", "Email (this won't be published)", "Organisation name"]
    header += ["Country of origin Please add your country of origin, or that of your organisation.", privacy, privacy]
    header += ["I agree with the personal data protection provisions", WHY, "Contribution ID"]
    public = "Public Organisation details and respondent details are published."
    rows = [
        [
            "Company/business",
            "Testfirst",
            "t@example.org",
            "Openorg",
            "Czechia",
            "",
            public,
            "checked",
            "Yes!",
            uuid(1),
        ],
        ["Trade union", "", "", "Hiddenorg", "AT - Austria", "Anonymous Only the type.", "", "checked", "No!", uuid(2)],
    ]
    found = load(xlsx(eusurvey_sheets(header, rows)))
    assert list(found.types) == [WHY]
    assert [(each["type"], each["country_code"], each.get("organisation")) for each in found.respondents.values()] == [
        ("COMPANY", "CZ", "Openorg"),
        ("TRADE_UNION", "AT", None),
    ]


def test_xml_gives_types_choices_in_order_and_parents(load):
    extra = '<Answer qid="t1" aid="tb">Home</Answer><Answer qid="t1" aid="ta"/><Answer qid="rank">i2;i1;</Answer>'
    extra += '<Answer qid="cars">bus</Answer>'
    found = load(results_xml(extra=f'{extra}<Answer qid="gone">Kept too.</Answer><Answer qid="q3">Yes</Answer>'))
    assert (found.consultation.id, list(found.types.values())[:6]) == ("CityTravel", TYPES)
    assert found.answers[uuid(1)] == FIRST
    assert found.answers[uuid(2)] == {
        MODES: ["Bus"],
        "What went wrong?": "Yes",
        "Trips Monday:From": "Home",
        "Which id?": "bus",
        "Order these": ["Price", "Speed"],
        "Deleted question gone": "Kept too.",
    }
    assert (found.questions[MODES].choices, found.questions[BUS].choices) == ([WALK, "Ferry", "Bus"], ["Poor", "Good"])
    assert found.types["What went wrong?"] == "FREE_TEXT"
    parents = {header: found.consultation.parent_of(question) for header, question in found.questions.items()}
    assert {header: parent.header for header, parent in parents.items() if parent} == {
        WHY: MODES,
        "What went wrong?": BUS,
    }
    assert found.respondents[uuid(2)] == {
        "date": when(2).replace(minute=10, tzinfo=UTC),
        "language": "fr",
        "anonymous": False,
    }
    assert "How do we reach you?" not in found.types


def test_xml_and_sheets_of_one_survey_are_one_consultation(load):
    load(results_xml())
    found = load(xlsx(eusurvey_sheets(HEADER, ROWS)))
    assert (len(found.answers), found.answers[uuid(1)]) == (4, FIRST)
    assert found.questions[MODES].choices == [WALK, "Ferry", "Bus", "Car"]
    found = load(xlsx(eusurvey_sheets(HEADER, ROWS[:2])), replace=True)
    assert found.questions[MODES].choices == [WALK, "Ferry", "Bus"]


def test_xml_of_an_anonymous_survey_in_a_zip_with_uploads(load):
    members = {"results.xml": results_xml(lambda _: "Anonymous"), f"up/{uuid(9)}_paper.txt": "First paper"}
    found = load(zipped(members))
    assert (len(found.answers), list(found.uploads.values())) == (2, ["First paper"])


def test_a_later_export_without_ids_takes_the_place_of_the_earlier(load):
    header, rows = [WHY, "Creation date"], [["Fares are high.", when(1)], ["Trams, please.", when(2)]]
    load(xlsx(eusurvey_sheets(header, rows)))
    found = load(xlsx(eusurvey_sheets(header, [["Fares are too high.", when(1)], rows[1]])))
    assert sorted(each[WHY] for each in found.answers.values()) == ["Fares are too high.", "Trams, please."]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<?xml version='1.0'?><rows><row/></rows>", "not EUSurvey's results"),
        (results_xml()[:-30], "broken XML"),
        ('<?xml version="1.0"?><!DOCTYPE Results [<!ENTITY a "b">]><Results>&a;</Results>', "declares XML entities"),
        ("<Results><Survey alias='x'/><Answers/></Results>", "no column of answers"),
        (zipped({"paper.pdf": "%PDF"}), "holds no table of responses"),
        (zipped({"results.xml": results_xml()}).replace(b"Ferry", b"Fairy"), "damaged, or needs a password"),
    ],
    ids=range(6),
)
def test_an_unusable_file_is_refused_with_its_cause(load, content, cause):
    with pytest.raises(BadInput, match=cause):
        load(content)


def test_parts_without_ids_add_up_when_they_come_one_by_one(load):
    header = [WHY, "Creation date"]
    load(xlsx(eusurvey_sheets(header, [["Fares are high.", when(1)]])))
    assert len(load(xlsx(eusurvey_sheets(header, [["Trams, please.", when(2)]]))).answers) == 2


def test_a_response_in_both_the_xml_and_a_workbook_counts_once(load):
    found = load(results_xml(), xlsx(eusurvey_sheets(HEADER, [ROWS[0], ROWS[2]])))
    assert (len(found.answers), [row["reason"] for row in found.set_aside]) == (3, ["an exact repeat of another row"])


def test_questions_that_look_like_its_own_columns_stay_questions(load):
    header = ["Discussion", "Should you be able to remain anonymous online?", "Where do you trade"]
    found = load(xlsx(eusurvey_sheets(header, [["Fares are high.", "Yes", "DE"], ["Trams, please.", "No", "FR"]])))
    assert list(found.types) == header


def test_an_interrupted_first_import_goes_on_under_the_same_id(load, store, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):  # noqa: PT012
        patch.setattr(store, "delete_answers", lambda _: 1 / 0)
        load(results_xml())
    assert load(results_xml()).consultation.id == "CityTravel"
