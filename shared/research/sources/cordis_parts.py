"""The parts of a CORDIS project, from values under the bulk tables' column names. The XML is read into the same."""

from collections.abc import Callable
from functools import cache
from typing import Any

from shared.hashing import digest
from shared.places.countries import country_code, country_name
from shared.research.model import Heading, Organisation, Output, OutputKind, Participation, Project, Report
from shared.research.sources.joining import ranked_pids
from shared.research.sources.reading import Cells
from shared.research.sources.values import amount, count, doi, point, required, split, year

# FP7's tables abbreviate.
STATUSES = {"CLO": "CLOSED", "SIG": "SIGNED", "TER": "TERMINATED", "ONG": "ONGOING", "CAN": "CANCELLED"}
name_of_country = cache(country_name)


def project(row: Cells, read_day: Callable[[str | None], str | None], **links: Any) -> Project:
    """States only the fields that the row has a column for."""
    fields: dict[str, tuple[str, Callable[[str | None], Any]]] = {
        "acronym": ("acronym", _same),
        "title": ("title", _same),
        "objective": ("objective", _same),
        "frameworkprogramme": ("framework", _same),
        "fundingscheme": ("funding_scheme", _same),
        "status": ("status", lambda status: STATUSES.get(status or "", status)),
        "startdate": ("start_date_code", read_day),
        "enddate": ("end_date_code", read_day),
        "ecmaxcontribution": ("ec_contribution", amount),
        # About half of Horizon Europe's projects give 0 for a cost that is not known.
        "totalcost": ("total_cost", lambda cost: amount(cost) or None),
        "keywords": ("keywords", lambda keywords: split(keywords, ";,")),
    }
    return Project(
        id=required(row.get("rcn"), "record number (rcn)"),
        grant=required(row.get("id"), "grant number (id)"),
        language=row.get("language") or "en",
        **{name: read(row[column]) for column, (name, read) in fields.items() if column in row} | links,
    )


def participation(row: Cells) -> Participation:
    country = country_code(row.get("country") or "")
    name = required(row.get("name") or row.get("shortname") or row.get("organisationid"), "organisation's name or id")
    nuts = row.get("nutscode") or ""
    latitude, _, longitude = (row.get("geolocation") or "").strip("()").partition(",")
    organisation = Organisation(
        id=row.get("organisationid") or f"name:{digest(country or '', name.casefold())}",
        name=name,
        short_name=row.get("shortname"),
        vat_number=row.get("vatnumber"),
        city=row.get("city"),
        country_code=country,
        country_name=country and name_of_country(country),
        nuts=[nuts[:end] for end in range(2, len(nuts) + 1)] if nuts.isalnum() and len(nuts) <= 5 else [],
        **point(latitude, longitude),
    )
    return Participation(
        organisation=organisation,
        type=row.get("role") or "participant",
        order=count(row.get("order")) or 0,
        activity_type=row.get("activitytype"),
        contribution=amount(row.get("eccontribution")),
        net_contribution=amount(row.get("neteccontribution")),
        total_cost=amount(row.get("totalcost")),
        sme={"true": True, "false": False, "1": True, "0": False}.get((row.get("sme") or "").lower()),
        address="\n".join(filter(None, map(row.get, ("street", "city", "postcode")))) or None,
        website=row.get("organizationurl"),
    )


def report(row: Cells) -> Report:
    return Report(
        rcn=required(row.get("rcn"), "record number (rcn)"),
        title=row.get("title"),
        teaser=row.get("teaser"),
        summary=row.get("summary"),
        work_performed=row.get("workperformed"),
        final_results=row.get("finalresults"),
    )


def output(row: Cells, kind: OutputKind) -> Output:
    found = doi(row.get("doi"))
    own = row.get("id") or row.get("rcn") or digest(required(row.get("title"), "id or title"), row["projectid"] or "")
    pids = ranked_pids([f"cordis:{own}", *([f"doi:{found}"] if found else [])])
    return Output(
        id=pids[0],
        kind=kind,
        pids=pids,
        title=row.get("title"),
        authors=split(row.get("authors")),
        publisher=row.get("publisher") or row.get("journaltitle"),
        year=year(row.get("publishedyear")),
        url=f"https://doi.org/{found}" if found else row.get("url"),
    )


def headings(*cells: str | None) -> list[Heading]:
    return [Heading(id=code) for code in split(";".join(filter(None, cells)))]


def _same(value: str | None) -> str | None:
    return value
