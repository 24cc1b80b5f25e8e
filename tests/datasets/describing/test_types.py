from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shared.datasets.describing.inference import Hints, infer_type
from shared.datasets.describing.model import Field
from shared.datasets.describing.units import check_unit, convert, unit_in_header
from shared.datasets.describing.values import canonical_text
from shared.errors import BadInput
from tests.datasets.describing.tables import column_of


@pytest.mark.parametrize(
    ("cells", "kind", "canonical"),
    [
        (["1", "-20", "NA"], "integer", ["1", "-20", None]),
        ([" 1", "2 ", " "], "integer", ["1", "2", None]),
        (["1.50", "2", "1e-05"], "number", ["1.50", "2", "0.00001"]),
        (["1,5", "1.234,50"], "number", ["1.5", "1234.50"]),
        (["1,234.5", "12"], "number", ["1234.5", "12"]),
        (["1,234,567", "1,000"], "number", ["1234567", "1000"]),
        (["1\u00a0234,5", "0,125"], "number", ["1234.5", "0.125"]),
        (["Yes", "no"], "boolean", ["true", "false"]),
        (["TRUE", "TRUE"], "boolean", ["true", "true"]),
        (["13/02/2024", "1/2/2024"], "date", ["2024-02-13", "2024-02-01"]),
        (["02/13/2024", "01/02/2024"], "date", ["2024-02-13", "2024-01-02"]),
        (["01.02.2024 10:30"], "datetime", ["2024-02-01T10:30:00"]),
        (["2024-02-01 10:30:00"], "datetime", ["2024-02-01T10:30:00"]),
        (["2024-02-01T10:30:00+01:00", "2024-02-01T10:30:00"], "datetime", None),
        (["3 mars 2024", "March 4, 2024", "5. März 2024"], "date", ["2024-03-03", "2024-03-04", "2024-03-05"]),
        (["9:30"], "time", ["09:30:00"]),
        (["P1DT2H"], "duration", None),
        (["2024-02"], "yearmonth", None),
        (['{"a": 1}'], "object", None),
    ],
)
def test_a_column_is_read_as_it_is_spelled(tmp_path, cells, kind, canonical):
    found = column_of(tmp_path, cells)
    assert (found.field.type, found.doubt) == (kind, None)
    assert list(map(canonical_text(found.field), cells)) == (canonical or cells)


@pytest.mark.parametrize(
    "cells",
    [
        ["007", "12"], ["01.5", "2.5"], ["+3221234567"], ["12345678901234567890"], ["12E3", "45E1"], ["1_000"], ["١٢"],
        ["NA", "NO"], ["NA"], ["1\n2"], ["1.2.10", "1.3.11"], ["2024-02-30"],
        ["due 3 March 2024"], ["Room 3 March 2024"], ["March 2024"], ["Q1 2024"], ["12 of 2024"],
        ["13/02/2024", "02/13/2024"], ["2024-02-01T10:30:00.123456789", "x"], ["5 kg 3 2024"], ["12 Main 2024"],
    ],
)  # fmt: skip
def test_what_a_type_would_change_stays_text(tmp_path, cells):
    found = column_of(tmp_path, cells)
    assert (found.field.type, found.missing) == ("string", 0)


@pytest.mark.parametrize(
    ("cells", "hint", "first"),
    [
        (["01/02/2024", "03/04/2024"], {"date_order": "mdy"}, "2024-01-02"),
        (["13/02/24"], {"date_order": "dmy"}, "2024-02-13"),
        (["1,234", "12"], {"decimal_mark": "point"}, "1234"),
        (["1,234", "12"], {"decimal_mark": "comma"}, "1.234"),
    ],
)
def test_doubt_is_named_until_the_user_settles_it(tmp_path, cells, hint, first):
    found = column_of(tmp_path, cells)
    assert found.field.type == "string"
    assert cells[0] in found.doubt
    assert f"--{next(iter(hint)).replace('_', '-')}" in found.doubt
    assert canonical_text(column_of(tmp_path, cells, **hint).field)(cells[0]) == first


@pytest.mark.parametrize("odd", ["(3.5)", "3.5-", "−3.5", "3.5 kg", "€3.50", "#DIV/0!"])
def test_what_keeps_numbers_as_text_is_named(tmp_path, odd):
    found = column_of(tmp_path, ["1.5", "2", odd])
    assert found.field.type == "string"
    assert odd in found.doubt


def test_a_free_date_with_no_order_is_not_guessed():
    with pytest.raises(BadInput, match="two ways"):
        canonical_text(Field(name="day", type="date", format="any"))("01/02/2024")


@given(
    st.lists(st.decimals(-(10**12), 10**12, places=2), min_size=1),
    st.sampled_from(["", ",", ".", " ", "'"]),
    st.sampled_from(".,"),
)
def test_numbers_keep_every_digit_in_any_spelling(numbers, group, decimal):
    marks = str.maketrans({",": group if group != decimal else "", ".": decimal})
    cells = [f"{number:,f}".translate(marks) for number in numbers]
    canonical = canonical_text(infer_type("n", set(cells), Hints()).field)
    assert [Decimal(canonical(cell)) for cell in cells] == numbers


@given(st.lists(st.dates(), min_size=1), st.sampled_from(["{d}/{m}/{y}", "{m:02}/{d:02}/{y}", "{d}.{m}.{y}"]))
def test_dates_are_read_rightly_or_left_alone(days, layout):
    cells = [layout.format(d=day.day, m=day.month, y=f"{day.year:04}") for day in days]
    field, _, doubt = infer_type("day", set(cells), Hints())
    assert list(map(canonical_text(field), cells)) == (cells if doubt else [day.isoformat() for day in days])


@pytest.mark.parametrize(
    ("name", "cells", "semantics"),
    [
        ("a", ["2024-01-01T10:00:00"], "date time"),
        ("a", ["2 h 30 min", "PT5M"], "duration"),
        ("a", ["2020-01-01/2020-02-01", "2020-01-01/P1M"], "date-range range"),
        ("a", ["18-24", "25 to 34"], "number-range range"),
        ("a", ["555-0100"], ""),
        ("Station lat", ["70.9", "-8"], "latitude coordinate"),
        ("lat", ["170.9"], ""),
        ("lon", ["8°40′W"], "longitude coordinate"),
        ("a", ["70.933, -8.667", "POINT (4 50)", "70°56′N 8°40′W"], "point coordinate"),
        ("a", ["POLYGON ((0 0, 1 0, 1 1, 0 0))"], "region path graph"),
        ("a", ['{"type": "LineString", "coordinates": [[0, 0], [1, 1]]}'], "path graph"),
        ("a", ["NA", "Germany", "FRA"], "country place"),
        ("Land", ["Österreich", "Belgique"], "country place"),
        ("a", ["de", "fr"], ""),
        ("homeTown", ["Ghent"], "place"),
        ("a", ["https://example.org/a"], "url"),
        ("a", ["192.0.2.1", "2001:db8::1"], "ip-address"),
        ("last_name", ["Placeholder"], "person entity"),
        ("a", ["Example GmbH", "Sample Ltd."], "organisation entity"),
        ("a", ["a->b; a->c", "(a,b)c;"], "tree graph"),
        ("a", ["a->b; b->a"], "edges graph"),
    ],
)
def test_semantic_types(tmp_path, name, cells, semantics):
    assert column_of(tmp_path, cells, name).field.semantics == semantics.split()


@pytest.mark.parametrize(
    ("header", "unit"),
    [
        ("Speed [km/h]", "km/h"),
        ("Area (km2)", "km^2"),
        ("Share (%)", "%"),
        ("Heat (°C)", "°C"),
        ("Net per-capita income (2004 US dollars)", "USD_2004 / person"),
        ("Cost (EUR per kg)", "EUR / kg"),
        ("Score (a)", None),
        ("Count (2020)", None),
        ("Total (estimated)", None),
    ],
)
def test_units_are_found_in_headers(header, unit):
    assert unit_in_header(header) == unit


def test_money_converts_only_within_its_year():
    assert convert(2, "USD_2004 / kg", "USD_2004 / t") == pytest.approx(2000)
    for other in "USD_2020", "EUR_2004", "kg":
        with pytest.raises(BadInput):
            convert(1, "USD_2004", other)


@pytest.mark.parametrize("text", ["bananas", "XYZ_2004", "9**9**9", "m**9**9**9", "(m", ""])
def test_what_is_no_unit_is_refused(text):
    with pytest.raises(ValueError, match="not a unit"):
        check_unit(text)
