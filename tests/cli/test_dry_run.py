from tests.command import read_records, write_table

ROWS = [
    ["id", "Date", "Surname", "Agree?", "Comments"],
    ["1", "01/02/2026", "Testlast", "Yes", "Buses are late."],
    ["2", "03/02/2026", "", "No", ""],
    ["2", "03/02/2026", "", "Yes", ""],
]


def test_a_dry_run_shows_the_roles_writes_them_and_stores_nothing(hemicycle, tmp_path):
    outcome = hemicycle.analyse(write_table(tmp_path / "t.csv", ROWS), "--dry-run", "--date-order", "dmy")
    roles = ["id", "date", "name", "SINGLE_CHOICE", "FREE_TEXT"]
    assert [row["role"] for row in read_records(outcome.out / "columns.csv")] == roles
    assert [line.split()[1] for line in outcome.stdout.splitlines() if "filled" in line] == roles
    assert "2: another row has the same id and other content (t.csv line 3, t.csv line 4)" in outcome.stdout
    assert (outcome.status, "Testlast" in outcome.stdout, hemicycle.home.exists()) == (0, False, False)
    assert [path.name for path in outcome.out.iterdir()] == ["columns.csv"]


def test_a_dry_run_names_an_ambiguous_date_and_spares_the_users_file(hemicycle, tmp_path):
    export = write_table(tmp_path / "t.csv", ROWS)
    outcome = hemicycle("analyse", export, "--dry-run")
    assert (outcome.status, "could be 01 February or 02 January" in outcome.stderr) == (2, True)
    edited = (tmp_path / "columns.csv").read_text().replace(",date,", ",ignore,")
    (tmp_path / "columns.csv").write_text(edited)
    outcome = hemicycle("analyse", export, "--dry-run", "--columns", "columns.csv")
    assert (outcome.status, (tmp_path / "columns.csv").read_text()) == (0, edited)
