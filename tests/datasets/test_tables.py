import csv
import io
import unicodedata

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from shared.datasets.rows import BadRow, Row
from shared.datasets.tables import Table
from shared.datasets.writers import unguard, write_csv
from shared.errors import BadInput
from tests.command import read_table

ROWS = [
    ["id", "country", "Your view"],
    ["1", "Österreich", "Die Gebühren sind für Bürger zu hoch; bitte ändern, „sofort“."],
    ["2", "NA", 'She said "no", twice.\nThen she left.'],
    ["007", "France", "Très bonne idée, à généraliser"],
]


def as_text(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "t").write_bytes(content if isinstance(content, bytes) else content.encode())
        table = Table(tmp_path / "t", "t.csv")
        return [table.header, *(row.cells if isinstance(row, Row) else row for row in table)]

    return read


SAVED = {
    **{f"separator {mark!r}": as_text(ROWS, delimiter=mark) for mark in ",;\t|"},
    **{name: as_text(ROWS).encode(name) for name in ("utf-8-sig", "utf-16", "cp1252")},
    "decomposed accents": unicodedata.normalize("NFD", as_text(ROWS)),
    "old Mac line ends": as_text(ROWS, lineterminator="\n").replace("\n", "\r"),
    "everything quoted": as_text(ROWS, quoting=csv.QUOTE_ALL),
    "a separator hint": "sep=;\n" + as_text(ROWS, delimiter=";"),
    "a title": "Survey results\n\n" + as_text(ROWS),
    "a padded title": as_text([["Survey results, 2026", "", ""], ["", "", ""], *ROWS], delimiter=";"),
    "a title of two cells": as_text([["Survey on travel", "", "Exported 2026-03-14"], *ROWS]),
    "a short title of two cells": as_text([["Survey on travel", "Exported 2026-03-14"], *ROWS]),
    "Qualtrics' header rows": as_text([["Q1", "Q2", "Q3"], ROWS[0], ['{"ImportId":"QID"}'] * 3, *ROWS[1:]]),
    "a title that is a field's name": as_text([["Responses", "", ""], *ROWS]),
    "a reference above the header": as_text([["Reference", "CON-2026-01", ""], *ROWS]),
    "empty rows": as_text([[], ROWS[0], [], ROWS[1], ["", "", ""], *ROWS[2:], [" "]]),
    "a repeated header": as_text([*ROWS[:2], ROWS[0], *ROWS[2:]]),
    "trailing separators": as_text([ROWS[0], *([*row, ""] for row in ROWS[1:])]),
    "padded cells": as_text([[f"{cell} " for cell in row] for row in ROWS]),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(read, way):
    assert read(SAVED[way]) == ROWS


def test_a_workbook_reads_as_its_csv_does(read):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "Survey results")
        for number, row in enumerate(ROWS, 2):
            sheet.write_row(number, 0, [int(cell) if cell in "12" else cell for cell in row])
        book.add_worksheet("Empty")
    assert read(content.getvalue()) == ROWS


@pytest.mark.parametrize(
    "lines", [["Comment", "I agree, mostly", "Yes, fine", "No, never"], ["Comment", "Good", "Bad"]]
)
def test_commas_in_a_single_column_are_text(read, lines):
    assert read("\n".join(lines)) == [[line] for line in lines]


def test_a_header_is_not_taken_for_a_title_because_one_row_is_too_wide(read):
    assert read("id,text\n1,a,b,c,d,e\n2,fine\n")[0] == ["id", "text"]


@pytest.mark.parametrize(
    ("broken", "reason"),
    [
        ('2,"never closed', "a quotation mark is not closed"),
        ("2", "the row has 1 cells where the header has 2"),
        ("2,one,two", "the row has 3 cells where the header has 2"),
        ("2," + "x" * 1_000_001, "a cell is longer than 1,000,000 characters"),
    ],
    ids=["quote", "short", "long", "huge"],
)
def test_a_bad_row_is_named_by_its_line_and_spares_its_neighbours(read, broken, reason):
    rows = read(f'id,text\n1,"two\nlines"\n{broken}\n3,plain\n4,"quoted, too"\n5,last\n')
    assert rows[1:] == [["1", "two\nlines"], BadRow(4, reason), ["3", "plain"], ["4", "quoted, too"], ["5", "last"]]


def test_two_stray_quotation_marks_do_not_merge_rows(read):
    rows = read('id,text,vote\n1,"More buses,Yes\n2,Cheaper fares,No\n3,Screens of 15",No\n')
    assert rows[1:] == [
        BadRow(2, "a quotation mark is not closed"),
        ["2", "Cheaper fares", "No"],
        ["3", 'Screens of 15"', "No"],
    ]


def test_a_header_with_unnamed_columns_is_no_title(read):
    assert read("Nr,,Meinung,\n1,a,Gut,b\n2,c,Schlecht,d\n")[0] == ["Nr", "", "Meinung", ""]


def test_a_title_above_a_single_column_is_passed_over(read):
    assert read("Survey on travel\nComment\nGood\nBad\n") == [["Comment"], ["Good"], ["Bad"]]


def test_a_typed_cell_may_open_with_a_quotation(read):
    assert read('id,text\n1,"Green" is a slogan\n2,ok\n')[1] == ["1", '"Green" is a slogan']


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"\n \n", "is empty"),
        (b"id,text\n", "has a header but no rows"),
        (bytes(range(256)) * 20, "is a binary file"),
        (b"PK\x03\x04 not really", "is a binary file"),
        (b"<!DOCTYPE html>\n<p>Sign in</p>\n", "holds HTML"),
        (b"[[1, 2],\n[3, 4]]", "holds JSON"),
    ],
)
def test_an_unusable_file_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(BadInput, match=f"^t.csv {cause}"):
        read(content)


CELLS = st.text('ab é,;"\n\t|', max_size=12).map(str.strip)


@given(st.lists(st.lists(CELLS, min_size=2, max_size=2), min_size=1, max_size=8), st.sampled_from(",;\t|"))
def test_any_cells_survive_any_separator(tmp_path_factory, cells, separator):
    rows = [[str(number), *row] for number, row in enumerate(cells)]
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(as_text([["id", "one", "two"], *rows], delimiter=separator).encode("utf-8-sig"))
    assert [row.cells for row in Table(path, "any.csv")] == rows


@given(st.text("=+-@' a1", max_size=6))
def test_written_text_is_never_a_formula_and_can_be_read_back(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    write_csv(path, ["n", "text"], [[1, text]])
    cell = read_table(path)[1][1]
    assert not cell.lstrip().startswith(tuple("=+-@"))
    assert unguard(cell) == text


def test_a_row_that_may_have_shifted_is_set_aside_unless_all_rows_end_so(tmp_path):
    def kinds(text):
        (tmp_path / "t.csv").write_text(text)
        return [type(row) for row in Table(tmp_path / "t.csv", "t.csv")]

    assert kinds("id,view,note\n1,Buses,a\n2,Trams, please,\n3,Bikes,\n") == [Row, BadRow, Row]
    assert kinds("id,view,note\n1,Buses,a,\n2,Trams,,\n3,Bikes,b\n") == [Row] * 3
