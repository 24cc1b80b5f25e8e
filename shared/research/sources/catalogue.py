"""The research sources."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from shared.datasets.readers.members import members
from shared.datasets.readers.source import File
from shared.errors import BadInput
from shared.research.model import Addition, Project
from shared.research.sources import arxiv, companies, cordis, openaire, openalex, patstat, ror
from shared.research.sources.reading import Items, each_file, from_json

SAMPLE = 1000


@dataclass(frozen=True)
class Source:
    """`kinds` are those of the records that it yields."""

    publisher: str
    licence: str
    address: str
    kinds: tuple[str, ...]
    read: Callable[[Iterable[File]], Items]


SOURCES = {
    "cordis": Source(
        "Publications Office of the European Union",
        "Reuse with attribution",
        "https://cordis.europa.eu",
        ("projects", "additions"),
        cordis.read_cordis,
    ),
    "openaire": Source(
        "OpenAIRE",
        "CC BY 4.0",
        "https://graph.openaire.eu",
        ("additions",),
        partial(each_file, read=partial(from_json, build=openaire.additions)),
    ),
    "arxiv": Source(
        "arXiv", "CC0 for metadata", "https://arxiv.org", ("articles",), partial(each_file, read=arxiv.read_arxiv)
    ),
    "openalex": Source(
        "OurResearch",
        "CC0",
        "https://openalex.org",
        ("works",),
        partial(each_file, read=partial(from_json, build=openalex.works)),
    ),
    "ror": Source("Research Organization Registry", "CC0", "https://ror.org", ("institutions",), ror.read_ror),
    "patstat": Source("European Patent Office", "Paid", "https://www.epo.org", ("patents",), patstat.read_patstat),
    "companies": Source(
        "The user", "The user's own", "", ("companies",), partial(each_file, read=companies.read_companies)
    ),
}


def find_source(name: str) -> Source:
    if name not in SOURCES:
        raise BadInput(f"There is no source {name}. The sources are {', '.join(SOURCES)}.")
    return SOURCES[name]


def read(source: str, path: Path, name: str, sample: bool = False) -> Items:
    """From a file, an archive or a folder. Raises BadInput if none of its files can be read."""
    items = find_source(source).read(members(path, name))
    return _sample(items) if sample else items


def _sample(items: Items) -> Items:
    """The first records. Projects from a table get their partners from the side tables, which come last."""
    yield from (first := list(islice(items, SAMPLE)))
    if grants := {each.grant for each in first if isinstance(each, Project) and "participations" not in each.stated()}:
        yield from (each for each in items if isinstance(each, Addition) and each.grant in grants)
