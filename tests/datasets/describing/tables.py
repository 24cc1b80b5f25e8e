"""Synthetic tables for the tests of describing."""

from shared.datasets.describing.inference import Hints
from shared.datasets.describing.profile import profile_table
from shared.datasets.options import ReadOptions
from shared.datasets.tables import Table
from tests.command import write_table

STATIONS = [
    ["id", "code", "country", "Height (m)", "opened", "seen", "staffed", "site", "note"],
    ["1", "007", "NA", "1.234,5", "31.01.2020", "2024-01-05 10:00:00", "yes", "https://example.org/a", "dry & <hot>"],
    ["2", "010", "DE", "-3,25", "01.02.2021", "2024-01-06 11:30:00", "no", "https://example.org/b", ""],
    ["3", "120", "FR", "N/A", "", "2024-02-01 00:00:00", "yes", "https://example.org/c", "été"],
]


def table_of(folder, rows):
    return Table(write_table(folder / "t.csv", rows), "t.csv", ReadOptions())


def column_of(folder, cells, name="value", **hints):
    table = table_of(folder, [["id", name], *enumerate(cells)])
    return profile_table(table, Hints(**hints)).fields[1]
