import pytest
from hypothesis import given
from hypothesis import strategies as st

from shared.datasets.rows import NULL, BadRow
from shared.errors import BadInput
from tests.datasets.reading import read, table_of

AB = [["a", "b"], ["1", "x"], ["2", "y"]]


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("a::b\n1::x\n2::y\n", {"separator": "::"}),
        ("a,b;;1,x;;2,y;;\n", {"line_end": ";;"}),
        ("xxx a,b\nnothing here\nmore xxx 1,x\nxxx 2,y", {"line_start": "xxx "}),
        ("~a~,b\n1,~x~\n2,y\n", {"quote": "~"}),
        ("'a','b'\n'1','x'\n'2','y'\n", {}),
        ("a, b\n1, x\n2, y\n", {}),
        ('a, b\n1,"x"\n2, y\n', {}),
        ("# c\n# d, e, f\na,b\n1,x\n2,y\n", {}),
        ("made,by\nsome,tool\na,b\n1,x\n2,y\n", {"skip": 2}),
        ("1,x\n2,y\n", {"names": ["a", "b"]}),
        ("A,B\n1,x\n2,y\n", {"names": ["a", "b"]}),
        ("c,d\n1,x\n2,y\n", {"names": ["a", "b"], "header_rows": 1}),
        ("a,\n,b\n1,x\n2,y\n", {"header_rows": 2}),
        ("Title\n\na;b;;\n1;x;;\n;;;\n2;y;;\n", {}),
        ("a,b\n1,x,\n2,y,\n", {}),
        ("a,b\n1 ,x \n2, y\n", {"trim": True}),
        ("a,b\n1,x\na,b\n2,y\n", {"repeated_headers": True}),
        ("a,b\n1,x\n2,y\n".encode("cp037"), {"encoding": "cp037"}),
        ("a\tb\r1\tx\r2\ty".encode("utf-16"), {}),
    ],
)
def test_every_way_to_write_a_table_gives_that_table(tmp_path, content, options):
    assert read(tmp_path, content, **options) == AB


def test_a_comma_in_a_title_does_not_make_decimal_commas_separators(tmp_path):
    assert read(tmp_path, "Results, 2026\nname;n\nx;1,5\ny;2,5\n") == [["name", "n"], ["x", "1,5"], ["y", "2,5"]]


def test_one_column_of_decimal_commas_is_ambiguous(tmp_path):
    with pytest.raises(BadInput, match="--separator if the commas are decimal"):
        read(tmp_path, "n\n1,5\n2,5\n3,5\n")


def test_cells_stay_as_they_are(tmp_path):
    assert read(tmp_path, 'a,b\n007, NA \n"e\u0301\r\n",\n')[1:] == [["007", " NA "], ["e\u0301\r\n", ""]]


def test_mysql_escapes_and_nulls(tmp_path):
    rows = read(tmp_path, "a\\tb\t\\N\nc\\\nd\te\\\t\\\\\nf\tg\n", separator="\t", quote="", escape="\\", header_rows=0)
    assert rows == [["column_1", "column_2"], ["a\tb", ""], ["c\nd", "e\t\\"], ["f", "g"]]
    assert rows[1][1] is NULL


def test_a_guessed_escape_spares_other_backslashes(tmp_path):
    assert read(tmp_path, 'a,b\n"5\\" disk",C:\\temp\n')[1] == ['5" disk', "C:\\temp"]


def test_an_accent_far_down_the_file_decides_the_encoding(tmp_path):
    content = "a,b\n" + "1,plain words\n" * 40_000 + "2,Très bonne idée à généraliser\n"
    assert read(tmp_path, content.encode("cp1252"))[-1] == ["2", "Très bonne idée à généraliser"]


@pytest.mark.parametrize("options", [{}, {"escape": "\\"}])
@pytest.mark.parametrize("broken", ['b,"open,', "b,", "b,,shifted,", 'b,"open,"shut"'])
@pytest.mark.parametrize("before", [3, 126, 127])
def test_a_bad_row_spares_its_neighbours(tmp_path, options, broken, before):
    rows = read(tmp_path, "x,y,z\n" + "a,1,\n" * before + f'{broken}\nc,2,\nd,3,15"\n', **options)
    assert rows[before + 1].line == before + 2
    assert rows[before + 2 :] == [["c", "2", ""], ["d", "3", '15"']]


def test_a_second_table_is_set_aside(tmp_path):
    reason = "a second table starts on line 3 (--skip 2 reads it)"
    assert read(tmp_path, "a,b\n1,x\na,b,c\n2,y,\n")[2:] == [BadRow(3, reason), BadRow(4, reason)]


@pytest.mark.parametrize(
    ("content", "note"),
    [
        ("Title\na,b\n1,2\n", "line 2"),
        ("Results, 2026\nname,n\nx,1\ny,2\n", "Line 2 may be a header"),
        ("2024-01-02,x\n2024-01-03,y\n", "looks like data"),
        ("a b c\n1 2 3\n4 5 6", "Spaces"),
    ],
)
def test_guesses_are_reported(tmp_path, content, note):
    assert note in " ".join(table_of(tmp_path, content).notes)


@pytest.mark.parametrize(
    ("options", "cause"), [({"names": ["x"]}, "2 columns, but 1 names"), ({"sheet": "2"}, "--sheet does not apply")]
)
def test_options_that_do_not_fit_are_refused(tmp_path, options, cause):
    with pytest.raises(BadInput, match=cause):
        read(tmp_path, "a,b\n1,2\n", **options)


@given(
    st.lists(st.text("ab ,:|\"'\\\n\t;N", max_size=6), min_size=1, max_size=6),
    st.sampled_from([",", "\t", "::"]),
    st.sampled_from(["", '"', "'"]),
    st.sampled_from(["\n", "|", ";\n"]),
)
def test_what_mysql_would_write_is_read_back(tmp_path_factory, texts, separator, quote, end):
    def spelled(text):
        special = "\\" + (quote or separator[0] + end[0])
        return quote + "".join(f"\\{mark}" if mark in special else mark for mark in text) + quote

    rows = [[f"r{'x' * at}", text, "z"] for at, text in enumerate(texts)]
    content = "".join(separator.join(map(spelled, row)) + end for row in rows)
    options = {"separator": separator, "quote": quote, "escape": "\\", "line_end": end, "header_rows": 0}
    assert read(tmp_path_factory.getbasetemp(), content, keep_apostrophes=True, **options)[1:] == rows
