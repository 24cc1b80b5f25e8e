"""OpenAlex's works, from its API or its snapshot: the topics, citations and institutions of arXiv's articles."""

from collections.abc import Iterator
from typing import Any

from shared.places.countries import country_code
from shared.research.model import Institute, Work
from shared.research.sources.arxiv import article_id
from shared.research.sources.values import count, distinct, every, first, required, texts

LEVELS = ("domain", "field", "subfield")


def works(raw: dict[str, Any]) -> Iterator[Work]:
    # Once an article is published, its work has the journal's DOI, and arXiv is one of its locations.
    addresses = [*texts(raw, "doi"), *texts(raw, "locations", "landing_page_url"), *texts(raw, "locations", "pdf_url")]
    articles = distinct(map(article_id, addresses))
    required("".join(articles), "location on arXiv")
    authorships = list(every(raw, "authorships"))
    institutes = {
        name: Institute(
            id=name,
            name=first(each, "display_name") or name,
            country_code=country_code(first(each, "country_code") or ""),
        )
        for each in every(authorships, "institutions")
        if (name := first(each, "ror") or first(each, "id"))
    }
    unplaced = [each for each in authorships if not first(each, "institutions", "id")]
    topics = (
        distinct([*(first(topic, level, "display_name") for level in LEVELS), first(topic, "display_name")])
        for topic in every(raw, "topics")
    )
    found = {
        "citation_count": count(first(raw, "cited_by_count")),
        "normalised_citation": first(raw, "fwci"),
        "fields_of_study": list(filter(None, topics)),
        "institutes": list(institutes.values()),
        "affiliations": texts(unplaced, "raw_affiliation_strings"),
    }
    for article in articles:
        yield Work.model_validate({"id": article} | {k: v for k, v in found.items() if v not in (None, [])})
