"""answers.xlsx, in a real reader."""

import re
import zipfile
from collections import Counter, defaultdict

import pytest
from hypothesis import example as also
from hypothesis import given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from shared.reporting import workbook_sheets
from shared.reporting.tabulation import UNTHEMED, type_name
from shared.reporting.workbook import write_workbook
from tests.reporting.made_up import consultation, response


def read(path):
    book = CalamineWorkbook.from_path(path)
    return {name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names}


def test_there_is_a_row_for_each_respondent_and_true_summaries(example):
    sheets = read(example.out / "answers.xlsx")
    header, *rows = sheets["Responses"]
    column = header.index("Q4. What should change first in your city?")
    asked = [answer for answer in example.texts if answer["question_order"] == "004"]
    assert {row[0]: row[column] for row in rows} == {row["feedback_id"]: row["freetext_answer"] for row in asked}
    yes = sum(answer["closed_answer_texts"] == ["Yes"] for answer in example.answers)
    question = "Should drivers pay to enter the city centre?"
    assert [5, question, "Yes", yes, 68, yes, 68] in [row[:7] for row in sheets["Closed questions"]]
    assert {row[2]: row[3] for row in sheets["Themes"] if row[0] == 4} == Counter(
        t for row in asked for t in row["themes"]
    )
    types = {row[1]: row[2] for row in sheets["Respondents"] if row[0] == "Respondent type"}
    assert types == Counter(row["respondent_type"] for row in asked)
    assert list(sheets)[:2] == ["Responses", "Contents"]
    listed = {row[0]: row[1] for row in sheets.pop("Contents")[1:] if row[1] != ""}
    assert listed == {name: len(rows) - 1 for name, rows in sheets.items()}


@pytest.mark.parametrize(
    ("fixture", "sheet", "group_of"),
    [
        ("example", "By type", lambda row: type_name(row["respondent_type"])),
        ("campaigns", "By country", lambda row: row["feedback_country"]),
        ("campaigns", "By country, no campaigns", lambda row: not row["campaign_id"] and row["feedback_country"]),
    ],
)
def test_cross_tabulations_agree_with_the_answers(request, fixture, sheet, group_of):
    outcome, expected = request.getfixturevalue(fixture), Counter()
    for answer in filter(group_of, outcome.answers):
        for label in "Answered (base)", *(answer["closed_answer_texts"] or answer["themes"]):
            expected.update((int(answer["question_order"]), label, group) for group in ("All", group_of(answer)))
    (header, *rows), found = read(outcome.out / "answers.xlsx")[sheet], Counter()
    for row in (row for row in rows if row[2] not in UNTHEMED.values()):
        for group, count, share in zip(header[3::2], row[3::2], row[4::2], strict=True):
            found[row[0], row[2], group] += count or 0
            if share != "":
                assert share == pytest.approx(count / expected[row[0], "Answered (base)", group])
    assert +found == expected


def test_languages_divide_each_base(example):
    header, *rows = read(example.out / "answers.xlsx")["By language"]
    assert "German" in header
    assert all(row[3] == sum(filter(None, row[5::2])) for row in rows)


def test_rows_and_columns_past_the_limits_go_on_in_further_sheets(tmp_path, monkeypatch):
    asked = consultation(closed=3, opened=3)
    responses = [response(asked, number, f"Text {number}", country=f"Land {number}") for number in range(20)]
    write_workbook(tmp_path / "whole.xlsx", asked, responses)
    monkeypatch.setattr(workbook_sheets, "SHEET_ROWS", 9)
    monkeypatch.setattr(workbook_sheets, "SHEET_COLUMNS", 12)
    write_workbook(tmp_path / "split.xlsx", asked, responses)

    def cells(sheets):
        found = Counter()
        for name, (header, *rows) in sheets.items():
            table, keys = re.sub(r"( [A-Z])?( \d+)?$", "", name), 3 if name.startswith("By") else 1
            pairs = ((row, pair) for row in rows for pair in zip(header[keys:], row[keys:], strict=True))
            found.update((table, *row[:keys], *pair) for row, pair in pairs if table != "Contents")
        return found

    split = read(tmp_path / "split.xlsx")
    assert {"Responses B", "Responses C 3", "By country D 2"} <= set(split)
    assert all(len(rows) <= 9 and len(rows[0]) <= 12 for rows in split.values())
    assert cells(split) == cells(read(tmp_path / "whole.xlsx"))


def test_more_columns_than_excel_has_lose_no_answer(tmp_path):
    asked = consultation(closed=0, opened=2731)
    write_workbook(tmp_path / "t.xlsx", asked, [response(asked, 1, "More trams")])
    sheets = read(tmp_path / "t.xlsx")
    assert len(sheets["Responses"][0]) == 16_384
    assert sheets["Responses B"][1][0] == "r1"
    assert (sheets["Responses"][1] + sheets["Responses B"][1]).count("More trams") == 2731


@settings(max_examples=15)
@given(st.text(st.characters(codec="utf-8"), min_size=1), st.sampled_from([1, 9000]))
@also('=HYPERLINK("http://example.org")', 1)
@also("http://example.org", 1)
@also("<r><t>x\x07</t>&</r>", 1)
@also("_x0041_", 1)
@also("🚋", 16_384)
def test_any_text_comes_back_whole_and_is_no_formula_or_link(tmp_path_factory, piece, times):
    text, path = piece * times, tmp_path_factory.mktemp("book") / "t.xlsx"
    asked = consultation(header=text)
    write_workbook(path, asked, [response(asked, 1, text, choice=text)])
    sheets, rests = read(path), defaultdict(str)
    for _, _, rest, *place in sheets.get("Long texts", [])[1:]:
        rests[tuple(place)] += rest

    def whole(sheet, cell):
        start = sheets[sheet][int(cell[1]) - 1][ord(cell[0]) - ord("A")]
        return start.removesuffix(workbook_sheets.CONTINUED) + rests[sheet, cell]

    assert [whole("Responses", cell) for cell in ("G1", "G2", "H2")] == [f"Q1. {text} 1", text, text]
    assert whole("Closed questions", "C2") == whole("By type", "C3") == text
    assert all(
        len(str(cell).encode("utf-16-le")) <= 2 * 32_767 for rows in sheets.values() for row in rows for cell in row
    )
    with zipfile.ZipFile(path) as book:
        assert not any(re.search(rb"<f[ >]|<hyperlink", book.read(name)) for name in book.namelist())
