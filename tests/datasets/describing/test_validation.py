import frictionless
import pytest

from shared.datasets.describing.schema import as_dataset
from shared.datasets.describing.validation import validate_table
from shared.errors import BadInput
from tests.datasets.describing.tables import table_of


def problems(folder, rows, **schema):
    return list(validate_table(table_of(folder, rows), as_dataset(schema, "schema.json")))


def lines_refused_by_frictionless(folder, schema):
    resource = frictionless.Resource("t.csv", basepath=str(folder), schema=frictionless.Schema.from_descriptor(schema))
    return sorted({line for [line] in resource.validate().flatten(["rowNumber"])})


@pytest.mark.parametrize(
    ("field", "good", "bad"),
    [
        ({"type": "integer"}, ["1", "-02", "+3", ""], ["1.5", "x"]),
        ({"type": "integer", "bareNumber": False}, ["€5", "7 kg"], ["none"]),
        ({"type": "number"}, ["1.5", "1e3", ".5", "NaN", "-INF"], ["1,5"]),
        ({"type": "number", "decimalChar": ",", "groupChar": "."}, ["1.234,5"], ["1,2,3"]),
        ({"type": "number", "constraints": {"minimum": 0.1, "maximum": "2"}}, ["0.1", "2"], ["0.09", "2.01"]),
        ({"type": "integer", "constraints": {"enum": [1, "2"]}}, ["01", "2"], ["3"]),
        ({"type": "integer", "constraints": {"unique": True}}, ["1", "", ""], ["01"]),
        ({"type": "integer", "missingValues": ["-"]}, ["-"], [""]),
        ({"type": "boolean", "trueValues": ["y"], "falseValues": ["n"]}, ["y", "n"], ["true"]),
        ({"type": "date", "constraints": {"minimum": "2020-01-01"}}, ["2020-02-29"], ["2021-02-29", "2019-01-01"]),
        ({"type": "date", "format": "%d/%m/%Y"}, ["13/02/2024", "1/2/2024"], ["02/13/2024"]),
        ({"type": "date", "format": "any"}, ["3 March 2024"], ["soon"]),
        ({"type": "datetime"}, ["2024-01-01T10:00:00Z", "2024-01-01 10:00:00"], ["2024-01-01"]),
        ({"type": "time"}, ["10:00:00"], ["25:00:00"]),
        ({"type": "year"}, ["2024"], ["24"]),
        ({"type": "yearmonth"}, ["2024-12"], ["2024-13"]),
        ({"type": "duration"}, ["P1Y2M", "PT0.5S"], ["1 day"]),
        ({"type": "geopoint"}, ["170, 50"], ["50, 170", "1"]),
        ({"type": "geopoint", "format": "object"}, ['{"lon": 1, "lat": 2}'], ["[1, 2]"]),
        ({"type": "array", "constraints": {"maxLength": 2}}, ["[1, 2]"], ["[1, 2, 3]", "{}"]),
        ({"type": "string", "format": "email"}, ["info@example.org"], ["info"]),
        ({"type": "string", "constraints": {"pattern": "[a-c]+", "minLength": 2}}, ["ab"], ["a", "abd"]),
        ({"type": "string", "constraints": {"required": True}}, ["NA"], [""]),
    ],
)
def test_cells_are_judged_as_frictionless_judges_them(tmp_path, field, good, bad):
    schema = {"fields": [{"name": "id", "type": "integer"}, {"name": "value", **field}]}
    found = problems(tmp_path, [["id", "value"], *enumerate(good + bad)], **schema)
    lines = list(range(2 + len(good), 2 + len(good + bad)))
    assert [(problem.line, problem.field) for problem in found] == [(line, "value") for line in lines]
    assert lines_refused_by_frictionless(tmp_path, schema) == lines


def test_keys_and_rows_set_aside_come_in_order_of_lines(tmp_path):
    rows = [["a", "b", "up"], [1, 1, ""], [1, 2, 3], [9], [1, 1, ""], [3, "", 8]]
    found = problems(
        tmp_path,
        rows,
        fields=[{"name": name, "type": "integer"} for name in rows[0]],
        primaryKey=["a", "b"],
        foreignKeys=[{"fields": "up", "reference": {"resource": "", "fields": "a"}}],
    )
    assert found == [
        (4, "", "set aside: the row has 1 cells where the header has 3"),
        (5, "a, b", '"1", "1" must be unique, and is also on line 2'),
        (6, "up", "no row has this as its a"),
        (6, "b", "a value is required"),
    ]


def test_faults_are_found_after_many_distinct_values(tmp_path):
    rows = [["id", "n"], *([n, n] for n in range(40_000)), [5, "x"], ["", 1]]
    found = problems(tmp_path, rows, fields=[{"name": name, "type": "integer"} for name in rows[0]], primaryKey="id")
    assert [problem[:2] for problem in found] == [(40_002, "n"), (40_002, "id"), (40_003, "id")]


@pytest.mark.parametrize(
    ("names", "match", "faulty"),
    [("AB", "exact", []), ("ac", "exact", ["c", "b"]), ("ba", "exact", [""]), ("ba", "equal", []), ("a", "subset", [])],
)
def test_the_header_is_held_to_the_fields(tmp_path, names, match, faulty):
    found = problems(tmp_path, [["a", "b"], [1, 2]], fields=[{"name": name} for name in names], fieldsMatch=match)
    assert [problem.field for problem in found] == faulty


def test_semantic_types_and_durations_are_checked(tmp_path):
    fields = {
        "in": {"semantics": ["country", "place"]},
        "for": {"type": "duration", "constraints": {"exclusiveMaximum": "P1D"}},
    }
    assert problems(tmp_path, [["in", "for"], ["NA", "PT3H"], ["Atlantis", "PT24H"]], fields=fields) == [
        (3, "in", '"Atlantis" is not a valid country'),
        (3, "for", '"PT24H" is not below P1D'),
    ]


@pytest.mark.parametrize(
    ("field", "message"),
    [
        ({"type": "float"}, "field a, type"),
        ({"unit": "bananas"}, "not a unit"),
        ({"semantics": ["smurf"]}, "semantic types"),
        ({"constraints": {"minimun": 1}}, "minimun"),
        ({"constraints": {"pattern": "("}}, "regular expression"),
        ({"constraints": {"enum": ["DE", False]}}, "quotes"),
        ({"type": "date", "constraints": {"minimum": "soon"}}, "not a valid date"),
        ({"type": "object", "constraints": {"minimum": 1}}, "not a valid object"),
    ],
)
def test_a_faulty_schema_is_refused(tmp_path, field, message):
    with pytest.raises(BadInput, match=message):
        problems(tmp_path, [["a", "b"], [1, 2]], fields=[{"name": "a", **field}])


@pytest.mark.parametrize("categories", [["a", "b"], [{"value": "a", "label": "First"}]])
def test_a_value_must_be_one_of_the_categories(tmp_path, categories):
    fields = [{"name": "id"}, {"name": "c", "categories": categories, "categoriesOrdered": True, "description_fr": ""}]
    assert [found.line for found in problems(tmp_path, [["id", "c"], [1, "a"], [2, "z"]], fields=fields)] == [3]


@pytest.mark.parametrize("wrong", ["constraint", "tpye", "missingvalues", "required"])
def test_a_misspelt_or_misplaced_property_is_refused(wrong):
    with pytest.raises(BadInput, match=wrong):
        as_dataset({"fields": [{"name": "id", wrong: True}]}, "schema.json")
