"""answers.xlsx: one row a respondent, and summary sheets. Every cell of text is written as text."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import xlsxwriter

from shared.connectors.documents import Document
from shared.feedback.model import Consultation, QuestionType
from shared.reporting.summary import Counts, summarise
from shared.sequences import ranked

CELL_CHARACTERS = 32_767
SHEET_ROWS = 1_048_576
RESPONDENT = {
    "date": "Date (UTC)",
    "type": "Respondent type",
    "country": "Country",
    "organisation": "Organisation",
    "organisation_size": "Organisation size",
}
ANALYSIS = ("language", "English translation", "sentiment", "themes", "novelty")
CAMPAIGN = ("Campaign", "Added to its letter")
CONTINUED = " [continued on the sheet Long texts]"


class _Sheet:
    """Goes on to a further sheet when one is full."""

    def __init__(self, book: Any, name: str, header: Sequence[str], width: int) -> None:
        self.book, self.name, self.header, self.width = book, name, header, width
        self.bold = book.add_format({"bold": True, "text_wrap": True, "valign": "top"})
        self.dated = book.add_format({"num_format": "yyyy-mm-dd hh:mm"})
        self.sheets = 0
        self._start()

    def add(self, cells: Iterable[object]) -> None:
        if self.row == SHEET_ROWS:
            self._start()
        for column, cell in enumerate(cells):
            if isinstance(cell, str):
                self._text(column, cell)
            elif isinstance(cell, datetime):
                self.sheet.write_datetime(self.row, column, cell.replace(tzinfo=None), self.dated)
            elif cell is not None:
                self.sheet.write_number(self.row, column, cell)
        self.row += 1

    def _text(self, column: int, text: str, style: Any = None) -> None:
        # XlsxWriter takes a string inside <r>…</r> for ready-made XML. A trailing space stops that.
        self.sheet.write_string(self.row, column, f"{text} " if text.endswith("</r>") else text, style)

    def _start(self) -> None:
        self.sheets += 1
        self.sheet = self.book.add_worksheet(self.name if self.sheets == 1 else f"{self.name} {self.sheets}")
        self.sheet.freeze_panes(1, 1)
        self.sheet.set_column(0, len(self.header) - 1, self.width)
        self.row = 0
        for column, title in enumerate(self.header):
            self._text(column, title, self.bold)
        self.row = 1


def write_workbook(path: Path, consultation: Consultation, responses: Iterable[list[Document]]) -> None:
    with xlsxwriter.Workbook(path, {"constant_memory": True, "use_zip64": True}) as book:
        # A fixed date, so that the same answers give the same file.
        book.set_properties(
            {"title": consultation.title or consultation.id, "created": datetime(2000, 1, 1, tzinfo=UTC)}
        )
        header, starts = ["Feedback id", *RESPONDENT.values()], {}
        for question in consultation.questions:
            starts[question.order], number = len(header), int(question.order)
            header.append(f"Q{number}. {question.header}")
            if question.type == QuestionType.FREE_TEXT:
                header += [f"Q{number} {name}" for name in ANALYSIS]
        header += CAMPAIGN
        sheet = _Sheet(book, "Responses", header, 24)
        overflow: list[tuple[str, str, str]] = []

        def written() -> Iterable[list[Document]]:
            for answers in responses:
                sheet.add(_row(answers, header, starts, overflow))
                yield answers

        _add_summaries(book, consultation, summarise(consultation, written()))
        if overflow:
            long_texts = _Sheet(book, "Long texts", ["Feedback id", "Column", "Continuation"], 40)
            for row in overflow:
                long_texts.add(row)


def _row(
    answers: list[Document], header: list[str], starts: dict[str, int], overflow: list[tuple[str, str, str]]
) -> list[object]:
    first = answers[0]
    cells: list[object] = [first["feedback_id"], *map(first["respondent"].get, RESPONDENT)]
    cells += [None] * (len(header) - len(cells))
    for answer in answers:
        at = starts[answer["question_order"]]
        cells[at] = "; ".join(answer.get("choices", ())) or answer["text"]
        if answer["question_type"] == QuestionType.FREE_TEXT:
            themes = "; ".join(answer["themes"]) or None
            analysis = [answer["language"], answer["translation"], answer["sentiment"], themes, answer["novelty"]]
            cells[at + 1 : at + 1 + len(ANALYSIS)] = analysis
    campaigns = dict.fromkeys(answer["campaign"]["id"] for answer in answers if "campaign" in answer)
    additions = [answer["addition"] for answer in answers if answer.get("addition")]
    cells[-len(CAMPAIGN) :] = "; ".join(campaigns) or None, "\n\n".join(additions) or None
    # Excel counts a character outside the basic plane as two.
    room = CELL_CHARACTERS // 2 - len(CONTINUED)
    for at, cell in enumerate(cells):
        if isinstance(cell, str) and len(cell) > room and len(cell.encode("utf-16-le")) // 2 >= CELL_CHARACTERS:
            cells[at] = cell[:room] + CONTINUED
            overflow += [
                (first["feedback_id"], header[at], cell[start : start + room]) for start in range(room, len(cell), room)
            ]
    return cells


def _add_summaries(book: Any, consultation: Consultation, counts: Counts) -> None:
    """Each count is given for everyone, and again without the senders of campaigns."""
    everyone, independent = counts
    figures = ["Answers", "Of those who answered", "Answers without campaigns", "Of those, without campaigns"]
    choices = _Sheet(book, "Closed questions", ["Number", "Question", "Choice", *figures], 30)
    themes = _Sheet(book, "Themes", ["Number", "Question", "Theme", *figures], 30)
    for question in consultation.questions:
        every, own = everyone.questions[question.order], independent.questions[question.order]
        start = [int(question.order), consultation.question_text(question)]
        for choice in question.choices:
            choices.add([*start, choice, every.choices[choice], every.answers, own.choices[choice], own.answers])
        for label, count in ranked(every.themes):
            themes.add([*start, label, count, every.answers, own.themes[label], own.answers])
    respondents = _Sheet(book, "Respondents", ["By", "Group", "Responses", "Without campaigns"], 30)
    for kind, count in sorted(everyone.types.items(), key=lambda item: (-item[1], item[0] or "")):
        respondents.add(["Respondent type", kind or "Not given", count, independent.types[kind]])
    for country, count in sorted(everyone.countries.items(), key=lambda item: (-item[1], item[0][0] or "")):
        respondents.add(["Country", country[0] or "Not given", count, independent.countries[country]])
    overall = _Sheet(book, "Themes across questions", ["Theme", "Responses", "Without campaigns", "Joins"], 30)
    parts = {theme.label: theme.parts for theme in consultation.overall_themes}
    for label, count in ranked(everyone.overall):
        joins = "; ".join(f"Q{int(order)} {part}" for order, part in parts[label])
        overall.add([label, count, independent.overall[label], joins])
