"""The public suites, through `hemicycle data convert`."""

import csv
import io
import json

import pytest

from cli.main import run

NOAA = "s6|s5|s29|s2|s2|s2|s4||@F2.3|@F3.3|i6"
NAMES = "USAF,WBAN,NAME,WMO,FIPS,ST,CALL,LAT,LON,ELEV"
ROW_FAULTS = ["row_extra_quote5_col3.csv", "row_less_sep_row5_col3.csv", "row_more_sep_row5_col3.csv"]
SPACES = "file_field_delimiter_0x20.csv"


@pytest.fixture
def convert(public_data, capsysbinary):
    def convert(path, *options):
        status = run(["data", "convert", str(public_data / "files" / path), *options])
        return status, *(text.decode() for text in capsysbinary.readouterr())

    return convert


def cells(text):
    return list(csv.reader(io.StringIO(text, newline="")))


def test_csv_spectrum(convert, public_data):
    expected = sorted((public_data / "files/csv-spectrum/json").glob("*.json"))
    assert len(expected) == 12
    for path in expected:
        status, out, _ = convert(f"csv-spectrum/csvs/{path.stem}.csv", "--to", "json")
        records = json.loads(path.read_bytes())
        if path.stem == "location_coordinates":
            # The suite's own result has another phone number than its input.
            records = [records | {"Contact Phone Number": "2095257564"}]
        assert (status, json.loads(out)) == (0, records), path.stem


def test_pollock(convert, public_data):
    expected = sorted((public_data / "files/pollock/clean").glob("*.csv"))
    assert len(expected) == 25
    for path in expected:
        status, out, messages = convert(f"pollock/csv/{path.name}", "--to", "csv")
        clean = cells(path.read_text())
        if path.name in ROW_FAULTS:
            assert (status, cells(out)) == (3, clean[:5] + clean[6:]), path.name
            assert "line 6: " in messages
        elif path.name == SPACES:
            # Its cells have unquoted spaces, so most rows cannot be cut.
            assert status == 3
            assert all(row in clean for row in cells(out))
        else:
            assert cells(out) == clean, path.name
            assert status == (3 if "multitable" in path.name else 0 if clean else 2), path.name


@pytest.mark.parametrize("name", ["colspan", "imgcells", "linebreaks", "mountains", "rowspan"])
def test_html_tables(convert, public_data, name):
    status, out, _ = convert(f"html-tables/{name}/input.html", "--to", "csv")
    assert (status, cells(out)) == (0, cells((public_data / f"files/html-tables/{name}/output.csv").read_text()))


@pytest.mark.parametrize("skip", [["--skip", "17"], []])
def test_noaa_stations(convert, skip):
    status, out, _ = convert("noaa/ish-history-2007.txt", "--to", "json", "--picture", NOAA, "--names", NAMES, *skip)
    stations = json.loads(out)
    assert (status, len(stations)) == (0, 28_164)
    assert list(stations[2].values()) == ["010010", "99999", "JAN MAYEN", "NO", "JN", None, "ENJA", 70.933, -8.667, 90]
    assert sum(station["LAT"] is None for station in stations) == 2471 + 361
    assert sum(station["USAF"].startswith("0") for station in stations) == 2827


def test_the_original_picture_is_wrong_at_the_country(convert):
    picture = "i6    |i5   |s29                          |i2|i2|i2|i4  ||@F2.3 |@F3.3  |i6"
    status, out, messages = convert("noaa/ish-history-2007.txt", "--to", "csv", "--picture", picture, "--skip", "17")
    assert (status, out) == (2, "")
    assert "at column 44" in messages
