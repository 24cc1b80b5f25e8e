import json

import frictionless
import pytest

from shared.datasets.describing.profile import profile_table
from shared.datasets.describing.schema import as_dataset, infer_fields, merge_layers, read_layer
from shared.datasets.describing.validation import validate_table
from shared.errors import BadInput
from tests.datasets.describing.tables import STATIONS, table_of


@pytest.fixture
def inferred(tmp_path):
    return infer_fields(profile_table(table_of(tmp_path, STATIONS)))


def test_edits_win_over_the_template_and_that_over_inference(inferred):
    template = {
        "collection": "weather",
        "rating": 2,
        "tags": ["synthetic"],
        "fields": {"ID": {"title": "Key", "constraints": {"minimum": 1}}, "opened": {"type": "string"}, "absent": {}},
    }
    edits = {
        "rating": 4,
        "tags": ["stations"],
        "fields": [{"name": "id", "constraints": {"maximum": 9}}, {"name": "Height (m)", "unit": None}],
    }
    dataset = merge_layers(inferred, template, edits)
    key, _, _, height, opened, *_ = dataset.fields
    assert (dataset.collection, dataset.rating, dataset.tags) == ("weather", 4, ["synthetic", "stations"])
    assert (key.type, key.title, key.constraints.descriptor()) == ("integer", "Key", {"minimum": 1, "maximum": 9})
    assert (height.unit, height.decimal_char) == (None, ",")
    assert opened.descriptor() == {"name": "opened"}


@pytest.mark.parametrize("edits", [{"fields": {"absent": {}}}, {"rating": 6}, {"primaryKey": "absent"}, {"fields": 3}])
def test_mistaken_edits_are_refused(inferred, edits):
    with pytest.raises(BadInput, match=r"absent|rating|fields"):
        merge_layers(inferred, {}, edits)


def test_frictionless_accepts_the_package_and_its_data(tmp_path, inferred):
    edits = {
        "name": "Synthetic Stations",
        "collection": "weather",
        "rights": "Public domain",
        "licenses": [{"name": "CC0-1.0"}],
        "rating": 4,
        "tags": ["synthetic"],
        "primaryKey": "id",
    }
    path = tmp_path / "datapackage.json"
    path.write_text(json.dumps(merge_layers(inferred, {}, edits).package("t.csv")))
    report = frictionless.validate(path)
    assert report.valid, report.flatten(["message"])
    package = frictionless.Package(path)
    assert (package.custom["collection"], package.keywords) == ("weather", ["synthetic"])
    first = package.resources[0].read_rows()[0]
    assert (first["code"], first["country"], first["Height (m)"], first["staffed"]) == ("007", "NA", 1234.5, True)
    dataset = as_dataset(read_layer(path, "t.csv"), path.name)
    assert [problem.field for problem in validate_table(table_of(tmp_path, [*STATIONS, STATIONS[1]]), dataset)] == [
        "id"
    ]


def test_a_resource_that_frictionless_described_is_understood(tmp_path):
    table = table_of(tmp_path, STATIONS)
    frictionless.describe("t.csv", basepath=str(tmp_path), stats=True).to_yaml(str(path := tmp_path / "r.yaml"))
    dataset = as_dataset(read_layer(path, "t.csv"), path.name)
    assert (dataset.names(), list(validate_table(table, dataset))) == (STATIONS[0], [])


def test_a_package_gives_the_schema_of_the_resource_named(tmp_path):
    (tmp_path / "b.yaml").write_text("fields: [{name: b}]")
    resources = [{"path": "a.csv", "schema": {}}, {"path": "data/b.csv", "schema": "b.yaml"}]
    (tmp_path / "p.json").write_text(json.dumps({"resources": resources}))
    assert read_layer(tmp_path / "p.json", "b.csv")["fields"] == [{"name": "b"}]
    with pytest.raises(BadInput, match="no resource"):
        read_layer(tmp_path / "p.json", "c.csv")


@pytest.mark.parametrize("text", ["[1]", "a: [", "schema: ../s.yaml", "a: !!python/name:int", "a: &a [*a, *a]"])
def test_what_is_no_description_is_refused(tmp_path, text):
    (tmp_path / "s.yaml").write_text(text)
    with pytest.raises(BadInput, match=r"s\.yaml"):
        read_layer(tmp_path / "s.yaml", "t.csv")
