"""The workbook's counts and cross-tabulations, with campaigns and without."""

from collections.abc import Mapping

from shared.feedback.model import Question, QuestionType
from shared.reporting.figures import Breakdown, Figures
from shared.reporting.tabulation import UNTHEMED, Tabulation, row_label
from shared.reporting.variables import Mask
from shared.reporting.workbook_sheets import Book, Column, Styled, Table

GROUPINGS = {"type": "Respondent type", "country": "Country", "language": "Language"}
BASE = "Answered (base)"
SMALL_BASE = 30
# More than there are countries. A column with more values was typed freely, and its rarest share one column.
MOST_GROUPS = 300
QUESTION = [Column("Number", 10), Column("Question", 60)]
RESPONSES = [Column("Responses"), Column("Without campaigns")]
SHARES = [Column("Share"), Column("Share without campaigns")]


def add_counts(book: Book, table: Tabulation, figures: Figures, type_codes: Mapping[str, str]) -> None:
    """`type_codes` has the respondent types as the sheet `Responses` spells them, by label."""
    titles = "Answers", "Of those who answered", "Answers without campaigns", "Of those, without campaigns"
    counts = [*map(Column, titles), *SHARES]
    choices = Table(book, "Closed questions", "How many made each choice.", [*QUESTION, Column("Choice", 40), *counts])
    about = "How many answers to each open question raise each theme. An answer may raise several."
    themes = Table(book, "Themes", about, [*QUESTION, Column("Theme", 40), *counts])
    for question in _counted(table):
        breakdown, start = figures.breakdowns[question.order], _named(question, table)
        for at, row in enumerate(breakdown.rows):
            if question.type.closed or row.label not in UNTHEMED.values():
                found = [row.everyone, breakdown.base.everyone, row.independent, breakdown.base.independent]
                (choices if question.type.closed else themes).add([*start, row.label, *found, *_shares(breakdown, at)])

    columns = [Column("By", 18), Column("Group", 36), *RESPONSES, *SHARES, Column("Per million inhabitants")]
    respondents = Table(book, "Respondents", "Who answered. A language is the one that they wrote most in.", columns)
    for key, grouping in GROUPINGS.items():
        for at, row in enumerate(figures.breakdowns[key].rows):
            label = type_codes.get(row.label, row.label) if key == "type" else row.label
            found = [row.everyone, row.independent]
            per_million = row.weight and round(row.weight * (row.everyone or 0), 2)
            respondents.add([grouping, label, *found, *_shares(figures.breakdowns[key], at), per_million])

    about = "Themes that several questions may share. Each respondent counts once."
    overall = Table(book, "Themes across questions", about, [Column("Theme", 40), *RESPONSES, Column("Joins", 100)])
    parts = {theme.label: theme.parts for theme in table.consultation.overall_themes}
    for row in figures.breakdowns["themes"].rows:
        joins = "; ".join(f"Q{int(order)} {part}" for order, part in parts[row.label])
        overall.add([row.label, row.everyone, row.independent, joins])


def add_crosstabs(book: Book, table: Tabulation) -> None:
    """Where there is no campaign, the sheets without campaigns would be copies, and are left out."""
    for key, grouping in GROUPINGS.items():
        by, everyone = table.variables[key], table.variables[key].answered
        groups = [("All", everyone), *((label, by.having([at])) for at, label in enumerate(by.labels[:MOST_GROUPS]))]
        if len(by.labels) > MOST_GROUPS:
            groups.append(("All others", by.having(range(MOST_GROUPS, len(by.labels)))))
        about = f"Choices and themes by {grouping.lower()}, as counts and as shares of the group's base."
        _cross(book, f"By {key}", about, table, groups)
        if not table.independent.all():
            own = [(label, members & table.independent) for label, members in groups]
            _cross(book, f"By {key}, no campaigns", "The same, without the senders of campaigns.", table, own)


def _cross(book: Book, name: str, about: str, table: Tabulation, groups: list[tuple[str, Mask]]) -> None:
    columns = [column for label, _ in groups for column in (Column(label), Column(f"{label} %"))]
    sheet = Table(book, name, about, [QUESTION[0], Column("Question", 44), Column("Choice or theme", 36), *columns], 3)
    for question in _counted(table):
        variable, start = table.variables[question.order], _named(question, table)
        found = [variable.count(members) for _, members in groups]
        bases = [Styled(cell, "base") for _, base in found for cell in (base, None)]
        sheet.add([*(Styled(cell, "base label") for cell in (int(question.order), start[1], BASE)), *bases])
        # The base's row has the whole question. Those below have its end, by which the rows of a matrix differ.
        own = row_label(question)
        for at, label in enumerate(variable.labels):
            cells = ((counts[at], _share(counts[at], base)) if base else (None, None) for counts, base in found)
            sheet.add([start[0], own, label, *(cell for pair in cells for cell in pair)])


def _counted(table: Tabulation) -> list[Question]:
    return [question for question in table.consultation.questions if question.type != QuestionType.FILE_UPLOAD]


def _named(question: Question, table: Tabulation) -> tuple[Styled, str]:
    return Styled(int(question.order), "label"), table.consultation.question_text(question)


def _shares(breakdown: Breakdown, at: int) -> list[Styled | None]:
    row, base = breakdown.rows[at], breakdown.base
    return [_share(row.everyone, base.everyone), _share(row.independent, base.independent)]


def _share(count: int | None, base: int | None) -> Styled | None:
    return Styled((count or 0) / base, "share" if base >= SMALL_BASE else "unsure") if base else None
