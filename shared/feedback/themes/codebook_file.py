"""codebook.csv, as the analyst hands it back with `--codebook`."""

import re
from collections import defaultdict
from difflib import get_close_matches
from typing import NamedTuple

from shared.datasets.edited import edited_rows
from shared.datasets.tables import Table
from shared.errors import BadInput
from shared.feedback.model import Consultation, Question, QuestionType, fold
from shared.feedback.themes.codebook import Entry

FIELDS = ("question", "theme", "description", "examples")
MOST_THEMES = 500
LONGEST_LABEL, LONGEST_DESCRIPTION = 300, 5000
NUMBERED = re.compile(r"q?\s?0*(\d{1,5})(?:\.(?: .*)?)?")


class Line(NamedTuple):
    where: str
    question: str
    entry: Entry


def read_lines(table: Table) -> list[Line]:
    """All that can be checked without the consultation."""
    given = [fold(name) for name in table.header]
    # "Example ids" or "Themes" stands for a column that is otherwise missing. Other columns are the analyst's notes.
    missing = [name for name in FIELDS if name not in given]
    fields = [(get_close_matches(name.partition(" ")[0], missing, 1, 0.8) or [name])[0] for name in given]
    if "theme" not in fields:
        raise BadInput(f"{table.name} needs a `theme` column, and may have `question`, `description` and `examples`.")
    lines = []
    for where, row in edited_rows(table, fields):
        cells = defaultdict(str, row)
        label, description = " ".join(cells["theme"].split()), cells["description"]
        if not label:
            raise BadInput(f"{where}: the theme has no name. To delete a theme, delete its whole row.")
        if len(label) > LONGEST_LABEL or len(description) > LONGEST_DESCRIPTION:
            raise BadInput(
                f"{where}: a name takes {LONGEST_LABEL} characters, and a description {LONGEST_DESCRIPTION}."
            )
        examples = list(filter(None, map(str.strip, re.split(r"[;\n]", cells["examples"]))))
        lines.append(Line(where, cells["question"], Entry(label=label, description=description, examples=examples)))
    return lines


def settle_lines(lines: list[Line], consultation: Consultation, known: set[str]) -> dict[str, list[Entry]]:
    """By question order. Rows that give one question the same theme are merged. `known` has the feedback ids."""
    spellings = {fold(name): name for name in sorted(known)}
    themes: dict[str, dict[str, Entry]] = defaultdict(dict)
    for where, named, entry in lines:
        examples = [name for cell in entry.examples for name in _examples(cell, known, spellings)]
        for question in _questions(named, consultation, where):
            merged = themes[question.order].setdefault(fold(entry.label), Entry(label=entry.label))
            descriptions = dict.fromkeys([*merged.description.splitlines(), *entry.description.splitlines()])
            merged.description = "\n".join(descriptions)
            merged.examples = list(dict.fromkeys(merged.examples + examples))
            if len(themes[question.order]) > MOST_THEMES:
                raise BadInput(f"{where}: a question takes at most {MOST_THEMES} themes.")
    return {order: list(entries.values()) for order, entries in themes.items()}


def _examples(cell: str, known: set[str], spellings: dict[str, str]) -> list[str]:
    """People also type commas or spaces between ids, and another letter case."""
    names = [cell] if cell in known or fold(cell) in spellings else re.findall(r"[^,|\s]+", cell)
    return [name if name in known else spellings.get(fold(name), name) for name in names]


def _questions(named: str, consultation: Consultation, where: str) -> list[Question]:
    """A row names its question by text, by header or by number. With none, it is for every open question."""
    open_questions = [question for question in consultation.questions if question.type == QuestionType.FREE_TEXT]
    if not (name := fold(named)) and open_questions:
        return open_questions
    number = NUMBERED.fullmatch(name)
    by_text = [row for row in open_questions if _same_text(name, consultation.question_text(row), row.header)]
    by_header = [row for row in open_questions if fold(row.header) == name]
    by_number = [row for row in open_questions if number and int(number[1]) == int(row.order)]
    for matches in by_text, by_header, by_number:
        if len(matches) > 1:
            numbers = " or ".join(f"Q{int(question.order)}" for question in matches)
            raise BadInput(f"{where}: several open questions are called {named[:80]!r}; write {numbers}.")
        if matches:
            return matches
    choices = "; ".join(f"Q{int(question.order)}. {question.header[:40]}" for question in open_questions[:10])
    raise BadInput(f"{where}: no open question is called {named[:80]!r}. The open questions are: {choices or 'none'}.")


def _same_text(name: str, text: str, header: str) -> bool:
    """A follow-up's text lists its parent's choices, and a later export can add to them."""
    before, listed, _ = fold(text).partition(" with answers: [")
    return name.startswith(before + listed) and name.endswith(fold(header)) if listed else name == before
