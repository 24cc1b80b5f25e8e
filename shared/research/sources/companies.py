"""Companies from the user's own table, under Crunchbase's column names or everyday ones."""

from collections.abc import Callable, Iterator
from functools import partial

from shared.datasets.readers.source import File
from shared.hashing import digest
from shared.places.countries import country_code, language_code
from shared.research.model import Company
from shared.research.sources.reading import Cells, Items, Sheet, plain_name
from shared.research.sources.values import amount, count, point, required, split

# Beside each field's own name, the likeliest first. Case, spaces and punctuation play no part.
HEADERS = {
    "id": "uuid, company id, organisation id, organization id, org id, company number, registration number",
    "name": "company name, organisation name, organization name, legal name, company, organisation, organization",
    "short_description": "summary, tagline, description",
    "long_description": "full description, business description, about, description",
    "country_code": "country, country name, country alpha 2, country alpha 3, headquarters country, hq country",
    "city": "town, headquarters city, hq city",
    "address": "street, street address",
    "state_name": "state",
    "latitude": "lat",
    "longitude": "lon, lng, long",
    "language": "lang",
    "aliases": "alias, other names, also known as",
    "category_list": "categories, category, industries, industry, tags",
    "category_groups_list": "category groups, industry groups, sectors, sector",
    "investor_names": "investors, top 5 investors",
    "status": "operating status",
    "parent_id": "parent uuid",
    "employee_count": "employees, number of employees, staff, headcount",
    "num_exits": "exits, number of exits",
    "num_funding_rounds": "funding rounds, number of funding rounds",
    "total_funding_usd": "funding total usd, funding usd, total funding amount in usd",
    "founded_on": "founded, founded date, date founded, founded year, year founded, founded at",
    "closed_on": "closed, closed date",
    "last_funding_on": "last funding date, last funding at",
    "updated_at": "updated, last updated",
    "homepage_url": "website, homepage, web site, url, domain",
    "cb_url": "crunchbase url, organization name url",
    **{f"{site}_url": site for site in ("facebook", "linkedin", "twitter")},
}
ALIASES = [(plain_name(alias), plain_name(name)) for name, names in HEADERS.items() for alias in names.split(",")]
NOT_COLUMNS = {"id", "languages", "translated", "nuts", "nuts_edition", "latitude", "longitude"}
FIELDS = {name: plain_name(name) for name in Company.model_fields if name not in NOT_COLUMNS}
LISTS = ("aliases", "category_list", "category_groups_list", "country_mentions", "investor_names", "roles")
TOTALS = {"total", "totals", "grand total", "sum"}
IDENTIFYING = ("id", "countrycode", "city", "homepageurl", "shortdescription", "longdescription")


def read_companies(file: File) -> Items:
    sheet = Sheet(file, ALIASES)
    columns = sheet.columns
    if "name" not in columns:
        raise sheet.unknown("a table of companies, which needs a column such as Name or Company")
    # A lone description is the long one.
    if "longdescription" in columns and columns.get("shortdescription") == columns["longdescription"]:
        del columns["shortdescription"]
    readers: dict[str, Callable[[str | None], object]] = {
        **dict.fromkeys(LISTS, partial(split, separators="|;,")),
        **dict.fromkeys(("founded_on", "closed_on", "last_funding_on", "updated_at"), sheet.day),
        **dict.fromkeys(("num_exits", "num_funding_rounds"), count),
        "total_funding_usd": amount,
        "country_code": lambda value: country_code(value or ""),
        "language": lambda value: language_code(value or ""),
    }
    seen: set[str] = set()

    def company(row: Cells) -> Iterator[Company]:
        name = required(row["name"], "name")
        fields = {
            field: readers[field](row[column]) if field in readers else row[column]
            for field, column in FIELDS.items()
            if column in row
        }
        # A company may be called Total too, but then something more is known of it.
        if name.casefold().strip(":") in TOTALS and not any(map(row.get, IDENTIFYING)):
            raise ValueError("it is a row of totals")
        key = row.get("id") or digest(*(str(fields.get(f) or "").casefold() for f in ("name", "country_code", "city")))
        if key in seen:
            raise ValueError(f"an earlier row has the same {'id' if row.get('id') else 'name, city and country'}")
        # Empty cells must take away the coordinates that an earlier table gave.
        fields |= dict.fromkeys(row.keys() & {"latitude", "longitude"})
        yield Company.model_validate(
            fields | {"id": key, "name": name} | point(row.get("latitude"), row.get("longitude"))
        )
        seen.add(key)

    yield from sheet.rows(company)
