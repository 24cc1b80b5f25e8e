import pytest
from hypothesis import given
from hypothesis import strategies as st

from shared.datasets.rows import BadRow
from shared.errors import BadInput
from tests.datasets.reading import read


@pytest.mark.parametrize(
    ("picture", "line", "cells"),
    [
        ("s3 | i4 |2 i", "007x-012..5", ["007", "-12", "5"]),
        ("x2o2b3B4", "fF171010011", ["255", "15", "5", "0011"]),
        ("-|-i2-i2", "- -05 07", ["-1", "-5", "7"]),
        ("f5 f4, f2.2 f1,1", " 1.503,25-1.254,5", ["1.50", "3.25", "-1.25", "4.5"]),
        ("f1.2e2 F3.2", "1.25e-201250", ["0.0125", "12.50"]),
        ("c c2", b"\xff\x00A", ["255", "0 65"]),
        ("s3S3s", "éaéabc", ["éa", "éab", "c"]),
        ("S2[shift_jis]i", "日本7".encode("shift_jis"), ["日本", "7"]),
        ("@F2.3|@F3.3|@F2.1", "+12345 -001500 S105", ["12.345", "-1.500", "-10.5"]),
        ("@dms-@-d3m@d1", "103000SE001155", ["-10.5", "1.25", "5"]),
        ("@f2.1-|@f4", "10.5W -1.5", ["-10.5", "-1.5"]),
        (
            "%Y%m%d|%H:%M|%[%d %b %Y %H]",
            "20240229 09:30 01 Mar 2024 07",
            ["2024-02-29", "09:30:00", "2024-03-01T07:00:00"],
        ),
        ("i6|i3|i3[missing=999]|s2[missing=XX]|i2", "-99999 -99 999 XX", ["", "-99", "", "", ""]),
    ],
)
def test_the_language(tmp_path, picture, line, cells):
    assert read(tmp_path, line, picture=picture)[1:] == [cells]


def test_typedefs_and_regular_expressions(tmp_path):
    rows = read(tmp_path, "1230Nabc;7\n0015Sd;8\n", picture="^ / i", typedefs=["@dm-", "([a-z]+);"])
    assert rows[1:] == [["12.5", "abc", "7"], ["-0.25", "d", "8"]]


def test_missing_values_of_the_users_own_replace_the_nines(tmp_path):
    assert read(tmp_path, "-9999  n/a", picture="i5i5", missing=["n/a"])[1] == ["-9999", ""]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_characters_are_counted_alike_in_any_encoding(tmp_path, encoding):
    content = "Liège, très près 12\r\nOrléans, à côté  34\r\n".encode(encoding)
    assert read(tmp_path, content, picture="S17i2")[1:] == [["Liège, très près", "12"], ["Orléans, à côté", "34"]]


def test_a_heading_is_passed_over_but_a_damaged_first_row_is_not(tmp_path):
    rows = read(tmp_path, "Sums\n\nKEY N\na12 x\na13 2\na14 3\n", picture="s3|i")
    assert rows[1:] == [BadRow(4, "at column 5, 'x' is not a whole number (i)"), ["a13", "2"], ["a14", "3"]]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"picture": "s2|q3"}, "wrong at column 4, 'q3'"),
        ({"picture": "s2*"}, "column 3.*reserved"),
        ({"picture": "s2^"}, "no typedef is left"),
        ({"picture": "/", "typedefs": ["("]}, "wrong at column 1"),
        ({"picture": "S2[klingon]"}, "not a known encoding"),
        ({"picture": "%B"}, "no fixed width"),
        ({"picture": "||"}, "no field"),
        ({"picture": "s2|i2", "names": ["a"]}, "2 fields, but 1 names"),
        ({"picture": "i2|i2"}, "line 1, at column 1, 'ab' is not a whole number"),
        ({"picture": "s2|i"}, "at column 5, the line goes on"),
        ({"picture": "s2|@d1m"}, "ends inside @d1m, which starts at column 4"),
        ({"scanf": "%s %q"}, "wrong at column 4"),
        ({"scanf": "%d %d"}, "at column 1, 'ab 12' does not fit %d"),
    ],
)
def test_a_wrong_picture_points_at_the_column(tmp_path, options, cause):
    with pytest.raises(BadInput, match=cause):
        read(tmp_path, "ab 12\n", **options)


def test_scanf(tmp_path):
    rows = read(tmp_path, "007 - 12% 1.50 0x1f,a b;20240z\n", scanf="%s - %d%% %lf %i,%[^;];%4d%*d%c")
    assert rows[1:] == [["007", "12", "1.50", "31", "a b", "2024", "z"]]


@given(st.integers(-99_998, 99_999), st.text("abé ", max_size=4), st.dates().filter(lambda day: day.year > 999))
def test_what_is_laid_out_is_read_back(tmp_path_factory, number, text, day):
    line = f"{number:6}{text:4}{day:%d%m%Y}{number:+06}"
    (cells,) = read(tmp_path_factory.getbasetemp(), line, picture="i6S4%d%m%Y@F2.3", encoding="utf-8")[1:]
    assert cells == [str(number), text.strip(), day.isoformat(), f"{number / 1000:.3f}"]
