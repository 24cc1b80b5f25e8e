"""Replies of OpenAIRE's Graph API, as harvested or as saved: what each EC grant produced."""

from collections.abc import Iterator
from typing import Any

from shared.feedback.sources.markup import title_text
from shared.research.model import Addition, Output, OutputKind
from shared.research.sources.joining import ranked_pids
from shared.research.sources.values import distinct, doi, every, first, required, texts, year

KINDS: dict[str | None, OutputKind] = {"publication": "publication", "dataset": "dataset", "software": "software"}
COMMISSION = {"EC", "European Commission"}


def additions(result: dict[str, Any]) -> Iterator[Addition]:
    is_project = "code" in result and "mainTitle" not in result
    grants = _grants([result]) if is_project else texts(result, "asked") or _grants(result.get("projects"))
    required("".join(grants), "grant of the European Commission")
    own = first(result, "id")
    # A project's own identifiers are left out: its DOI names the grant, not an output.
    given = [] if is_project else [*every(result, "pids"), *every(result, "instances", "pids")]
    pids = ranked_pids(distinct([own and f"openaire:{own}", *map(_pid, given)]))
    output = Output(
        id=required(next(iter(pids), None), "identifier"),
        kind="ecproject" if is_project else KINDS.get(first(result, "type"), "other"),
        pids=pids,
        title=title_text(first(result, "mainTitle") or first(result, "title") or "") or None,
        authors=texts(result, "authors", "fullName"),
        publisher=first(result, "publisher"),
        year=year(first(result, "publicationDate") or first(result, "startDate")),
        url=first(result, "instances", "urls") or first(result, "codeRepositoryUrl") or first(result, "websiteUrl"),
    )
    for grant in grants:
        yield Addition(id=f"openaire:{grant}:{own or output.id}", grant=grant, outputs=[output])


def _grants(projects: object) -> list[str]:
    """Other funders use the same numbers. CORDA is the Commission's database of grants."""
    return distinct(
        first(project, "code")
        for project in every(projects)
        if COMMISSION & {*texts(project, "funder"), *texts(project, "funder", "shortName")}
        or COMMISSION & set(texts(project, "fundings", "shortName"))
        or (first(project, "id") or "").startswith("corda")
    )


def _pid(given: object) -> str | None:
    scheme, value = (first(given, "scheme") or "").lower(), first(given, "value")
    value = doi(value) if scheme == "doi" else value
    return f"{scheme}:{value}" if scheme and value else None
