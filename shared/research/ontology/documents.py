"""The tier-1 document of a record: its own and its derived fields, under the names that its map gives."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from itertools import pairwise
from typing import Any

from shared.places.countries import country_code
from shared.places.membership import is_member
from shared.research.model import Article, Company, Institution, Organisation, Patent, Place, Project, Record, Written
from shared.research.ontology.countries import country_fields
from shared.research.ontology.maps import MAPS
from shared.text.terms import TOKEN, stop_words

Fields = dict[str, Any]
BRACKETED = re.compile(r"\(([^()]{4,})\)$")


def document(record: Record, novelty: float | None = None) -> Fields:
    """Of a completed project, an enriched article, a patent, a company or an institution."""
    written = _written(record) if isinstance(record, Written) else {}
    return publish(record.kind, dict(record) | written | DERIVED[record.kind](record) | {"novelty": novelty})


def organisation_document(organisation: Organisation, **measures: float | None) -> Fields:
    """`measures` are its totals and its place in the network, under the names in its map."""
    return publish("organisations", dict(organisation) | _place(organisation) | {"entity": "organisation"} | measures)


def publish(kind: str, fields: Fields) -> Fields:
    """Has every field of the map, and no other. What is unknown or empty is null."""
    return {new: None if fields.get(old) in ("", []) else fields.get(old) for old, new in MAPS[kind].items()}


def tokens(text: str) -> list[str]:
    """The content words, and the pairs of them that occur more than once."""
    stop = stop_words("en")
    words = [
        word if word[0].isalpha() and len(word) > 1 and word not in stop else "" for word in TOKEN.findall(text.lower())
    ]
    pairs = [" ".join(pair) for pair, uses in Counter(pairwise(words)).items() if uses > 1 and all(pair)]
    return _sorted([*words, *pairs])


def _written(record: Written) -> Fields:
    return {
        "ngrams": tokens("\n".join(getattr(record, name) or "" for name in record.texts)),
        "languages": _sorted([record.language, *record.languages.values()]),
    }


def _project(project: Project) -> Fields:
    organisations = [each.organisation for each in project.participations]
    day = project.start_date_code or project.end_date_code
    sections = {"Description": project.project_description, "Objective": project.objective}
    return _places(organisations, day) | {
        "entity": "project",
        "rcn": project.id,
        "description": "\n\n".join(f"{heading}:\n{text}" for heading, text in sections.items() if text),
        "link": project.link,
        "year": day and int(day[:4]),
        "calls": [call.id for call in project.calls],
        "topics": [topic.id for topic in project.topics],
        "outputs": len(project.outputs),
        "institutes": _sorted(each.name for each in organisations),
        "institute_ids": _sorted(each.id for each in organisations),
    }


def _article(article: Article) -> Fields:
    institutes = article.institutes
    countries = [(country_fields(each.country_code), each.city) for each in institutes]
    # ROR names each branch of a multinational after its country.
    branches = (found[1] for each in institutes if (found := BRACKETED.search(each.name)))
    return _places(institutes, article.created) | {
        "entity": "article",
        "link": article.link,
        "year": article.created and int(article.created[:4]),
        "tokens": tokens(article.abstract or ""),
        "institutes": _sorted(each.name for each in institutes),
        "institute_ids": _sorted(each.id for each in institutes),
        "has_multinational": any(country_code(name, ("en",)) for name in branches) if institutes else None,
        "regions": _sorted(country.get("continent_name") for country, _ in countries),
        "_fields_of_study": _sorted(name for path in article.fields_of_study for name in path),
        "fields_of_study": _tree(article.fields_of_study),
        "nested_categories": _tree([name.partition(".")[0], name][: 1 + ("." in name)] for name in article.categories),
        "nested_location": _tree([each.get("continent_name"), each.get("country"), city] for each, city in countries),
    }


def _place(place: Place, day: str | None = None) -> Fields:
    point = None if place.latitude is None else {"lat": place.latitude, "lon": place.longitude}
    return _places([place], day) | country_fields(place.country_code) | {"coordinates": point}


def _company(company: Company) -> Fields:
    return _place(company, company.closed_on) | {"entity": "company"}


def _places(places: Sequence[Place], day: str | None) -> Fields:
    """Without a day, membership is that of today. Without a country, it is unknown."""
    countries = _sorted(place.country_code for place in places)
    codes = _sorted(code for place in places for code in place.nuts)
    when = date.fromisoformat(day) if day else None
    return {f"nuts_{level}": [code for code in codes if len(code) == level + 2] for level in range(4)} | {
        "nuts_edition": max(_sorted(place.nuts_edition for place in places), default=None),
        "countries": [country_fields(code)["country"] for code in countries],
        "is_eu": any(is_member(code, when) for code in countries) if countries else None,
    }


def _tree(paths: Iterable[Sequence[str | None]]) -> list[Fields]:
    """Each step of each path once, for facets that open level by level."""
    known = [tuple(filter(None, path)) for path in paths]
    steps = sorted({path[:end] for path in known for end in range(1, len(path) + 1)})
    return [{"value": step[-1], "level": len(step) - 1, "ancestors": list(step[:-1])} for step in steps]


def _sorted(values: Iterable[str | None]) -> list[str]:
    return sorted(set(filter(None, values)))


DERIVED: dict[str, Callable[[Any], Fields]] = {
    Project.kind: _project,
    Article.kind: _article,
    Patent.kind: lambda _: {"entity": "patent"},
    Company.kind: _company,
    Institution.kind: lambda institution: _place(institution) | {"entity": "institution"},
}
