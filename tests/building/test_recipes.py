import json
import shutil
from types import SimpleNamespace
from zipfile import ZipFile

import frictionless
import pytest

from shared.building.recipes import Recipe
from shared.connectors.files import Folder
from tests.command import ROOT, read_records

TRIPS = {"a.csv": "mode,count\nbike,120\ntram,340\n"}
EVERYTHING = ["ripd", "rawd", "dump", "profile", "fixd", "pkgd"]


def test_the_examples_build_into_valid_data_packages(hemicycle, tmp_path):
    outcome = hemicycle("data", "build", ROOT / "examples/recipes", "--out", "out")
    assert outcome.status == 0, outcome.stderr
    counts, stations = (tmp_path / "out" / name for name in ("bicycle-counts", "weather-stations"))
    assert ",".join(read_records(counts / "bicycle-counts.csv")[2].values()) == "007,NO,2024-03-01,80,120,0.5,200,0.60"
    station = read_records(stations / "weather-stations.csv")[1]
    assert (station["station"], station["country"], float(station["latitude"])) == ("000102", "NA", -22.5)
    assert json.loads((stations / "datapackage.json").read_text())["keywords"] == ["synthetic", "weather"]
    assert frictionless.Package(str(counts / "datapackage.json")).validate(name="bicycle-counts.csv").valid


def test_a_new_recipe_builds_at_once(bench):
    assert bench("new", bench.folder, "--python").status == 0
    assert bench.made() == EVERYTHING
    assert [row["count"] for row in bench.rows()] == ["120", "340"]
    assert bench("new", bench.folder).status == 2
    assert "the recipe's own folder" in bench.build("--out", bench.folder.parent).stderr


def test_only_what_changed_is_made_again(bench):
    assert bench.write(TRIPS, every="day").made() == EVERYTHING
    assert bench.write(TRIPS, every="week").made() == []
    assert bench.write(dataset={"title": "Trips"}).made() == ["fixd", "pkgd"]
    assert bench.write(transform={"rename": {"count": "n"}}).made() == EVERYTHING[2:]
    assert bench.write({"a.csv": TRIPS["a.csv"].replace(",", ";")}).made() == ["ripd", "rawd"]
    package = (path := bench.store / "pkgd/trips/trips.zip").read_bytes()
    shutil.rmtree(bench.store / "pkgd")
    assert (bench.made(), path.read_bytes()) == (["pkgd"], package)


def test_every_row_is_delivered_or_kept_with_its_line_and_reason(bench):
    python = "def transform(row):\n    return None if row['id'] == '9' else row\n"
    files = {"a.csv": "id,n\n1,5\n2,5,5,5\n3,many\n4,-1\n9,1\n", "b.csv": "N,ID\n6,1\n7,8\n", "recipe.py": python}
    dataset = {"primaryKey": "id", "fields": {"n": {"constraints": {"minimum": 0}}}}
    outcome = bench.write(files, transform={"compute": {"twice": "n * 2"}}, dataset=dataset).build()
    assert (outcome.status, "1 left out" in outcome.stderr, "4 set aside" in outcome.stderr) == (3, True, True)
    assert [row["id"] for row in bench.rows()] == ["1", "8"]
    aside = bench.rows("set-aside.csv")
    assert [(row["source"], row["line"]) for row in aside] == [
        ("a.csv", "3"),
        ("a.csv", "4"),
        ("a.csv", "5"),
        ("b.csv", "2"),
    ]
    assert aside[1]["reason"] == "twice: 'many' is not a number"
    assert aside[3]["reason"].endswith("also on line 2 of a.csv")
    assert ZipFile(outcome.stdout.strip()).namelist() == ["datapackage.json", "trips.csv"]
    assert bench.build().status == 3


def test_a_computed_number_keeps_its_point_beside_decimal_commas(bench):
    bench.write({"a.csv": "n;rain\n9;0,5\n11;1,5\n"}, transform={"compute": {"part": "n / 8"}}).build()
    assert bench.rows()[0] == {"n": "9", "rain": "0.5", "part": "1.125"}


def test_python_can_read_a_format_of_its_own(bench):
    python = (
        "def read(path):\n    for word in path.read_text().split():\n        yield {'word': word, 'n': len(word)}\n"
    )
    bench.write({"a.txt": "bike tram", "recipe.py": python}, source={"file": "a.txt"}).build()
    assert bench.rows() == [{"word": "bike", "n": "4"}, {"word": "tram", "n": "4"}]
    outcome = bench.write({"recipe.py": python.replace("len(", "size(")}).build()
    assert (outcome.status, "recipe.py, line 3: NameError" in outcome.stderr) == (2, True)


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"recipe.yaml": "source: {file: absent.csv}"}, "has no file absent.csv"),
        ({"recipe.yaml": "source: {file: ../outside.csv}", "../outside.csv": "a\n1\n"}, "has no file"),
        ({"recipe.yaml": "source: {url: 'file:///a.csv'}"}, "not an http"),
        ({"recipe.yaml": "source: {file: a.csv}\nformat: csv"}, "format: Extra inputs"),
        ({"recipe.yaml": "source: {file: a.csv}\ntransform: {compute: {x: a.b}}"}, "not allowed"),
        ({"recipe.yaml": "source: ["}, "is not YAML"),
        ({"recipe.yaml": "source: {file: a.csv, file: b.csv}"}, "given twice"),
        ({"recipe.yaml": "source: {file: a.csv}\ndataset: {rating: 9}"}, "rating"),
        ({"recipe.yaml": "source: {file: a.csv}\ndataset: {primarykey: id}"}, "did you mean primaryKey?"),
        ({"recipe.yaml": "source: {file: a.csv}\ndataset: {fields: {v: {constraint: {}}}}"}, "mean constraints?"),
        ({"recipe.py": "def"}, "recipe.py cannot be read"),
    ],
)
def test_the_list_says_why_a_recipe_cannot_run(bench, files, reason):
    assert "can run; never built" in bench.write(TRIPS, every="day")("list", bench.folder.parent).stdout
    listed = json.loads(bench.write(files)("list", bench.folder.parent, "--json").stdout)
    assert (listed["runnable"], reason in listed["reason"]) == (False, True)
    assert bench.build().status == 2
    [record] = (bench.store / "monitoring/runs").iterdir()
    assert json.loads(record.read_text())["result"] == "FAILED"


def test_listing_runs_none_of_a_recipe(bench):
    bench.write(TRIPS | {"recipe.py": "raise SystemExit"}, every="day")
    assert "can run" in bench("list", bench.folder).stdout


def test_out_loses_only_the_files_of_an_earlier_build(bench, tmp_path):
    bench.write(TRIPS, formats=["csv", "json", "tsv"]).build("--out", tmp_path)
    for name in "trips.tsv", "trips.txt":
        (tmp_path / "trips" / name).write_text("mine")
    bench.write(formats=["csv"]).build("--out", tmp_path)
    assert {path.suffix for path in tmp_path.glob("trips/trips.*")} == {".csv", ".tsv", ".txt", ".zip"}


def test_python_reads_the_files_beside_it_and_its_lists_are_json(bench):
    python = (
        "from pathlib import Path\n"
        "def transform(row):\n    return {'x': [Path(__file__).with_name('word.txt').read_text(), {'a': None}]}\n"
    )
    for word in "one", "three":
        bench.write(TRIPS | {"recipe.py": python, "word.txt": word}, every="day").build()
        assert json.loads(bench.rows()[0]["x"]) == [word, {"a": None}]
    folder = Folder(bench.folder.parent)
    remote = Recipe(SimpleNamespace(reading=folder.reading, versions=folder.versions), "trips")
    assert remote.function("transform")({})["x"][0] == "three"


@pytest.mark.parametrize("name", ["set-aside", "datapackage"])
def test_a_recipe_cannot_have_the_name_of_a_builds_own_file(bench, name):
    bench.folder = bench.folder.with_name(name)
    assert bench("new", bench.folder).status == 2
    assert "cannot be named" in bench.write(TRIPS, every="day").build().stderr


def test_an_edited_file_of_a_stage_is_made_again(bench):
    bench.write(TRIPS, every="day").build()
    (bench.store / "fixd/trips/trips.csv").write_text("edited")
    shutil.rmtree(bench.store / "pkgd")
    assert ZipFile(bench.build().stdout.strip()).read("trips.csv").startswith(b"mode,count")
