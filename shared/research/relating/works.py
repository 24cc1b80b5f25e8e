"""Projects and papers, as far as a list of them needs them."""

from collections.abc import Iterable, Iterator

from shared.connectors import documents
from shared.connectors.documents import Document
from shared.research.model import Article, Project
from shared.research.store import ResearchStore, record_of

Work = Project | Article
NAMING = [f"record.{name}" for name in ("id", "grant", "title", "acronym", "start_date_code", "created")]
FIELDS = [*NAMING, *(f"record.{name}" for name in ("objective", "project_description", "abstract", "ec_contribution"))]


def read_works(research: ResearchStore, kind: str) -> Iterator[Work]:
    return (record_of(kind, row) for row in research.rows(kind, FIELDS))


def fetch_works(research: ResearchStore, kind: str, ids: Iterable[str]) -> list[Work]:
    return [record_of(kind, row) for row in documents.fetch(research.finished(kind), ids, FIELDS).values()]


def title_of(work: Work) -> str:
    return " ".join((work.title or work.id).split())


def abstract_of(work: Work) -> str:
    return (work.abstract if isinstance(work, Article) else work.objective or work.project_description) or ""


def entry(work: Work) -> Document:
    """What a report or a search shows."""
    day = work.created if isinstance(work, Article) else work.start_date_code
    shown = {"id": work.id, "title": title_of(work), "year": int(day[:4]) if day else None, "link": work.link}
    if isinstance(work, Article):
        return shown
    return shown | {"acronym": work.acronym, "contribution": work.ec_contribution}
