import statistics
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shared.datasets.describing.inference import Hints
from shared.datasets.describing.profile import profile_table
from shared.datasets.options import ReadOptions
from shared.datasets.tables import Table
from tests.datasets.describing.tables import STATIONS, column_of, table_of


def test_a_table_is_characterised(tmp_path):
    profile = profile_table(table_of(tmp_path, [*STATIONS, ["4", "short"]]))
    found = {each.field.name: each for each in profile.fields}
    assert (profile.rows, profile.columns, [row.line for row in profile.set_aside]) == (3, 9, [5])
    height, note = found["Height (m)"], found["note"]
    assert (height.field.unit, height.missing, height.min, height.max, height.mean) == ("m", 1, -3.25, 1234.5, 615.625)
    assert (note.ascii, note.lengths, note.min_length, note.max_length) == (False, {3: 1, 11: 1}, 3, 11)
    assert (found["opened"].min, found["opened"].max) == ("2020-01-31", "2021-02-01")
    assert found["country"].frequencies == {"DE": 1, "FR": 1, "NA": 1}
    assert found["country"].ascii


@settings(max_examples=60)
@given(st.lists(st.integers(-(10**14), 10**14) | st.integers(0, 12), min_size=2), st.sampled_from(["", ".5"]))
def test_statistics_agree_with_the_standard_library(tmp_path_factory, wholes, fraction):
    cells = [f"{whole}{fraction}" for whole in wholes]
    numbers, found = list(map(float, cells)), column_of(tmp_path_factory.getbasetemp(), cells)
    assert (found.min, found.max, found.median) == (min(numbers), max(numbers), statistics.median(numbers))
    assert (found.mean, found.stdev) == pytest.approx((statistics.mean(numbers), statistics.stdev(numbers)), abs=0.1)
    assert (found.distinct, found.lengths) == (len(set(cells)), Counter(map(len, cells)))
    *inner, last = found.histogram
    assert [each.count for each in inner] == [sum(each.low <= n < each.high for n in numbers) for each in inner]
    assert last.count == sum(n >= last.low for n in numbers)


def test_counts_are_exact_over_many_chunks_in_any_order(tmp_path):
    cells = [f"v{number}" for number in range(30_000)] + ["v7", "v7", "v9", ""]
    found = column_of(tmp_path, cells)
    assert (found.count, found.missing, found.distinct) == (30_003, 1, 30_000)
    assert found.frequencies == {"v7": 3, "v9": 2}
    assert column_of(tmp_path, cells[::-1]) == found


def test_the_last_cell_counts_towards_the_type(tmp_path):
    found = column_of(tmp_path, [*map(str, range(20_000)), "ten"])
    assert (found.field.type, found.nearly.type) == ("string", "integer")
    assert '"ten"' in found.doubt


def test_an_empty_column_has_no_statistics(tmp_path):
    found = column_of(tmp_path, ["", ""])
    assert (found.count, found.missing, found.min, found.min_length) == (0, 2, None, None)


def test_a_point_marks_thousands_beside_decimal_commas(tmp_path):
    _, stock = profile_table(table_of(tmp_path, [["price", "stock"], ["1,5", "1.234"], ["2,25", "12"]])).fields
    assert stock.max == 1234
    assert "decimal comma" in stock.doubt


@pytest.mark.parametrize(("parents", "kind"), [(["", "1", "1"], "tree"), (["", "1", ""], "forest"), ("231", "graph")])
def test_two_columns_can_form_a_tree(tmp_path, parents, kind):
    graph = profile_table(table_of(tmp_path, [["id", "parent"], *enumerate(parents, 1)])).graph
    assert (graph.kind, graph.nodes) == (kind, 3)


def test_a_declared_number_has_a_point_whatever_else_has_commas(tmp_path):
    (path := tmp_path / "t.json").write_text('[{"v": 1.125, "w": "2,5"}, {"v": 2, "w": "3,5"}, {"v": null, "w": ""}]')
    for hints in Hints(), Hints(decimal_mark="comma"):
        found = profile_table(Table(path, "t.json", ReadOptions()), hints).fields[0]
        assert (found.min, found.max, found.doubt) == (1.125, 2, None)
