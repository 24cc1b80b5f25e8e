"""The results of each question."""

from collections.abc import Iterator
from itertools import takewhile

from shared.reporting.document.blocks import Block, Paragraph
from shared.reporting.document.charts import bars, stacks, theme_table
from shared.reporting.document.phrases import commonest, counted, joined, leading, percent, quotation, sentences, short
from shared.reporting.figures import Breakdown, Figures, Item, Section
from shared.reporting.publishing import POOLED, SMALLEST_GROUP

# The themes that are listed, and those of them that are quoted. A consultation's only open question has more room.
THEMES, THEMES_OF_ONLY_QUESTION = (10, 3), (25, 10)


def results(section: Section, figures: Figures) -> Iterator[Block]:
    first, *others = (_numbered(item.order) for item in section.items)
    numbers = f"{first}–{others[-1]}" if others else first
    follows = section.items[0].follows
    yield Paragraph(f"{numbers}. {section.title}" + (f" (follows {_numbered(follows)})" if follows else ""), "Heading2")
    found = [(item, figures.breakdowns[item.order]) for item in section.items]
    if section.kind == "matrix":
        rows = [(f"{_numbered(item.order)}. {short(item.label)}", breakdown) for item, breakdown in found]
        if shown := [row for row in rows if row[1].base.everyone]:
            yield sentences(_answered(shown), _range(shown))
            yield from stacks(f"Answers to {numbers}", shown)
        found = [row for row in found if not row[1].base.everyone]
    for item, breakdown in found:
        if others:
            yield Paragraph(f"{_numbered(item.order)}. {item.label}", "Heading3")
        yield from _question(section.kind, item, breakdown, figures)


def open_items(figures: Figures) -> list[Item]:
    return [item for section in figures.sections if section.kind == "open" for item in section.items]


def listed_and_quoted(figures: Figures) -> tuple[int, int]:
    return THEMES if len(open_items(figures)) > 1 else THEMES_OF_ONLY_QUESTION


def _question(kind: str, item: Item, breakdown: Breakdown, figures: Figures) -> Iterator[Block]:
    base, name = breakdown.base.everyone, _numbered(item.order)
    if not base:
        yield Paragraph("Nobody answered." if base == 0 else f"Fewer than {SMALLEST_GROUP} respondents answered.")
        return
    who = f"{counted(base, 'respondent')} ({percent(base, figures.responses.everyone)} of all)"
    if kind == "files":
        yield Paragraph(f"{who} uploaded a document. What the documents say is not summarised here.")
    elif kind == "open":
        top = leading("The theme{s} raised most often", breakdown, quoted=True)
        listed, quoted = listed_and_quoted(figures)
        yield sentences(f"{who} answered in their own words.", top or "No theme is common enough to be shown.")
        yield from theme_table(f"Themes of the answers to {name}", breakdown, listed)
        for row in commonest([row for row in breakdown.rows if row.quotes], quoted):
            readable = (quote for quote in row.quotes if quote.language == "en" or quote.translation)
            yield from quotation(next(readable, row.quotes[0]), f"On “{row.label}”")
    else:
        top = leading("The most frequent answer{s}", breakdown, asides=True, quoted=True)
        yield sentences(f"{who} answered.", top or f"Their answers are {POOLED.lower()}.")
        yield from bars(f"Answers to {name}", breakdown, " Several answers were possible." * item.several)


def _answered(rows: list[tuple[str, Breakdown]]) -> str:
    bases = [breakdown.base.everyone or 0 for _, breakdown in rows]
    between = f"Between {min(bases):,} and " * (min(bases) < max(bases))
    return f"{between}{counted(max(bases), 'respondent')} answered each row."


def _range(rows: list[tuple[str, Breakdown]]) -> str:
    """Compares the rows by the points from the top of the scale down to the first that one of them withholds."""
    upper = [{row.label: row.everyone or 0 for row in found.rows if (row.tone or 0) > 0} for _, found in rows]
    tones = {row.label: row.tone or 0 for _, found in rows for row in found.rows if (row.tone or 0) > 0}
    pooled = [counts for counts, (_, found) in zip(upper, rows, strict=True) if found.rows[-1].label == POOLED]
    downwards = sorted(tones, key=tones.__getitem__, reverse=True)
    top = set(takewhile(lambda label: all(label in counts for counts in pooled), downwards))
    if len(rows) < 2 or not top or (pooled and tones[downwards[0]] < 1):
        return ""
    points = [label for label in tones if label in top]
    chosen = [
        (sum(counts.get(point, 0) for point in points), found.base.everyone or 1, label.partition(". ")[2])
        for counts, (label, found) in zip(upper, rows, strict=True)
    ]
    low, *_, high = sorted(chosen, key=lambda row: row[0] / row[1])
    opening = f"The share that chose {joined((f'“{short(point)}”' for point in points), 'or')}"
    if percent(*low[:2]) == percent(*high[:2]):
        return f"{opening} was {percent(*low[:2])} in each."
    return f"{opening} ranged from {percent(*low[:2])} for “{low[2]}” to {percent(*high[:2])} for “{high[2]}”."


def _numbered(order: str) -> str:
    return f"Q{int(order)}"
