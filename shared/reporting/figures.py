"""What the reports, the workbook and the summary show: every count with and without campaigns, and the quotes."""

from dataclasses import dataclass, field
from typing import Literal

from shared.connectors.documents import Document
from shared.feedback.model import Question, QuestionType
from shared.places.populations import per_million
from shared.reporting.findings import Findings, Quote
from shared.reporting.tabulation import Tabulation, question_groups, row_label
from shared.reporting.variables import Mask, Variable


@dataclass
class Count:
    """Responses: all of them, and those of no campaign. None is withheld, which happens only in public figures."""

    everyone: int | None
    independent: int | None


@dataclass
class Row(Count):
    """`tone` and `aside` are a `Choice`'s. `weight` times a country's count is its responses per million people."""

    label: str
    tone: float | None = None
    aside: bool = False
    weight: float | None = None
    terms: list[str] = field(default_factory=list)
    quotes: list[Quote] = field(default_factory=list)
    # A theme's closest work, under each kind of research that is loaded.
    research: dict[str, list[Document]] | None = None


@dataclass
class Breakdown:
    """`rows` are in the order to show them, and their shares are of `base`. With `gaps`, a row that is withheld
    would outrank one of them."""

    base: Count
    rows: list[Row]
    ordered: bool = False
    gaps: bool = False


@dataclass
class Item:
    """A question. `label` is what tells it from the other rows of its matrix, and `follows` its parent's order."""

    order: str
    label: str
    several: bool
    follows: str | None
    damaged: int = 0
    coded: bool = False
    rare: list[Quote] = field(default_factory=list)


@dataclass
class Section:
    """A `matrix` has several items on one scale with two ends. Other closed items each need a chart."""

    kind: Literal["closed", "matrix", "open", "files"]
    title: str
    items: list[Item]


@dataclass
class Letter:
    order: str
    senders: int | None
    languages: list[tuple[str, int]]
    quote: Quote


@dataclass
class Campaign:
    """`blocks` are the stored ones: `senders`, `expected`, and `answers` by question order."""

    id: str
    size: int | None
    countries: list[tuple[str, int]]
    days: list[str]
    letters: list[Letter]
    blocks: list[Document]


@dataclass
class Figures:
    """`breakdowns` have the keys of the tabulation's variables. `swamped` says that the responses outside campaigns
    are too few for their number to be given."""

    title: str
    responses: Count
    breakdowns: dict[str, Breakdown]
    sections: list[Section]
    campaigns: list[Campaign]
    swamped: bool = False


def break_down(variable: Variable, independent: Mask) -> Breakdown:
    (counts, base), (own, own_base) = variable.count(), variable.count(independent)
    rows = [Row(count, alone, *choice) for count, alone, choice in zip(counts, own, variable.choices, strict=True)]
    return Breakdown(Count(base, own_base), rows, variable.ordered)


def compute_figures(table: Tabulation, findings: Findings | None = None) -> Figures:
    """Without `findings` there are only the counts."""
    consultation, findings = table.consultation, findings or Findings({}, [])
    breakdowns = {key: break_down(variable, table.independent) for key, variable in table.variables.items()}
    for row in breakdowns["country"].rows:
        row.weight = per_million(table.country_codes.get(row.label))
    for order, record in findings.questions.items():
        themes = {theme["label"]: theme for theme in record["themes"]}
        for row in breakdowns[order].rows:
            if theme := themes.get(row.label):
                row.terms, row.quotes = theme["terms"], theme["quotes"]
                row.research = theme.get("research")
    return Figures(
        consultation.title or f"Consultation {consultation.id}",
        Count(len(table.independent), int(table.independent.sum())),
        breakdowns,
        [_section(group, table, findings) for group in question_groups(consultation)],
        list(map(_campaign, findings.campaigns)),
    )


def _section(group: list[Question], table: Tabulation, findings: Findings) -> Section:
    first, items = group[0], []
    title = first.stem if len(group) > 1 else first.header
    for question in group:
        parent, record = table.consultation.parent_of(question), findings.questions.get(question.order)
        label = row_label(question) if len(group) > 1 else title
        several = question.type == QuestionType.MULTIPLE_CHOICE and f"{question.order}.first" not in table.variables
        item = Item(question.order, label, several, parent.order if parent else None, table.damaged[question.order])
        if record:
            item.coded, item.rare = record["coded"], record["novel"]["quotes"]
        items.append(item)
    if not first.type.closed:
        return Section("open" if first.type == QuestionType.FREE_TEXT else "files", title, items)
    scales = [[choice for choice in table.variables[row.order].choices if not choice.aside] for row in group]
    one_scale = scales.count(scales[0]) == len(group) > 1 and any(choice.tone for choice in scales[0])
    return Section("matrix" if one_scale else "closed", title, items)


def _campaign(record: Document) -> Campaign:
    letters = [
        Letter(row["question_order"], row["senders"], row["languages"], row["quote"]) for row in record["letters"]
    ]
    days = [date.date().isoformat() for date in (record["first_date"], record["last_date"]) if date]
    return Campaign(record["campaign_id"], record["size"], record["countries"], days, letters, record["blocks"])
