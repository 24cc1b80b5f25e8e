"""Synthetic research, stored as a research run leaves it."""

from shared.connectors import documents
from shared.research.model import Article, Company, Institute, Institution, Organisation, Participation, Patent, Project
from shared.research.store import ResearchStore
from tests.reporting.pages import MARKUP

PLACE = {"city": "Gent", "country_code": "BE", "nuts": ["BE", "BE2", "BE23"], "latitude": 51.0, "longitude": 3.7}
WORKS = Organisation(id="1", name="SYNTHETIC ZQXWORKS NV", short_name="ZQX", **PLACE)
COLLEGE = Organisation(id="2", name=f"Synthetic College {MARKUP}", short_name="<b>College", country_code="FR")
TRUST = Organisation(id="3", name="Synthetic Harbour Trust", country_code="NA")
CYCLING = f"Safe cycle lanes and cycle paths for cyclists in cities {MARKUP}"
TEXTS = {
    CYCLING: "We build protected bicycle lanes, so that cycling is safe from cars. Cyclists need safe bike lanes.",
    "Confining plasma with magnets": "Superconducting magnets confine the hot plasma of a fusion reactor.",
    "Bees in orchards": "Wild bees pollinate apple trees, and pesticides harm their colonies.",
    "Other general comments on medieval poems": "We edit the comments and other remarks that scribes left in poems.",
}
FOUND = {"citation_count": 4, "fields_of_study": [["Science"]], "institutes": [Institute(id="i", name="I", **PLACE)]}


def records():
    """By kind. The first organisation is in every project, with a million each, and coordinates the first."""
    projects, articles = [], []
    for number, (title, text) in enumerate(TEXTS.items(), 1):
        partners = [
            Participation(organisation=WORKS, type="coordinator" if number == 1 else "participant", contribution=1e6),
            Participation(organisation=COLLEGE if number < 4 else TRUST, type="participant", contribution=5e5),
        ]
        about = {"framework": "HORIZON", "funding_scheme": "RIA", "fields_of_science": ["law"], "calls": [{"id": "C"}]}
        about |= {"title": title, "objective": text, "start_date_code": f"202{number}-01-01", "ec_contribution": 1.5e6}
        projects.append(Project(id=str(number), grant=f"10{number}", participations=partners, **about))
        about = {"created": "2025-01-01", "categories": ["cs.CY"], "authors": ["Synthetic"]}
        articles.append(Article(id=f"2501.0000{number}", title=title, abstract=text, **about, **FOUND))
    classes = {name: ["X"] for name in ("ctry", "appln_auth", "ipc", "nace2", "tech")}
    return {
        "projects": projects,
        "articles": articles,
        "organisations": [WORKS, COLLEGE, TRUST],
        "patents": [Patent(id="1", title="Pump", earliest_filing_year=2020, nb_citing_docdb_fam=3, **classes)],
        "companies": [
            Company(
                id="1",
                name="P",
                short_description="Heat pumps",
                category_list=["Heat"],
                status="open",
                total_funding_usd=9,
                **PLACE,
            )
        ],
        "institutions": [Institution(id="1", name="Synthetic Institute", types=["education"], **PLACE)],
    }


def rows():
    theirs = {"1": (["1", "2", "3", "4"], 1, 4e6, 2), "2": (["1", "2", "3"], 0, 1.5e6, 1), "3": (["4"], 0, 5e5, 1)}
    for kind, listed in records().items():
        for number, record in enumerate(listed, 1):
            row = {"_id": record.id, "record": record.model_dump(mode="json", exclude_defaults=True)}
            if kind == "organisations":
                projects, *totals = theirs[record.id]
                measures = dict(zip(("coordinated", "contribution", "degree"), totals, strict=True))
                row |= {
                    "projects": projects,
                    "measures": measures | {"projects": len(projects), "betw": 1, "community": 0},
                }
            yield kind, row | {"novelty": number / 10}


def stock(database, revision="first"):
    research = ResearchStore(database)
    for kind, row in rows():
        documents.put(research.finished(kind), [row])
    research.mark(revision=revision)
    return research
