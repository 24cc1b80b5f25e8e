"""The real exports, against counts taken from their cells with no code of Hemicycle's."""

import json

from python_calamine import CalamineWorkbook

from tests.command import read_records


def test_the_eusurvey_workbook(load, public_data):
    path = public_data / "consultations/eusurvey/everse.xls"
    header, *rows = CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()[3:]
    public = [at for at, text in enumerate(header[:-1]) if "will not be public" not in text]
    found = load(path.read_bytes())
    assert (found.consultation.responses, len(found.consultation.questions)) == (len(rows), len(public)) == (28, 226)
    assert found.consultation.answers == sum(bool(row[at].strip()) for row in rows for at in public)
    assert "(ID" not in str(found.consultation.questions)


def test_the_api_records(load, public_data):
    path = public_data / "consultations/open-digital-ecosystems/feedback.csv"
    rows, found = read_records(path), load(path.read_bytes())
    assert (found.consultation.id, list(found.types), len(found.answers)) == (
        "21875",
        ["feedback", "attachments"],
        1333,
    )
    assert len(found.uploads) >= sum(bool(json.loads(row["attachments"])) for row in rows) > 0
    assert found.consultation.answers == len(rows) + sum(row["attachments"] != "[]" for row in rows)
    lacking = [name for each in found.respondents.values() for name in {"date", "type", "country_code"} - each.keys()]
    assert lacking == []


def test_the_dockets(load, public_data):
    for path in (public_data / "consultations/regulations-gov").glob("*.csv"):
        found = load(path.read_bytes())
        assert found.answers.keys() == {row["id"] for row in read_records(path) if row["text"].strip()}
        assert found.types == {"text": "FREE_TEXT"}
