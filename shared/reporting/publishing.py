"""The figures that may leave the office: no count of a few people, whether shown or left to subtraction."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import groupby

from shared.reporting.figures import Breakdown, Campaign, Count, Figures, Letter, Row, break_down, compute_figures
from shared.reporting.findings import Findings, Quote
from shared.reporting.scales import Choice
from shared.reporting.tabulation import SENTENCE, Tabulation
from shared.reporting.variables import Mask, Variable

SMALLEST_GROUP = 5
POOLED = "Withheld to protect small groups"
# A small campaign leaves a few senders in many large groups. Figures with more holes than this would mislead.
MOST_WITHHELD = 0.2
LONGEST_QUOTE, LONGEST_LETTER = 500, 3000


def publishable_figures(table: Tabulation, findings: Findings) -> Figures:
    """Small groups lose their names and are pooled into a last row, `POOLED`. `day` has weeks, by their Mondays."""
    figures = compute_figures(table, findings)
    variables = {key: row for key, row in table.variables.items() if key != "state"}
    variables["day"] = _by_week(variables["day"])
    # Of a ranking, only the first places are published.
    for key in [key for key in variables if key.endswith(".first")]:
        variables[key.removesuffix(".first")] = variables.pop(key)
    breakdowns = {key: _protected(row, table.independent) for key, row in variables.items() if key != "themes"}
    breakdowns["themes"] = _overall(figures.breakdowns["themes"], breakdowns, table)
    weights = {row.label: row.weight for row in figures.breakdowns["country"].rows}
    for row in breakdowns["country"].rows:
        row.weight = weights.get(row.label)
    for order, record in findings.questions.items():
        # Until an analyst has been through the codebook, there is one quote a theme for them to check.
        most = None if record["coded"] else 1
        chosen = {theme["label"]: theme["chosen"][:most] for theme in record["themes"]}
        research = {row.label: row.research for row in figures.breakdowns[order].rows}
        for row in breakdowns[order].rows:
            row.research = research.get(row.label)
            if quotes := chosen.get(row.label):
                members = variables[order].having([variables[order].labels.index(row.label)])
                types = dict(zip(variables["type"].labels, variables["type"].count(members)[0], strict=True))
                row.quotes = [
                    _cut(quote, LONGEST_QUOTE, quote.type if types.get(quote.type or "", 0) >= SMALLEST_GROUP else None)
                    for quote in quotes
                ]
    responses = Count(figures.responses.everyone, breakdowns["campaign"].base.independent)
    rows = [row for breakdown in breakdowns.values() for row in breakdown.rows]
    holes = sum(row.everyone or 0 for row in rows if row.independent is None)
    if responses.independent is None or holes > MOST_WITHHELD * sum(row.everyone or 0 for row in rows):
        for breakdown in breakdowns.values():
            for count in breakdown.base, *breakdown.rows:
                count.independent = None
    for section in figures.sections:
        section.items = [replace(item, damaged=0, rare=[]) for item in section.items]
    sizes = {row.label: row.everyone for row in breakdowns["campaign"].rows}
    campaigns = [
        _campaign(row, sizes.get(row.id), table.sentences) for row in figures.campaigns if not _small(row.size or 0)
    ]
    swamped = bool(campaigns) and _small(figures.responses.independent or 0)
    return Figures(figures.title, responses, breakdowns, figures.sections, campaigns, swamped)


def _small(*counts: int) -> bool:
    return any(0 < count < SMALLEST_GROUP for count in counts)


def _exposed(count: Count) -> bool:
    """Whether the count without campaigns, or what it leaves of the whole, is that of a few people."""
    return _small(count.independent or 0, (count.everyone or 0) - (count.independent or 0))


def _cover(counts: Sequence[int], hidden: set[int], exposed: Callable[[set[int]], bool]) -> set[int]:
    """Adds the smallest other groups, until what is hidden is itself no small group."""
    for place in sorted(range(len(counts)), key=counts.__getitem__):
        if not exposed(hidden):
            break
        hidden = hidden | {place}
    return hidden


def _protected(variable: Variable, independent: Mask) -> Breakdown:
    counts, base = variable.count()
    if _small(base):
        return Breakdown(Count(None, None), [])
    # Empty groups go too. One may be what somebody typed in another row of the matrix, and with them shown a reader
    # would know that each group in the pool has somebody.
    if few := {place for place, count in enumerate(counts) if count < SMALLEST_GROUP}:
        hidden = _cover(counts, few, lambda places: _small(int(variable.having(places).sum())))
        kept = [place for place in range(len(counts)) if place not in hidden]
        places = dict.fromkeys(hidden, len(kept)) | {place: at for at, place in enumerate(kept)}
        choices = [*(variable.choices[place] for place in kept), Choice(POOLED, aside=True)]
        variable = variable.recoded(choices, [places[place] for place in range(len(counts))])
    breakdown = break_down(variable, independent)

    def exposed(places: set[int]) -> bool:
        members = variable.having(places)
        return _small(int((members & independent).sum()), int((members & ~independent).sum()))

    rows = breakdown.rows = [row for row in breakdown.rows if row.everyone]
    hidden = _cover([row.everyone or 0 for row in rows], {at for at, row in enumerate(rows) if _exposed(row)}, exposed)
    for count in [breakdown.base, *rows] if _exposed(breakdown.base) else [rows[place] for place in hidden]:
        count.independent = None
    return breakdown


def _overall(overall: Breakdown, published: dict[str, Breakdown], table: Tabulation) -> Breakdown:
    """A theme across questions would give away its only part, or the few who are beyond its only published part."""
    parts = {theme.label: theme.parts for theme in table.consultation.overall_themes}
    shown = {(order, row.label): row for order, breakdown in published.items() for row in breakdown.rows}
    rows, withheld = [], 0
    for row in overall.rows:
        known, needed = [shown[part] for part in parts[row.label] if part in shown], min(2, len(parts[row.label]))
        count = row.everyone or 0
        if len(known) >= needed or (needed > 1 and not _small(count - sum(part.everyone or 0 for part in known))):
            safe = sum(part.independent is not None for part in known) >= needed and not _exposed(row)
            rows.append(Row(count, row.independent if safe else None, row.label))
        else:
            withheld = max(withheld, count)
    return Breakdown(overall.base, rows, gaps=any((row.everyone or 0) < withheld for row in rows))


def _by_week(days: Variable) -> Variable:
    def monday(day: date) -> str:
        return (day - timedelta(day.weekday())).isoformat()

    weeks = [choice if choice.aside else Choice(monday(date.fromisoformat(choice.label))) for choice in days.choices]
    places = {week: place for place, week in enumerate(dict.fromkeys(weeks))}
    return days.recoded(list(places), [places[week] for week in weeks])


def _campaign(campaign: Campaign, size: int | None, sentences: Counter[str]) -> Campaign:
    """Its origin, timing and parts would be groups within groups."""
    letters = []
    for letter in campaign.letters:
        if text := _common_part(letter.quote.text, sentences):
            quote = replace(letter.quote, text=text, whole=letter.quote.whole and text == letter.quote.text)
            letters.append(Letter(letter.order, None, [], _cut(quote, LONGEST_LETTER)))
    return Campaign(campaign.id, size, [], [], letters, [])


def _common_part(letter: str, sentences: Counter[str]) -> str:
    """The longest stretch that several sent word for word. One sender's copy can also say where they live."""
    runs = groupby(SENTENCE.finditer(letter), lambda found: sentences[found[0]] >= SMALLEST_GROUP)
    common = (list(run) for shared, run in runs if shared)
    return max((letter[run[0].start() : run[-1].end()] for run in common), key=len, default="")


def _cut(quote: Quote, longest: int, kind: str | None = None) -> Quote:
    """The translation of a whole answer would say more than the passage that was chosen."""

    def opening(text: str) -> str:
        return text if len(text) <= longest else re.sub(r"\s+\S{0,40}$", "", text[:longest]) + " …"

    translation = opening(quote.translation) if quote.whole and quote.translation else None
    return Quote(opening(quote.text), True, quote.language, translation, type=kind)
