import gzip
import json
import re
from datetime import UTC, datetime

import pytest

from tests.feedback.sources.exports import as_cells, xlsx, zipped

FRENCH = "Les bus sont toujours en retard, dit Testlast."
SHARED = {"referenceInitiative": "Ares(2026)1", "publicationId": 4242, "status": "PUBLISHED", "isMyFeedback": False}
RECORDS = [
    {
        "id": 101,
        "dateFeedback": "2026/02/03 23:59:55",
        "feedback": FRENCH,
        "feedbackTextUserLanguage": "The buses are always late, says Testlast.",
        "language": "FR",
        "userType": "ACADEMIC_RESEARCH_INSTITTUTION",
        "country": "BEL",
        "publication": "WITHINFO",
        "firstName": "Testfirst",
        "surname": "Testlast",
        "organization": "Openorg",
        "companySize": "MICRO",
        "attachments": [{"id": 1, "fileName": "l'étude.pdf", "ersFileName": "other.pdf", "pages": None}],
        "_links": {"self": {"href": "https://portal.example/101"}},
        **SHARED,
    },
    # Keys can be absent, an anonymous record can name its organisation, and half a character can stand in a text.
    {
        "id": 102,
        "dateFeedback": "2026/02/04 08:00:00",
        "feedback": "Hiddenorg wants trams \ud83d",
        "feedbackTextUserLanguage": "Hiddenorg wants trams \ud83d",
        "language": "DE",
        "publication": "ANONYMOUS",
        "organization": "Hiddenorg",
        "attachments": [],
        "historyEventOccurs": False,
        **SHARED,
    },
    {"id": 103, "dateFeedback": "2026/02/05 08:00:00", "feedback": "Abuse.", **SHARED, "status": "REJECTED"},
]


def snake(value):
    if isinstance(value, list):
        return list(map(snake, value))
    if isinstance(value, dict):
        return {re.sub("[A-Z]", lambda found: f"_{found[0].lower()}", key): snake(each) for key, each in value.items()}
    return value


def flat(records, spell=json.dumps):
    header = list({key: None for record in records for key in record})
    cells = ([record.get(key, "") for key in header] for record in records)
    rows = [[spell(cell) if isinstance(cell, list | dict) else cell for cell in row] for row in cells]
    return [header, *([str(cell).replace("\ud83d", "\ufffd") for cell in row] for row in rows)]


def spread(record):
    files = {
        f"attachments.{n}.{key}": value
        for n, each in enumerate(record.get("attachments", []))
        for key, value in each.items()
    }
    return {key: value for key, value in record.items() if key != "attachments"} | files


FORMS = {
    "lines": ["\n".join(map(json.dumps, RECORDS))],
    "array": [json.dumps(RECORDS, indent=2)],
    "page": [json.dumps({"content": RECORDS, "totalPages": 1, "last": True})],
    "indented page": [json.dumps({"totalPages": 1, "content": RECORDS}, indent=2)],
    "older pages": [json.dumps({"_embedded": {"feedback": part}, "page": {}}) for part in (RECORDS[:1], RECORDS[1:])],
    "array of pages": [json.dumps([{"content": RECORDS[:2]}, {"content": RECORDS[2:]}, {"content": []}])],
    "snake case": [json.dumps(snake(RECORDS))],
    "packed": [gzip.compress(json.dumps(RECORDS).encode())],
    "flat": [flat(RECORDS)],
    "flat snake case from a data frame": [flat(snake(RECORDS), repr)],
    "a column for each file": [flat(list(map(spread, RECORDS)))],
}


@pytest.mark.parametrize("form", FORMS)
def test_api_records_read_the_same_in_every_form(load, form):
    found = load(*FORMS[form])
    assert (found.consultation.id, found.consultation.kind) == ("4242", "BRP")
    assert found.answers == {
        "101": {"feedback": FRENCH.replace("Testlast", "[name]"), "attachments": "l'étude.pdf"},
        "102": {"feedback": "[organisation] wants trams \ufffd"},
    }
    assert found.translations == {"101": "The buses are always late, says [name]."}
    assert found.respondents["101"] == {
        "anonymous": False,
        "date": datetime(2026, 2, 3, 23, 59, 55, tzinfo=UTC),
        "language": "fr",
        "type": "ACADEMIC_RESEARCH_INSTITUTION",
        "country": "Belgium",
        "country_code": "BE",
        "organisation": "Openorg",
        "organisation_size": "MICRO",
    }
    assert [row["reason"] for row in found.set_aside] == ["rejected at its source"]
    assert not re.search("Testlast|Testfirst|Hiddenorg", found.everything)


def test_translations_into_another_language_are_not_taken_for_english(load):
    found = load(json.dumps([RECORDS[0] | {"feedbackTextUserLanguage": "Die Busse kommen immer zu spät. " * 9}]))
    assert (found.translations, "not in English" in found.notes) == ({}, True)


def test_a_newer_export_adds_updates_and_withdraws_under_its_own_id(load):
    load(json.dumps(RECORDS[:2]))
    found = load(json.dumps([RECORDS[1] | {"status": "REJECTED"}, RECORDS[2] | {"status": "PUBLISHED"}]))
    assert (list(found.answers), found.consultation.last_import.withdrawn) == (["101", "103"], 1)


def test_two_initiatives_with_one_publication_id_stay_apart(load):
    load(json.dumps(RECORDS[:1]))
    other = json.dumps([RECORDS[1] | {"referenceInitiative": "Ares(2026)2"}])
    found = load(other)
    assert (found.consultation.id.startswith("4242-"), list(found.answers)) == (True, ["102"])
    assert load(other, title="Again").consultation.id == found.consultation.id


CONTRIBUTIONS = [
    ["Reference", "Feedback date", "Language", "User type", "Surname", "Organisation size", "Country"],
    ["F500001", "14.06.2020 23:50", "German", "NGO", "Testlast", "Large (250 or more)", "Germany"],
    ["F500002", "02.06.2020 08:05", "English", "", "", "", ""],
]
CONTRIBUTIONS[0] += [
    "Publication privacy settings",
    "Rate\n: Bus",
    "Other, please specify:",
    "Other, please specify:",
    "Upload",
]
CONTRIBUTIONS[1] += [
    "Public - Your personal details will be published.",
    "5 - Very important",
    "Trams.",
    "#NAME?",
    "data.xlsx",
]
CONTRIBUTIONS[2] += ["Anonymous - Only your type will be published.", "1 - Not important", "", "Ferries.", "paper.txt"]
TEXT = "\ufeff" + "\n".join(";".join(f'"{cell}"' for cell in row) for row in CONTRIBUTIONS)


@pytest.mark.parametrize(
    "content", [TEXT, xlsx({"Sheet1": as_cells(CONTRIBUTIONS)}), zipped({"d/c.csv": TEXT})], ids=range(3)
)
def test_contributions_read_the_same_in_every_form(load, content):
    found = load(content)
    assert (found.consultation.kind, found.consultation.answers, len(found.consultation.questions)) == ("BRP", 7, 4)
    first = found.respondents["F500001"]
    assert (first["type"], first["organisation_size"], first["language"], first["date"].day) == (
        "NGO",
        "LARGE",
        "de",
        14,
    )


UPLOADS = {"F500001-data.xlsx": "Not a workbook", "F500002-paper.txt": "A paper"}


@pytest.mark.parametrize(
    "download",
    [
        [zipped({"contributions.csv": TEXT, **UPLOADS, "summary.csv": "Country,Responses\nMalta,2\n"})],
        [zipped({"contributions.csv": TEXT, "annexes.zip": zipped(UPLOADS)})],
        [zipped(UPLOADS), TEXT],
    ],
    ids=["beside", "nested", "apart"],
)
def test_uploads_are_found_wherever_the_zip_has_them(load, download):
    found = load(*download)
    assert found.uploads == {("F500001", "data.xlsx"): "Not a workbook", ("F500002", "[file]"): "A paper"}
    assert found.consultation.last_import.read == 2


def test_a_zip_gives_every_table_of_the_portal_and_names_any_other(load):
    other = "Reference,Feedback date,Privacy,Why?\nF500003,03.06.2020 10:00,Anonymous,Trams are quick."
    found = load(zipped({"organisations.csv": TEXT, "citizens.csv": other, "summary.csv": "Country,Count\nMalta,2"}))
    assert (len(found.answers), "not read as responses: summary.csv" in found.notes) == (3, True)


def test_an_upload_larger_than_the_responses_is_not_taken_for_them(load):
    figures = "year,value\n" + "2020,1\n" * 200
    found = load(zipped({"r.csv": "id,Comments,Upload\n1,Trams.,figures.csv", "figures.csv": figures}))
    assert (list(found.answers), found.uploads) == (["1"], {("1", "figures.csv"): figures})


def test_an_empty_last_page_and_a_changed_like_change_nothing(load):
    pages = [RECORDS[:2], [RECORDS[1] | {"isMyFeedback": True}], []]
    found = load(*(json.dumps({"content": page}) for page in pages))
    assert (found.consultation.id, list(found.answers)) == ("4242", ["101", "102"])


def test_publications_that_are_mixed_are_said_to_be(load):
    first, other = RECORDS[0], RECORDS[1] | {"publicationId": 7}
    assert "2 publications" in load(json.dumps([first, other])).notes
    assert "belong to 4242, 7" in load(json.dumps([first]), json.dumps([other])).notes
