"""Who is erased, who stays out of later imports, and what is left in the stores."""

import json
import re

import boto3
import pytest
from moto import mock_aws

from shared.connectors import aws, documents
from shared.connectors.files import Bucket, Folder, write_json
from shared.errors import BadInput
from shared.feedback.erasing import removing
from shared.feedback.erasing.buckets import read_set_aside
from shared.feedback.forgetting import forget
from shared.feedback.texts import result_record
from shared.feedback.translation.records import mark_sent, mark_translated
from tests.command import write_table
from tests.runs import Runs

HEADER = ["id", "Date", "Comments"]
THEIRS = ["17", "2026-03-01 09:41:07", "I keep a quokka on my balcony, and it hates buses."]
OTHERS = [["1", "2026-03-02 10:00:30", "Fares are high."], ["17_001", "2026-03-03 11:12:00", "More trams, please."]]
NAMESAKE = ["17", THEIRS[1], "The night ferry is the only way home for nurses."]
LETTER = f"{THEIRS[2]} {NAMESAKE[2]}"


@pytest.fixture
def runs(store, files, tmp_path):
    return Runs(store, files, Folder(tmp_path / "attachments"))


@pytest.mark.parametrize(
    ("consultation", "later", "kept_out"),
    [
        ("c", [HEADER, ["17", "2026-04-01", "Edited."]], True),
        (None, [HEADER, THEIRS], True),
        ("d", [HEADER, [*THEIRS[:2], "Edited."]], True),
        ("d", [["id", "Sent", "Feedback"], ["17", "", THEIRS[2].upper()]], True),
        ("d", [["id", "Date", "Your view"], NAMESAKE], False),
        ("d", [HEADER, ["17", "2026-05-05 08:00:01", NAMESAKE[2]]], False),
        ("d", [HEADER, ["18", *THEIRS[1:]]], False),
    ],
)
def test_a_later_import_keeps_out_the_erased_and_nobody_else(runs, consultation, later, kept_out):
    runs.load([HEADER, THEIRS, *OTHERS], "c")
    runs(erase=["17"])
    assert runs.ids("c") == ["1", "17_001"]
    found = runs.load([*later, *OTHERS], consultation)
    aside = [
        (row["line"], row["reason"], row["feedback_id"]) for row in read_set_aside(found["consultation"], runs.files)
    ]
    assert aside == [("2", "erased on request", "")] * kept_out
    assert (found["analysed"], found["unreadable"]) == (3 - kept_out, 0)


@pytest.mark.parametrize(
    ("first", "later", "kept_out"),
    [
        ([HEADER, ["F529892", "2026-03-01 09:41", "No."]], [["id", "date", "text"], ["529892", THEIRS[1], "Yes"]], 1),
        ([HEADER[1:], THEIRS[1:]], [[*HEADER[1:], "Country"], [*THEIRS[1:], "Malta"]], 1),
        ([["id", "Comments"], ["17", "No comment"]], [["id", "Comments"], ["17", "No comment"]], 0),
    ],
)
def test_other_forms_of_an_id_are_known_and_a_stock_reply_shows_nothing(runs, first, later, kept_out):
    runs.load(first, "c")
    runs(erase=runs.ids("c"))
    other = ["99", "2026-03-09 12:01", "Lower the fares."] if len(later[0]) == 3 else ["99", "Lower the fares."]
    other = [*other[1:], "Spain"] if "Country" in later[0] else other
    assert runs.load([*later, other], "d")["set_aside"] == kept_out


def test_copies_go_too_and_a_namesake_has_to_be_told_apart(runs):
    for name, rows in {"a": [HEADER, THEIRS], "b": [HEADER, THEIRS], "c": [["id", "Date", "Why?"], NAMESAKE]}.items():
        runs.load([*rows, *OTHERS], name)
    for wrong, message in (
        ({"erase": "17"}, "a, b, c have id 1 of the request, and may be different people"),
        ({"erase": ["1", "99"], "consultation": "a"}, "No response in a has id 2"),
        ({"erase": "17", "consultation": "x"}, "No consultation"),
        ({"erase": [" "]}, "not valid"),
    ):
        with pytest.raises(BadInput, match=message):
            runs(**wrong)
    assert runs.store.responses.count_documents({}) == 9
    for _ in range(2):
        assert runs(erase=17, consultation="a")["consultations"] == ["a", "b"]
        assert ["17" in runs.ids(name) for name in "abc"] == [False, False, True]


def test_an_address_is_one_person_everywhere_and_is_never_stored(runs):
    for name, row in {"a": THEIRS, "b": ["", "2026-05-05", NAMESAKE[2]]}.items():
        runs.load([HEADER, ["someone@example.org", *row[1:]], *OTHERS], name)
    hashed = set(runs.ids("a")) - {"1", "17_001"}
    with pytest.raises(BadInput) as refusal:
        runs(erase="nobody@example.org")
    assert runs(erase="Someone@Example.org")["erased"]["responses"] == 2
    assert not re.search("|".join(["example.org", *hashed]), f"{runs.stored()} {refusal.value}", re.I)


def writer_of(runs, consultation, word):
    return runs.store.feedbacks.find_one({"consultation_id": consultation, "text": {"$regex": word}})["feedback_id"]


@pytest.mark.parametrize("date", [[], THEIRS[1:2]])
def test_a_row_with_no_id_goes_from_an_export_with_other_columns_and_stays_out(runs, date):
    header, rows = ["Date"] * len(date) + ["Comments"], [[*date, LETTER], [*date, "Fares are high."]]

    def gaining(name, *values):
        return [[*header, name], *([*row, value] for row, value in zip(rows, values, strict=True))]

    runs.load([header, *rows], "a")
    runs.load(gaining("Country", "Malta", "Spain"), "b")
    assert runs(erase=writer_of(runs, "b", "quokka"))["erased"]["responses"] == 2
    assert runs.load(gaining("id", "7", "8"), "c")["set_aside"] == 1
    assert "quokka" not in runs.stored()


def test_a_later_sender_of_an_erased_letter_is_not_kept_out(runs):
    header = ["Date", "Name", "Comments"]
    first, second = (["2026-03-01", name, LETTER] for name in ("Ann Abel", "Bo Berg"))
    other = ["2026-03-01", "Cy Cox", "Fares are high."]
    runs.load([header, first, other], "c")
    runs(erase=writer_of(runs, "c", "quokka"))
    assert runs.load([header, second, first, other], "c")["set_aside"] == 1
    assert runs.load([header, second, other], "c")["set_aside"] == 0


def test_the_id_on_the_portals_page_finds_a_record_of_its_api_only(runs):
    records = ({"id": 529893 + at, "dateFeedback": "2026/02/03 10:00:00", "feedback": "More buses."} for at in (0, 1))
    runs(files=[runs.put("uploads/records.jsonl", "\n".join(map(json.dumps, records)))], consultation="c")
    runs.load([HEADER, ["529893", *NAMESAKE[1:]]], "table")
    runs(erase="F529893")
    assert (runs.ids("c"), runs.ids("table")) == (["529894"], ["529893"])


def test_a_typed_choice_that_holds_the_separator_goes(runs):
    rows = [[str(number), ("Bus;Tram", "Bus", "Tram;Bike", "Bike")[number % 4]] for number in range(20, 60)]
    runs.load([["id", "Which? (select all that apply)"], ["17", "Bus;Other (my quokka; my wombat)"], *rows], "c")
    runs(erase="17")
    assert "quokka" not in runs.stored()


def test_raw_files_go_by_what_was_read_from_them_and_not_by_their_names(runs):
    theirs, unrelated = [HEADER, THEIRS, *OTHERS], [HEADER, ["5", *NAMESAKE[1:]]]
    for key, rows in {"intake/export.csv": theirs, "intake/other/export.csv": unrelated}.items():
        runs.put(key, rows)
        runs()
    runs.load(theirs, "c")
    codebook = [["question", "theme", "description", "examples"], ["Comments", "Quokka", "", "17"]]
    runs(consultation="c", codebook=runs.put("uploads/codebook.csv", codebook))
    runs.put("uploads/data.csv", unrelated)
    assert runs(erase="17")["erased"] == {"responses": 2, "unread_files": 1}
    left = [*runs.files.versions("intake/"), *runs.files.versions("uploads/")]
    assert left == ["intake/other/export.csv", "uploads/data.csv"]


def test_a_file_that_lands_during_an_erasure_stays(runs, files, monkeypatch):
    runs.load([HEADER, THEIRS, *OTHERS], "c")
    purge = files.purge

    def purge_after_a_landing(prefix, *keep):
        if prefix == "intake/":
            runs.put("intake/other/export.csv", [HEADER, *OTHERS])
        purge(prefix, *keep)

    monkeypatch.setattr(files, "purge", purge_after_a_landing)
    runs(erase="17")
    assert list(files.versions("intake/")) == ["intake/other/export.csv"]


def test_a_response_that_was_only_set_aside_can_be_erased(runs):
    runs.load([[*HEADER, "status"], [*THEIRS, "REJECTED"], [*OTHERS[0], "PUBLISHED"]], "c")
    runs(erase="17")
    assert [row["feedback_id"] for row in read_set_aside("c", runs.files)] == [""]


def test_with_another_key_nothing_is_imported(runs):
    runs.load([HEADER, THEIRS, *OTHERS], "c")
    runs(erase="17")
    runs.store.erasure_key = lambda: b"another"
    with pytest.raises(BadInput, match="erasure key"):
        runs.load([HEADER, THEIRS, *OTHERS], "c")


def translate(store, english):
    """Stores a translation of every text, and results for both."""
    for row in store.feedbacks.find({"text": {"$in": list(english)}}):
        mark_translated(store.answers_lane, {mark_sent(store.answers_lane, "t", [row])[0]: english[row["text"]]})
    for collection in store.languages, store.embeddings, store.analyses:
        documents.put(collection, [result_record("m", text) | {"of": text} for text in {*english, *english.values()}])


@pytest.mark.parametrize("killed_in", [None, "purge_files", "forget", "reference", "Writer", "settle_questions"])
def test_only_what_others_also_wrote_is_left_even_after_a_break(runs, store, monkeypatch, killed_in):
    closed = [[str(number), "", "", "", ("Yes", "No")[number % 2]] for number in range(20, 50)]
    theirs = ["quokka-17", "", "Mein Quokka.", "Mehr Busse.", "Only for a quokka"]
    runs.load([[*HEADER, "More", "Agree?"], theirs, ["2", "", "Mehr Busse.", "", "No"], *closed], "c")
    assert "Only for a quokka" in store.consultation("c").questions[2].choices
    translate(store, {"Mein Quokka.": "My quokka.", "Mehr Busse.": "More buses."})
    store.answers_lane.translated.update_many({}, {"$set": {"external-reference": "c_quokka-17_002"}})
    documents.put(store.translation_requests, [{"_id": "r", "answers": ["c_2_001", "c_quokka-17_001"]}])
    store.monitoring.update_many({}, {"$set": {"consultations": ["c"], "unknown_examples": ["quokka-17"]}})
    if killed_in:
        with monkeypatch.context() as patch:
            patch.setattr(removing, killed_in, None)
            with pytest.raises(TypeError):
                runs(erase="quokka-17")
    runs(**{} if killed_in else {"erase": "quokka-17"})
    assert "quokka" not in runs.stored().lower()
    assert {row["of"] for row in store.embeddings.find()} == {"Mehr Busse.", "More buses."}
    assert store.answers_lane.translated.distinct("external-reference") == ["c_2_001"]
    assert store.consultation("c").responses == 31


def test_a_translation_that_another_text_shares_keeps_its_results(runs, store):
    runs.load([HEADER, ["1", "", "Mehr Busse."], ["2", "", "Plus de bus."]], "c")
    translate(store, {"Mehr Busse.": "More buses.", "Plus de bus.": "More buses."})
    forget(store, {"Mehr Busse."}, ["c_1_001"])
    assert set(store.analyses.distinct("of")) == {"Plus de bus.", "More buses."}


@pytest.fixture
def s3():
    with mock_aws():
        aws.client.cache_clear()
        client = boto3.client("s3")
        for name in "processing", "attachments":
            client.create_bucket(Bucket=name, CreateBucketConfiguration={"LocationConstraint": "eu-west-1"})
            client.put_bucket_versioning(Bucket=name, VersioningConfiguration={"Status": "Enabled"})
        yield client
    aws.client.cache_clear()


def test_no_version_or_marker_in_either_bucket_is_theirs(store, s3):
    runs = Runs(store, Bucket("processing"), Bucket("attachments"))
    header, theirs = [*HEADER, "Upload"], [*THEIRS, "quokka.txt"]
    for edition in "First", "Second":
        runs.put("intake/c/export.csv", [header, theirs, theirs, [*OTHERS[0][:2], edition, "fares.txt"]])
        runs.put("intake/c/attachments/quokka.txt", f"{edition} words on the quokka.")
        runs.put("intake/c/attachments/fares.txt", "Fares.")
        runs()
    runs.load([header, theirs], "copy", attachments=runs.put("uploads/files/17/a.txt", "Quokka.")[:14])
    for key in "reports/c/answers.jsonl", "topics-detection-jobs/c/1/input/a.txt", "to-be-processed-ids/r/1.json":
        write_json(runs.files, key, "quokka")
    runs.files.delete([runs.put("uploads/expired-quokka.csv", [HEADER, THEIRS]), "reports/c/answers.jsonl"])
    runs.put("intake/c/not-yet-read.csv", [HEADER, THEIRS, OTHERS[1]])
    runs.put("intake/unrelated/export.csv", [["id", "Why?"], ["18", NAMESAKE[2]]])
    runs.put("uploads/never-run.csv", [HEADER, *OTHERS])

    assert runs(erase="17")["erased"] == {"responses": 2, "unread_files": 1}
    assert runs.ids("c") == ["1", "17_001"]
    left = {}
    for bucket in "processing", "attachments":
        listing = s3.list_object_versions(Bucket=bucket)
        left |= {row["Key"]: b"" for row in listing.get("DeleteMarkers", [])}
        for row in listing["Versions"]:
            body = s3.get_object(Bucket=bucket, Key=row["Key"], VersionId=row["VersionId"])["Body"].read()
            left[f"{row['Key']} {row['IsLatest']}"] = body
    assert not re.search(r"quokka|\b17\b", str(left), re.I)
    spared = "intake/c/attachments/fares.txt", "intake/unrelated/export.csv", "c/UploadedFiles/1/fares.txt"
    assert all(f"{key} True" in left for key in spared)


def test_a_response_that_its_source_dropped_first_can_still_be_erased(runs, store):
    runs.load([HEADER, THEIRS, *OTHERS], "c")
    with runs.files.writing("uploads/later.csv") as path:
        write_table(path, [HEADER, *OTHERS])
    runs(files=["uploads/later.csv"], consultation="c", replace=True)
    runs(erase=["17"])
    runs.load([HEADER, THEIRS, *OTHERS], "c")
    assert (runs.ids("c"), store.withdrawn.count_documents({})) == (["1", "17_001"], 0)
