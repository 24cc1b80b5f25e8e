"""Files that could be read in more than one way."""

import gzip
import io
from datetime import timedelta

import pytest
import xlsxwriter
from hypothesis import example, given
from hypothesis import strategies as st

from cli.main import run
from shared.datasets.options import ReadOptions
from shared.datasets.rows import BadRow
from shared.datasets.tables import Table
from shared.datasets.writers import write_table
from shared.errors import BadInput
from tests.datasets.reading import read, table_of

STRAY = 'name,size,n\nann,"big,1\nbob,small,2\ncy,12",3\ndee,e,4\n'


@pytest.mark.parametrize("options", [None, ReadOptions()], ids=["export", "dataset"])
@pytest.mark.parametrize(
    ("name", "content", "start"),
    [
        ("t.csv", "Ort;Preis, EUR\nBonn;2,5\nKiel;4,5\n", [["Ort", "Preis, EUR"], ["Bonn", "2,5"]]),
        ("t.csv", "Ort;Preis, EUR\nBonn;2,5\nKiel;4,5\nUlm;x;6,5\n", [["Ort", "Preis, EUR"], ["Bonn", "2,5"]]),
        ("t.csv", "kg, net;EUR, net\n1,5;2,5\n3,5;4,5\n", [["kg, net", "EUR, net"], ["1,5", "2,5"]]),
        ("t.csv", "City, land\tn\nBonn, DE\t2\nKiel, DE\t4\n", [["City, land", "n"], ["Bonn, DE", "2"]]),
        ("t.TSV", "a,b,c\td\nx,y,z\t4\nu,v,w\t8\n", [["a,b,c", "d"], ["x,y,z", "4"]]),
        ("t.csv", "id, tags\n1, a;b\n2, c;d\n3, e;f\n", [["id", "tags"], ["1", "a;b"]]),
        ("t.csv", 'id,t\n1,"St 1\n1000, Ath\n20, B"\n2,x\n', [["id", "t"], ["1", "St 1\n1000, Ath\n20, B"]]),
        ("t.csv", 'id,t\n1,"line\n2,other"\n3,z\n', [["id", "t"], ["1", "line\n2,other"], ["3", "z"]]),
        ("t.csv", "Survey;Eurostat\n\nname;city\na;Rome\n", [["name", "city"], ["a", "Rome"]]),
        ("t.csv", "Source:;Eurostat\nUpdated:;March\n\nOrt;Land\nUlm;DE\n", [["Ort", "Land"], ["Ulm", "DE"]]),
        ("t.csv", "Ort;Land\n\nUlm;DE\nLinz;AT\n", [["Ort", "Land"], ["Ulm", "DE"]]),
        ("t.csv", ",capital\nFrance,Paris\nItaly,Rome\n", [["", "capital"], ["France", "Paris"]]),
        ("t.csv", "Country,,\nBE,x,y\nFR,u,v\n", [["Country", "", ""], ["BE", "x", "y"]]),
        ("t.csv", "Feedback,,\nNr,Land,Ort\n1,u,v\n", [["Nr", "Land", "Ort"], ["1", "u", "v"]]),
    ],
)
def test_separators_quotes_and_titles(tmp_path, options, name, content, start):
    (tmp_path / name).write_text(content)
    table = Table(tmp_path / name, name, options)
    assert [table.header, *(row[1] for row in table)][: len(start)] == start


@pytest.mark.parametrize(
    ("content", "note"),
    [
        ("a;b,c\nx;y,z\n", "';' fits as well"),
        (STRAY, "Lines 2 to 4 were read as one row"),
        ("Report 2024,Eurostat\nname,city\na,Paris\nb,Rome\n", "Line 2 may be a header"),
        ("Bericht;Eurostat\n\nOrt;Land\nUlm;DE\n", "Line 3 may be a header"),
    ],
)
def test_what_stays_open_is_reported(tmp_path, content, note):
    assert note in " ".join(table_of(tmp_path, content).notes)


def test_merged_lines_far_down_are_named_unless_the_quote_is_given(tmp_path, capsys):
    (path := tmp_path / "t.csv").write_text(STRAY.replace("\n", "\n" + "a,b,1\n" * 5000, 1))
    for options, count in ([], 1), (["--quote", '"'], 0):
        assert run(["data", "convert", str(path), "--out", str(tmp_path / "t.json"), *options]) == 0
        assert capsys.readouterr().err.count("Lines 5002 to 5004") == count


def test_an_export_sets_aside_a_quotation_that_an_inch_mark_closes(tmp_path):
    (tmp_path / "t").write_text(STRAY)
    rows = list(Table(tmp_path / "t", "t"))
    assert (rows[0], rows[2].cells) == (BadRow(2, "a quotation mark is not closed"), ["cy", '12"', "3"])


CELL = st.text("1a,;|\t\n", max_size=6).map("1{}1".format)


@pytest.mark.parametrize("format", ["csv", "tsv"])
@given(st.lists(st.tuples(CELL, CELL), min_size=1, max_size=4), st.sampled_from(["a;b;c", "a,b", "a|b", "a"]))
@example([("1;2;3", "4"), ("5;6;7", "8")], "a;b;c")
@example([("1", "x\n2,y\n3,z")], "a")
def test_what_is_written_reads_back(tmp_path_factory, format, rows, name):
    write_table(path := tmp_path_factory.getbasetemp() / f"back.{format}", format, [name, "d"], rows)
    table = Table(path, path.name, ReadOptions())
    assert (table.header, [row[1] for row in table]) == ([name, "d"], list(map(list, rows)))


@pytest.mark.parametrize("page", ["<table hidden><tr><th>a<tr><td>{}</table>", "{{|\n! a\n|-\n| {}\n|}}"])
@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("2<sup>-3</sup>", "2⁻³"),
        ("1<sup>st</sup>", "1st"),
        ('<span style="display: none">0010</span>10', "10"),
        ("10<span hidden>0010</span>", "10"),
    ],
)
def test_a_cell_reads_as_the_page_shows_it(tmp_path, page, cell, text):
    assert read(tmp_path, page.format(cell)) == [["a"], [text]]


def test_wiki_templates_are_not_guessed(tmp_path):
    content = "{|\n! a !! b !! c\n|-\n| {{convert|5|km|mi}} || [[File:x.png|20px]] X&amp;Y || {{sort|01|One}}\n|}"
    assert read(tmp_path, content)[1] == ["{{convert|5|km|mi}}", "X&Y", "One"]


def test_a_workbook_declares_its_numbers_and_counts_hours_past_a_day(tmp_path):
    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for at, row in enumerate([["id", "rate", "typed", "time"], [1, 1.125, "2,5"], [2, None, 3], [3, 2, 3]], 2):
            sheet.write_row(at, 0, row)
        sheet.write_datetime(3, 3, timedelta(hours=36), book.add_format({"num_format": "[h]:mm"}))
    table = table_of(tmp_path, content.getvalue())
    assert table.types == ["integer", "number", "string", "string"]
    assert next(iter(table)).cells == ["1", "1.125", "2,5", "36:00:00"]


@pytest.mark.parametrize(("cells", "encoding"), [(["Renée Åsa", "España"], "cp1252"), (["Jan", "Poznań"], "cp1250")])
def test_only_a_near_tie_goes_to_the_western_code_page(tmp_path, cells, encoding):
    assert read(tmp_path, f"name;city\n{';'.join(cells)}\n".encode(encoding))[1] == cells


@pytest.mark.parametrize(("start", "lines"), [("AAA n/a\n", [1]), ("AAA two\nBBB six\n", [1, 2]), ("KEY SUM\n", [])])
def test_first_rows_that_misfit_are_no_heading(tmp_path, start, lines):
    rows = read(tmp_path, f"{start}CCC  14\nDDD  15\nEEE  16\n", picture="s3|i3")
    assert [row.line for row in rows if isinstance(row, BadRow)] == lines


def test_infinity_is_a_value(tmp_path):
    assert read(tmp_path, '[{"a": NaN, "b": -Infinity}]')[1] == ["", "-Infinity"]


def test_a_member_that_is_not_there_is_refused(tmp_path):
    packed = gzip.compress(b"a,b\n1,2\n")
    assert read(tmp_path, packed, "t.csv.gz", member="t.csv")[1] == ["1", "2"]
    with pytest.raises(BadInput, match="leave out --member"):
        read(tmp_path, packed, "t.csv.gz", member="other.csv")


def test_the_rows_set_aside_never_replace_the_table(tmp_path):
    (path := tmp_path / "t.csv").write_text("a,b\n1,2\n")
    out, same = tmp_path / "o.csv", tmp_path / ".." / tmp_path.name / "o.csv"
    assert run(["data", "convert", str(path), "--out", str(out), "--set-aside", str(same)]) == 2
    assert not out.exists()
