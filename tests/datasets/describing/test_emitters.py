import json

import jsonschema
import pytest
import yaml
from lxml import etree
from pykwalify.core import Core

from shared.datasets.describing.emitters import emit
from shared.datasets.describing.profile import profile_table
from shared.datasets.describing.schema import infer_fields, merge_layers
from shared.datasets.describing.validation import validate_table
from shared.datasets.describing.values import canonical_text
from shared.datasets.writers import write_table
from shared.errors import BadInput
from tests.datasets.describing.tables import STATIONS, table_of

MORE = [
    ["at", "month", "lasts", "extra", "mail", "level"],
    ["9:30", "2024-01", "P1W", '{"a": 1}', "a@example.org", "1.5"],
    ["", "", "", "", "", ""],
    ["10:00", "2024-02", "PT2H", "{}", "b@example.org", "2.5e3"],
]
EDITS = {
    "primaryKey": "id",
    "fields": {
        "id": {"constraints": {"minimum": 1}},
        "code": {"constraints": {"pattern": r"^(?:\d{3})$"}},
        "country": {"constraints": {"enum": ["NA", "DE", "FR"]}},
        "Height (m)": {"constraints": {"maximum": 9000}},
        "opened": {"constraints": {"minimum": "01.01.2000"}},
        "note": {"constraints": {"maxLength": 12}},
        "mail": {"format": "email"},
        "level": {"constraints": {"enum": [1.5, 2500]}},
    },
}
VALIDATORS = {
    "json-schema": (
        "json",
        lambda schema, path: jsonschema.Draft202012Validator(json.loads(schema)).is_valid(
            json.loads(path.read_bytes())
        ),
    ),
    "xsd": ("xml", lambda schema, path: etree.XMLSchema(etree.XML(schema.encode())).validate(etree.parse(path))),
    "relax-ng": ("xml", lambda schema, path: etree.RelaxNG(etree.XML(schema.encode())).validate(etree.parse(path))),
    "kwalify": ("yaml", lambda schema, path: kwalify_accepts(schema, path)),
}


def kwalify_accepts(schema, path):
    core = Core(source_file=str(path), schema_data=yaml.safe_load(schema), file_encoding="utf-8")
    core.validate(raise_exception=False)
    return not core.validation_errors


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    return table_of(tmp_path_factory.mktemp("table"), [a + b for a, b in zip(STATIONS, MORE, strict=True)])


@pytest.fixture(scope="module")
def dataset(table):
    return merge_layers(infer_fields(profile_table(table)), {}, EDITS)


@pytest.fixture
def accepts(tmp_path, table, dataset):
    def check(language, changes):
        format, validator = VALIDATORS[language]
        rows = [[canonical_text(f)(cell) for f, cell in zip(dataset.fields, row.cells, strict=True)] for row in table]
        rows[0] = list((dict(zip(table.header, rows[0], strict=True)) | changes).values())
        write_table(path := tmp_path / f"t.{format}", format, table.header, rows, [f.type for f in dataset.fields])
        return validator(emit(dataset, language, "t.csv"), path)

    return check


@pytest.mark.parametrize("language", VALIDATORS)
def test_a_real_validator_accepts_what_is_written(accepts, language):
    assert accepts(language, {})


@pytest.mark.parametrize("language", VALIDATORS)
@pytest.mark.parametrize(
    "changes",
    [
        {"id": "one"}, {"id": "0"}, {"id": None}, {"code": "0071"}, {"country": "XX"}, {"Height (m)": "9000.5"},
        {"opened": "soon"}, {"seen": "2024-01-01"}, {"staffed": "maybe"}, {"note": "x" * 13}, {"mail": "none"},
        {"lasts": "long"},
    ],
    ids=str,
)  # fmt: skip
def test_a_real_validator_rejects_a_bad_cell(accepts, language, changes):
    assert not accepts(language, changes)


@pytest.mark.parametrize("language", ["xsd", "kwalify"])
def test_a_repeated_key_is_rejected_where_the_language_has_keys(accepts, language):
    assert not accepts(language, {"id": "2"})


def test_the_canonical_dataset_describes_canonical_cells(tmp_path, table, dataset):
    rows = [[canonical_text(f)(cell) for f, cell in zip(dataset.fields, row.cells, strict=True)] for row in table]
    assert list(validate_table(table_of(tmp_path, [table.header, *rows]), dataset.canonical())) == []


def test_a_pattern_that_xml_lacks_is_refused(dataset):
    edited = merge_layers(dataset.fields, {}, {"fields": {"code": {"constraints": {"pattern": "(?!0)1"}}}})
    with pytest.raises(BadInput, match="XML schema"):
        emit(edited, "xsd", "t.csv")
