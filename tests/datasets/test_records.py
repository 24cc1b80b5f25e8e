import json
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shared.datasets.records import read_records
from shared.datasets.rows import BadRow, Row
from shared.datasets.tables import Table
from shared.errors import BadInput


@pytest.fixture
def table(tmp_path):
    def write(content, encoding="utf-8"):
        (tmp_path / "t").write_bytes(content.encode(encoding))
        return Table(tmp_path / "t", "t")

    return write


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("layout", ["{}\r\n\r\n{}\r\n", "[{},\n\n{}]\n"], ids=["lines", "array"])
def test_json_has_a_column_for_every_key_and_keeps_numbers_as_spelled(table, layout, encoding):
    read = table(layout.format('{"id": 2503.10, "text": " é "}', '{"tags": ["a"], "id": 7, "text": null}'), encoding)
    assert read.header == ["id", "text", "tags"]
    assert list(read) == [Row(1, ["2503.10", "é", ""]), Row(3, ["7", "", '["a"]'])]


def test_a_broken_json_line_leaves_its_neighbours(table):
    rows = list(table('// export\n{"id": "a"}\n{"id": "b\n[1]\n{"id": "\\ud83d"}\n'))
    assert [type(row) for row in rows] == [BadRow, Row, BadRow, BadRow, Row]
    assert rows[4] == Row(5, ["\ufffd"])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('[{"id": 1},\n{"id": 2', "broken JSON in the item that starts on line 2"),
        ('[{"id": 1}]\n[{"id": 2}]', "goes on after the end"),
        ('{\n"rows": [\n1\n]\n}', "neither an object on each line nor an array"),
        ('{"id": "café"}', "save it as UTF-8"),
    ],
)
def test_unusable_json_is_refused_with_its_cause(table, content, cause):
    with pytest.raises(BadInput, match=cause):
        table(content, "cp1252")


@given(
    st.lists(st.text('aé"\\\n,]}\u2028', max_size=9).map(str.strip), min_size=1), st.sampled_from(["lines", None, 2])
)
def test_any_text_survives_json(tmp_path_factory, texts, indent):
    rows = [{"id": number, "text": text} for number, text in enumerate(texts)]
    lines = "\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
    path = tmp_path_factory.getbasetemp() / "any.json"
    path.write_text(lines if indent == "lines" else json.dumps(rows, indent=indent), "utf-8")
    assert [row.cells[1] for row in Table(path, "any.json")] == texts


def test_every_row_is_accounted_for_and_sorted_by_day_and_id(table):
    content = "ID;Text;When\nb;x;13/02/2024\na;y;2024-02-12T23:30-02:00\nc;;1 février 2024\nd;z;soon\n;w;\ne;v\n"
    records = read_records(table(content), "id", ["text"], "when")
    assert [(record.id, record.texts, record.day) for record in records.usable] == [
        ("c", [""], date(2024, 2, 1)),
        ("a", ["y"], date(2024, 2, 13)),
        ("b", ["x"], date(2024, 2, 13)),
    ]
    assert ([record.id for record in records.undated], [row.line for row in records.unreadable]) == (["d"], [6, 7])


def test_a_column_of_years_is_dates(table):
    records = read_records(table("id,text,year\n1,a,2021\n2,b,2019.0\n3,c,n/a\n"), "id", ["text"], "year")
    assert [record.day for record in records.usable] == [date(2019, 1, 1), date(2021, 1, 1)]
    assert [record.id for record in records.undated] == ["3"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id,body,day\n1,a,2024-01-01\n", "no column text. It has id, body, day"),
        ("id,Text,TEXT,day\n1,a,b,2024-01-01\n", "2 columns named text"),
        ("id,text,day\n1,a,2024-01-01\n1,b,2024-01-01\n", "line 3: the id 1 is also on line 2"),
        ("id,text,day\n,a,2024-01-01\n", "no readable row with an id"),
        ("id,text,day\n1,a,soon\n", "no date with a day"),
        ("id,text,day\n1,a,01/02/2024\n", "line 2: the date 01/02/2024 could be 01 February or 02 January"),
    ],
)
def test_unusable_records_are_refused_with_the_cause(table, content, cause):
    with pytest.raises(BadInput, match=cause):
        read_records(table(content), "id", ["text"], "day")
