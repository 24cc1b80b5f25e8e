"""A dashboard for each research index. Panels name a field as its source does, and the index's map renames it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from shared.reporting.dashboards.objects import PREFIX, Json, Pattern, metric, note, terms
from shared.research.ontology.maps import MAPS, index_properties
from shared.research.store import INDEX_PREFIX

PLACES = {"country": "Country", "nuts_2": "NUTS 2 region"}
NOVEL = "The most novel first"


@dataclass(frozen=True)
class Board:
    """`sums` and `facets` are labels by field. Each of `lists` is a title and the field that ranks it."""

    about: str
    sums: Mapping[str, str]
    facets: Mapping[str, str]
    columns: Sequence[str]
    lists: Mapping[str, str]


BOARDS = {
    "projects": Board(
        "A project counts in full, with all of its money, under each of its countries, regions and organisations."
        " The dashboard of organisations has each one's own share.",
        {"ec_contribution": "EU contribution (€)"},
        {"framework": "Programme", "year": "Year", "funding_scheme": "Funding scheme", "countries": "Country"}
        | {"nuts_2": "NUTS 2 region", "institutes": "Organisation", "fields_of_science": "Field", "calls": "Call"},
        ["acronym", "title", "year", "ec_contribution", "novelty", "link"],
        {NOVEL: "novelty", "The largest first": "ec_contribution"},
    ),
    "organisations": Board(
        "The participants of the projects. Money is each one's own share, and is counted where it is registered.",
        {"contribution": "EU contribution (€)", "projects": "Participations"},
        PLACES | {"city": "City", "community": "Community"},
        ["name", "country", "projects", "coordinated", "contribution", "degree", "betw"],
        {"The best funded first": "contribution", "The most central first": "betw"},
    ),
    "articles": Board(
        "Institutes, countries and fields are known only for articles that OpenAlex or an affiliation placed.",
        {"citation_count": "Citations"},
        {"categories": "Category", "year": "Year", "_fields_of_study": "Field", "countries": "Country"}
        | {"institutes": "Institute", "authors": "Author"},
        ["title", "created", "citation_count", "novelty", "link"],
        {NOVEL: "novelty", "The most cited first": "citation_count"},
    ),
    "patents": Board(
        "A document is a family of applications. It counts under each of its countries, offices and classes.",
        {"nb_citing_docdb_fam": "Citing families"},
        {"ctry": "Country", "earliest_filing_year": "Year", "appln_auth": "Office", "ipc": "IPC class"}
        | {"nace2": "NACE class", "tech": "Field of technology"},
        ["title", "earliest_filing_date", "ctry", "nb_citing_docdb_fam", "novelty"],
        {NOVEL: "novelty", "The most cited first": "nb_citing_docdb_fam"},
    ),
    "companies": Board(
        "The companies of your own table. One counts in full under each of its categories.",
        {"total_funding_usd": "Funding ($)"},
        PLACES | {"category_list": "Category", "status": "Status"},
        ["name", "country", "short_description", "total_funding_usd", "novelty"],
        {NOVEL: "novelty", "The best funded first": "total_funding_usd"},
    ),
    "institutions": Board(
        "The ROR records that affiliations are matched to.",
        {},
        PLACES | {"types": "Type", "status": "Status"},
        ["name", "acronyms", "city", "country", "id"],
        {"Institutions": "id"},
    ),
}
LINKS = " · ".join(f"[{kind.capitalize()}](#/view/{PREFIX}research-{kind})" for kind in BOARDS)


def research_objects() -> list[Json]:
    return [saved for kind, board in BOARDS.items() for saved in _objects(kind, board)]


def _objects(kind: str, board: Board) -> list[Json]:
    pattern = Pattern(INDEX_PREFIX + kind, dict(_flat(index_properties(kind))))
    name, title, fields = f"research-{kind}", kind.capitalize(), MAPS[kind]
    counts = [metric("count", title), *(metric("sum", label, fields[key]) for key, label in board.sums.items())]
    facets = []
    for key, label in board.facets.items():
        named = f"{name}-by-{key}", f"{title} by {label if label[1].isupper() else label.lower()}"
        if label == "Year":
            years = terms(fields[key], label, 200, by="_key")
            facets.append(pattern.chart("histogram", *named, counts[:1], segment=[years]))
        else:
            facets.append(pattern.chart("table", *named, counts, bucket=[terms(fields[key], label, 50)]))
    choices = {fields[key]: label for key, label in list(board.facets.items())[:4]}
    columns = [fields[key] for key in board.columns]
    rows = [
        (9, [note(f"{name}-note", f"{LINKS}\n\n{board.about}"), pattern.controls(f"{name}-controls", choices)]),
        (7, [pattern.chart("metric", f"{name}-totals", "In all", counts)]),
        *((18, facets[start : start + 2]) for start in range(0, len(facets), 2)),
        *(
            (20, [pattern.listing(f"{name}-top-{key}", heading, f"{fields[key]}:*", columns, highest=fields[key])])
            for heading, key in board.lists.items()
        ),
    ]
    return [pattern.saved(), *pattern.dashboard(name, f"Research, {kind}", rows)]


def _flat(properties: Mapping[str, Json], prefix: str = "") -> Iterator[tuple[str, Json]]:
    for name, field in properties.items():
        if "type" in field:
            yield prefix + name, field
        yield from _flat(field.get("properties") or field.get("fields", {}), f"{prefix}{name}.")
