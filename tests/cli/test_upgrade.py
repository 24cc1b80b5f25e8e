"""A database as the first release left it, after it analysed five synthetic responses."""

from bson import json_util

from tests.command import ROOT, write_table


def test_what_the_first_release_stored_opens_whole(hemicycle, tmp_path):
    stored = [json_util.loads(line) for line in (ROOT / "tests/stored/synthetic-format-1.jsonl").open(encoding="utf-8")]
    with hemicycle.database() as database:
        for collection, document in stored:
            database[collection].insert_one(document)
    later = write_table(tmp_path / "t.csv", [["id", "Agree?", "Comments"], ["6", "No", "Tickets cost too much."]])
    outcome = hemicycle.analyse(later, "--consultation", "synthetic")

    assert outcome.status == 0, outcome.stderr
    texts = {row["_id"]: row["freetext_answer"] or row["closed_answer_texts"][0] for row in outcome.answers}
    old = {document["_id"]: document["text"] for collection, document in stored if collection == "feedbacks"}
    assert texts == old | {"synthetic_6_001": "No", "synthetic_6_002": "Tickets cost too much."}
    lanes, more_lanes, german, fares, nothing, tickets = (row["themes"] for row in outcome.texts)
    assert lanes == more_lanes != german == fares == tickets != nothing == []
    assert outcome.answers[0]["feedback_country"] == "France"
    assert len(hemicycle("runs", "--json").stdout.splitlines()) == 2
