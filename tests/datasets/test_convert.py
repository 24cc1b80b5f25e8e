import json
import zipfile

import duckdb
import pytest
import yaml
from hypothesis import example, given, settings
from hypothesis import strategies as st

from cli.main import run
from shared.datasets.options import ReadOptions
from shared.datasets.tables import Table
from shared.datasets.writers import WRITERS, write_table
from shared.errors import BadInput
from tests.command import read_table

AWKWARD = [
    "007",
    "NA",
    "NO",
    "null",
    "=1+1",
    "'=x",
    "-8.5",
    "-",
    "+32 2",
    "@a",
    "<r>x</r>",
    "_x0041_",
    "\r",
    " a ",
    "1e5",
]
TEXTS = st.one_of(
    st.sampled_from(AWKWARD),
    st.text("=+-@' \t,;|\"\\\r\n1a<&", max_size=8),
    st.text(st.characters(codec="utf-8", exclude_characters="\0\ufffe\uffff"), max_size=8),
)


@pytest.mark.parametrize("format", WRITERS)
@settings(max_examples=40)
@given(st.lists(st.tuples(TEXTS, TEXTS), min_size=1, max_size=5))
@example(list(zip(AWKWARD, reversed(AWKWARD), strict=True)))
def test_any_text_survives_a_round_trip(tmp_path_factory, format, pairs):
    header, rows = ["id", "=A b?", "1é"], [[f"r{'x' * at}", *pair] for at, pair in enumerate(pairs)]
    write_table(path := tmp_path_factory.getbasetemp() / f"trip.{format}", format, header, rows)
    table = Table(path, path.name, ReadOptions())
    assert (table.header, [row.cells for row in table]) == (header, rows)


def test_text_is_no_formula_and_numbers_stay_numbers(tmp_path):
    cells = ["=1+1", " @a", "-1+cmd", "+A1", "-8.667", "+5", "-1,5", "-"]
    for format in "csv", "xlsx":
        write_table(tmp_path / format, format, cells, [cells])
    assert read_table(tmp_path / "csv") == [["'=1+1", "' @a", "'-1+cmd", "'+A1", *cells[4:]]] * 2
    assert b"<f>" not in zipfile.ZipFile(tmp_path / "xlsx").read("xl/worksheets/sheet1.xml")


def test_types_are_written_where_a_format_has_them(tmp_path):
    header, types = ["n", "n", "ok", "", "day"], ["integer", "integer", "boolean", "string", "date"]
    for format in "json", "yaml", "parquet":
        write_table(tmp_path / format, format, header, [["1", "007", "true", "NO", "2024-02-29"], [None] * 5], types)
    first = {"n": 1, "n_2": "007", "ok": True, "": "NO", "day": "2024-02-29"}
    assert json.loads((tmp_path / "json").read_text()) == [first, dict.fromkeys(first)]
    assert yaml.safe_load((tmp_path / "yaml").read_text()) == [first, dict.fromkeys(first)]
    assert duckdb.read_parquet(str(tmp_path / "parquet")).types == ["BIGINT", "VARCHAR", "BOOLEAN", "VARCHAR", "DATE"]


def test_a_cell_too_long_for_a_sheet_is_not_cut(tmp_path):
    with pytest.raises(BadInput, match="Row 2, column 1"):
        write_table(tmp_path / "t", "xlsx", ["a"], [["x" * 40_000]])


def test_json_keeps_its_types_and_nesting_through_yaml(tmp_path):
    records = [{"a": 1.5, "b": {"c": [1, "NO", None]}, "d": ""}, {"a": None, "b": {}, "d": None}]
    (tmp_path / "a.json").write_text(json.dumps(records))
    for source, target in ("a.json", "b.yml"), ("b.yml", "c.json"):
        assert run(["data", "convert", str(tmp_path / source), "--out", str(tmp_path / target)]) == 0
    assert json.loads((tmp_path / "c.json").read_text()) == records


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("t.csv", "Pass --to"),
        ("gone.csv --to csv", "not a file"),
        ("t.csv --out t.csv", "the file being read"),
        ("t.csv --out no/t.csv", "folder that exists"),
        ("t.csv --to csv --skip -1", "--skip: "),
        ("t.csv --to csv --encoding klingon", "--encoding: klingon"),
    ],
)
def test_unusable_options_give_status_2(tmp_path, monkeypatch, capsys, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.csv").write_text("a,b\n1,2\n")
    assert run(["data", "convert", *arguments.split()]) == 2
    assert cause in capsys.readouterr().err


def test_the_command_writes_the_sound_rows_and_names_the_others(hemicycle, tmp_path):
    (tmp_path / "t.csv").write_text('a,b\n1,"open\n007,NA\n')
    outcome = hemicycle("data", "convert", "t.csv", "--to", "jsonl", "--set-aside", "bad.csv")
    assert (outcome.status, outcome.stdout) == (3, '{"a":"007","b":"NA"}\n')
    assert "t.csv, line 2: a quotation mark is not closed" in outcome.stderr
    assert read_table(tmp_path / "bad.csv")[1] == ["2", "a quotation mark is not closed"]
