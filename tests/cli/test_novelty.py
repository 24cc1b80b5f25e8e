import json
import random

import psutil
import pytest

from tests.command import write_table

HEADER = ["id", "title", "text", "day"]
COLUMNS = "--id", "id", "--text", "title", "--text", "text"
SUBJECTS = ["cycle lanes", "bus fares", "parking charges", "tram lines"]
WORDS = ["council", "residents", "traffic", "plan", "survey", "cost", "centre", "district", "safety", "growth"]


def rows(count):
    chance = random.Random(0)
    return [
        [f"r{n}", subject, f"On {subject} and the {' of '.join(chance.sample(WORDS, 4))}.", f"2024-01-{n % 28 + 1:02}"]
        for n, subject in enumerate(chance.choices(SUBJECTS, k=count))
    ]


def scores(outcome):
    return {row["id"]: row for row in map(json.loads, outcome.stdout.splitlines())}


def test_a_new_subject_is_found_in_json_lines(hemicycle, tmp_path):
    new = ["new", "Barges", "On barges and the cost of traffic in the centre.", "2024-02-01"]
    table = tmp_path / "t.jsonl"
    table.write_text("".join(json.dumps(dict(zip(HEADER, row, strict=True))) + "\n" for row in [new, *rows(200)]))
    outcome = hemicycle("novelty", table, *COLUMNS, "--date", "day")
    found = scores(outcome)
    assert (outcome.status, outcome.stderr) == (0, "Scored 201 of 201 records.\n")
    assert max(found.values(), key=lambda row: row["novelty"])["id"] == "new"
    assert found["new"]["new_phrases"] == ["Barges"]
    assert len(set(found["new"]["nearest"]) & found.keys() - {"new"}) == 3


@pytest.mark.parametrize("options", [("--date", "day"), (), ("--method", "lolvelty")], ids=" ".join)
def test_row_order_format_and_workers_change_nothing(hemicycle, tmp_path, options):
    plain = write_table(tmp_path / "plain.csv", [HEADER, *rows(2100)])
    typed = [["Papers"], [name.upper() for name in HEADER], [], *reversed(rows(2100))]
    other = write_table(tmp_path / "typed.csv", typed, delimiter=";")
    one = hemicycle("novelty", plain, *COLUMNS, *options, "--workers", 1)
    three = hemicycle("novelty", other, *COLUMNS, *options, "--workers", 3)
    assert "3/3 shards" in three.stderr
    assert (len(scores(one)), one.stdout == three.stdout) == (2100, True)


def test_rows_that_cannot_be_scored_are_named(hemicycle, tmp_path):
    odd = [["late", "a", "b", "soon"], ["", "a", "b", "2024-01-05"], ["blank", "", "", "2024-01-05"], ["short", "a"]]
    outcome = hemicycle("novelty", write_table(tmp_path / "t.csv", [HEADER, *odd, *rows(9)]), *COLUMNS, "--date", "day")
    found = scores(outcome)
    assert (outcome.status, len(found)) == (3, 11)
    assert [(found[key]["novelty"], found[key]["note"]) for key in ("late", "blank")] == [
        (None, "no readable date"),
        (0, "no text"),
    ]
    for said in "Line 2 has no readable date", "Line 3 is left out", "Line 5 is left out", "Scored 10 of 13":
        assert said in outcome.stderr


@pytest.mark.parametrize(
    ("table", "cause"),
    [(None, "does not exist"), ([["id", "text"], [1, "a"]], "no column title"), ([HEADER, [1, "", "", ""]], "no text")],
)
def test_unusable_input_gives_status_2_and_no_output(hemicycle, tmp_path, table, cause):
    outcome = hemicycle("novelty", write_table(tmp_path / "t.csv", table) if table else "absent.csv", *COLUMNS)
    assert (outcome.status, outcome.stdout) == (2, "")
    assert cause in outcome.stderr


@pytest.mark.parametrize("ending", ["terminate", "kill"])
def test_workers_end_with_the_command(hemicycle, tmp_path, ending):
    hemicycle.environment["TMPDIR"] = str(tmp_path)
    with hemicycle.start("novelty", write_table(tmp_path / "t.csv", [HEADER, *rows(9000)]), *COLUMNS) as process:
        process.stderr.readline()
        workers = psutil.Process(process.pid).children()
        getattr(process, ending)()
        # The workers hold the same pipes, which therefore close only when all have ended.
        _, said = process.communicate(timeout=30)
    assert workers
    if ending == "terminate":
        assert (process.returncode, said.splitlines()[-1]) == (130, "Interrupted.")
        assert not list(tmp_path.glob("hemicycle-*"))
