"""The research that is closest to the commonest themes."""

from collections.abc import Iterator

from shared.connectors.documents import Document
from shared.reporting.document.blocks import Paragraph
from shared.reporting.document.phrases import commonest, short
from shared.reporting.document.questions import listed_and_quoted, open_items
from shared.reporting.figures import Figures

NOUNS = {"projects": "EU project", "articles": "paper"}


def related_research(figures: Figures) -> Iterator[Paragraph]:
    """For the themes that the summary quotes."""
    _, most = listed_and_quoted(figures)
    themes = [
        (item, commonest([row for row in figures.breakdowns[item.order].rows if row.research], most))
        for item in open_items(figures)
    ]
    if any(rows for _, rows in themes):
        yield Paragraph("Related research", "Heading1")
        yield Paragraph(
            "Software compared each question's commonest themes with the titles and abstracts that it was given. Close"
            " means on the same subject, and not that the work supports what respondents said."
        )
    for item, rows in themes:
        if rows:
            yield Paragraph(f"Q{int(item.order)}. {short(item.label)}", "Heading2")
        for row in rows:
            said = " ".join(_closest(NOUNS[kind], found) for kind, found in (row.research or {}).items())
            yield Paragraph(said, "ListBullet", lead=f"{row.label}. ")


def _closest(noun: str, found: list[Document]) -> str:
    return f"The closest {noun} is “{found[0]['title']}” ({found[0]['link']})." if found else f"No {noun} is close."
