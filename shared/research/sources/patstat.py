"""PATSTAT's tables, joined on disk, as the DOCDB families that have an inventor or applicant in the EU."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from datetime import date
from functools import partial
from itertools import groupby
from typing import Any

from shared.datasets.readers.source import File
from shared.errors import BadInput
from shared.places.countries import country_code, language_code
from shared.places.membership import is_member
from shared.research.model import Patent, SetAside
from shared.research.sources.reading import Cells, Items, Sheet, each_file
from shared.research.sources.values import count, distinct, required

# The columns by which each table is known, its key first. tls906 has those of tls206.
TABLES = {
    "tls201": ("applnid", "docdbfamilyid", "granted", "earliestpublnyear"),
    "tls202": ("applnid", "applntitle"),
    "tls203": ("applnid", "applnabstract"),
    "tls206": ("personid", "personctrycode"),
    "tls207": ("applnid", "personid"),
    "tls209": ("applnid", "ipcclasssymbol"),
    "tls229": ("applnid", "nace2code"),
    "tls230": ("applnid", "technfieldnr"),
}
OPTIONAL = {
    "tls201": ("applnauth", "applnfilingdate", "earliestfilingdate", "nbcitingdocdbfam"),
    "tls202": ("applntitlelg",),
    "tls203": ("applnabstractlg",),
    "tls206": ("nuts",),
}
NEEDED = ("tls201", "tls206", "tls207")
GRANTED = {"y", "yes", "1", "true"}
# 9999 stands for an application that was never published.
FAMILIES = """
    select * from tls201 where docdbfamilyid in (
        select docdbfamilyid from tls201 join tls207 using (applnid) join tls206 using (personid)
        where earliestpublnyear between 2001 and 9998
        and is_member(personctrycode, coalesce(applnfilingdate, earliestfilingdate, earliestpublnyear || '-01-01'))
    ) order by docdbfamilyid, coalesce(applnfilingdate, earliestfilingdate, '9999'), length(applnid), applnid
"""


def read_patstat(files: Iterable[File]) -> Items:
    with closing(sqlite3.connect("")) as scratch:
        scratch.row_factory = sqlite3.Row
        scratch.create_function(
            "is_member", 2, lambda code, day: bool(code) and is_member(code, date.fromisoformat(day))
        )
        for table in TABLES:
            scratch.execute(f"create table {table} ({', '.join(_columns(table))})")
        seen: set[str] = set()
        yield from each_file(files, partial(_load, scratch, seen))
        if missing := [table for table in NEEDED if table not in seen]:
            raise BadInput(f"PATSTAT needs {' and '.join(missing)} too; give a folder or an archive of all its tables.")
        for table, (key, *_) in TABLES.items():
            scratch.execute(f"create index {table}_key on {table} ({key})")
        for family, rows in groupby(scratch.execute(FAMILIES), lambda row: row["docdbfamilyid"]):
            yield _patent(scratch, family, list(rows))


def _columns(table: str) -> tuple[str, ...]:
    return TABLES[table] + OPTIONAL.get(table, ())


def _load(scratch: sqlite3.Connection, seen: set[str], file: File) -> Iterator[SetAside]:
    sheet = Sheet(file)
    table = next((table for table, columns in TABLES.items() if set(columns) <= sheet.columns.keys()), None)
    if table is None:
        # An edition has twenty more tables, which the selection does not use.
        if (named := file.name.lower().rpartition("/")[2][:6]).startswith("tls") and named not in (*TABLES, "tls906"):
            return
        raise sheet.unknown("one of the PATSTAT tables that are used")
    seen.add(table)
    insert = f"insert into {table} values ({', '.join('?' * len(_columns(table)))})"
    for made in sheet.rows(partial(_row, sheet, table), _columns(table)):
        if isinstance(made, SetAside):
            yield made
        else:
            scratch.execute(insert, made)


def _row(sheet: Sheet, table: str, cells: Cells) -> Iterator[list[Any]]:
    key = required(cells[TABLES[table][0]], "id")
    row: dict[str, Any] = dict(cells)
    if table == "tls201":
        if (cells["granted"] or "").lower() not in GRANTED:
            return
        # Family 0 collects applications that have none.
        row["docdbfamilyid"] = str(count(cells["docdbfamilyid"]) or f"appln-{count(key)}")
        row |= {name: count(cells.get(name)) for name in ("earliestpublnyear", "nbcitingdocdbfam")}
        row |= {name: sheet.day(cells.get(name)) for name in ("applnfilingdate", "earliestfilingdate")}
    elif table == "tls206":
        row["personctrycode"] = country_code(cells["personctrycode"] or "")
    yield [row.get(name) for name in _columns(table)]


def _patent(scratch: sqlite3.Connection, family: str, rows: list[sqlite3.Row]) -> Patent:
    ids = distinct(row["applnid"] for row in rows)

    def linked(columns: str, tables: str) -> list[sqlite3.Row]:
        return [
            row for each in ids for row in scratch.execute(f"select {columns} from {tables} where applnid=?", [each])
        ]

    def codes(column: str, tables: str) -> list[str]:
        return sorted(distinct(row[0] for row in linked(column, tables)))

    def best(column: str, table: str) -> tuple[str | None, str | None]:
        """English if there is any, and then the longest."""
        found = [(row[0], language_code(row[1] or "")) for row in linked(f"{column}, {column}lg", table) if row[0]]
        return max(
            found, key=lambda pair: (pair[1] == "en", len(pair[0]), pair[0], pair[1] or ""), default=(None, None)
        )

    chosen = {"title": best("applntitle", "tls202"), "abstract": best("applnabstract", "tls203")}
    filed = min(distinct(row["earliestfilingdate"] or row["applnfilingdate"] for row in rows), default=None)
    people = "tls207 join tls206 using (personid)"
    return Patent(
        id=family,
        title=chosen["title"][0],
        abstract=chosen["abstract"][0],
        language=chosen["abstract" if chosen["abstract"][0] else "title"][1],
        languages={field: language for field, (_, language) in chosen.items() if language},
        appln_id=ids,
        appln_auth=distinct(row["applnauth"] for row in rows),
        earliest_filing_date=filed,
        earliest_filing_year=int(filed[:4]) if filed else None,
        nb_citing_docdb_fam=max((n for row in rows if (n := row["nbcitingdocdbfam"]) is not None), default=None),
        ipc=codes("substr(ipcclasssymbol, 1, 4)", "tls209"),
        nace2=codes("nace2code", "tls229"),
        tech=codes("technfieldnr", "tls230"),
        ctry=codes("personctrycode", people),
        nuts=codes("nuts", people),
    )
