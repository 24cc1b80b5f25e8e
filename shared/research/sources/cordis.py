"""CORDIS's bulk downloads. A table is known by its columns, which differ between programmes and releases."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import groupby
from typing import Any

from pydantic_core import to_json

from shared.datasets.readers.members import opening
from shared.datasets.readers.source import File
from shared.errors import BadInput
from shared.research.model import Addition, Heading, Record, SetAside
from shared.research.sources import cordis_parts as parts
from shared.research.sources.cordis_xml import read_xml
from shared.research.sources.reading import Cells, Items, Sheet, each_file
from shared.research.sources.values import required

# The names of the releases before 2022.
ALIASES = {"reference": "id", "call": "subcall", "programme": "legalbasis", "projectreference": "projectid"}


def _heading(column: str, row: Cells) -> Heading:
    return Heading(id=required(row[column], column), title=row.get("title"))


def _website(row: Cells) -> str | None:
    return row["physurl"] if row.get("type") == "relatedWebsite" or row.get("represents") == "project" else None


def _participation(row: Cells) -> object:
    return parts.participation({"organisationid": row.get("id")} | row)


# By a column that only this table has beside projectID: the field that its rows add to, and how.
SIDE_TABLES: dict[str, tuple[str, Callable[[Cells], object]]] = {
    "role": ("participations", _participation),
    "euroscivocpath": ("fields_of_science", lambda row: required(row["euroscivocpath"], "euroSciVocPath")),
    "doi": ("outputs", partial(parts.output, kind="publication")),
    "deliverabletype": ("outputs", partial(parts.output, kind="deliverable")),
    "physurl": ("website", _website),
    **dict.fromkeys(("teaser", "attachment"), ("reports", parts.report)),
    "topic": ("topics", partial(_heading, "topic")),
    "legalbasis": ("funded_under", partial(_heading, "legalbasis")),
}
# The tables of pictures and of policy markers hold nothing that a record has a field for.
UNUSED = {"mimetype", "biodiversity"}


def read_cordis(files: Iterable[File]) -> Items:
    """A grant's rows of a side table become one addition, so that a later release replaces them together."""
    # An empty name gives a database on disk that no process can leave behind.
    with closing(sqlite3.connect("")) as scratch:
        scratch.execute("create table side (mark, grant, value)")
        yield from each_file(files, partial(_read_file, scratch))
        rows = scratch.execute("select * from side order by mark, grant, value")
        for (mark, grant), group in groupby(rows, lambda row: row[:2]):
            field, found = SIDE_TABLES[mark][0], [json.loads(row[2]) for row in group]
            value = next(filter(None, found), None) if field == "website" else found
            yield Addition.model_validate({"id": f"{mark}:{grant}", "grant": grant, field: value})


def _read_file(scratch: sqlite3.Connection, file: File) -> Items:
    if file.start().lstrip().lower().startswith((b"<!doctype html", b"<html")):
        raise BadInput(f"{file.name} is a web page, which CORDIS sends for a wrong file name; download it again.")
    if opening(file) == "<":
        yield from read_xml(file)
        return
    sheet = Sheet(file, ALIASES.items())
    names = sheet.columns.keys()
    if "projectid" not in names and {"id", "rcn", "title"} <= names:
        yield from sheet.rows(partial(_project, sheet))
    elif "projectid" in names and (mark := next((mark for mark in SIDE_TABLES if mark in names), None)):
        for made in sheet.rows(partial(_side_row, mark)):
            if isinstance(made, SetAside):
                yield made
            else:
                scratch.execute("insert into side values (?, ?, ?)", made)
    elif not names & UNUSED:
        raise sheet.unknown("a CORDIS table of projects, or one of their side tables")


def _side_row(mark: str, row: Cells) -> Iterator[list[Any]]:
    grant = Addition(id=(given := required(row["projectid"], "projectID")), grant=given).grant
    yield [mark, grant, to_json(SIDE_TABLES[mark][1](row))]


def _project(sheet: Sheet, row: Cells) -> Iterator[Record]:
    yield (project := parts.project(row, sheet.day))
    # Bare codes go apart from the project, where they would replace the XML's titled ones.
    yield Addition(
        id=f"project:{project.grant}",
        grant=project.grant,
        calls=parts.headings(row.get("mastercall"), row.get("subcall")),
        topics=parts.headings(row.get("topics")),
        funded_under=parts.headings(row.get("legalbasis")),
        website=row.get("projecturl"),
    )
