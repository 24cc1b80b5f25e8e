"""The counts that the report and the workbook show."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date

from shared.connectors.documents import Document
from shared.feedback.model import DAMAGED, Consultation, QuestionType
from shared.feedback.store import Store, quoted_ids
from shared.feedback.texts import Recipe, translations


@dataclass
class Theme:
    label: str
    terms: list[str]
    quotes: list[Document]


@dataclass
class Findings:
    themes: list[Theme]
    novel: list[Document]


@dataclass
class QuestionSummary:
    """`answers` leaves out damaged cells. `parsed` counts the answers that were read for phrases and entities."""

    answers: int = 0
    damaged: int = 0
    parsed: int = 0
    choices: Counter[str] = field(default_factory=Counter)
    themes: Counter[str] = field(default_factory=Counter)
    outcomes: Counter[str] = field(default_factory=Counter)
    sentiments: Counter[str] = field(default_factory=Counter)
    phrases: Counter[str] = field(default_factory=Counter)
    entities: Counter[str] = field(default_factory=Counter)

    def add(self, answer: Document) -> None:
        if answer["text"] in DAMAGED:
            self.damaged += 1
            return
        self.answers += 1
        if answer["question_type"] == QuestionType.FREE_TEXT:
            self._add_text(answer)
        elif answer["question_type"] == QuestionType.FILE_UPLOAD:
            for attachment in answer["attachments"]:
                self.outcomes[attachment["status"]] += 1
                self.phrases.update(attachment.get("topics", []))
        else:
            for choice in answer.get("choices", ()):
                self.choices[choice] += 1

    def _add_text(self, answer: Document) -> None:
        self.themes.update(answer["themes"])
        self.outcomes[answer["theme_status"]] += 1
        if answer["sentiment"]:
            self.sentiments[answer["sentiment"]] += 1
        if answer["key_phrases"] is not None:
            self.parsed += 1
            self.phrases.update({phrase.lower() for phrase in answer["key_phrases"] if " " in phrase})
            self.entities.update({name for kind, name in answer["entities"] if kind not in ("QUANTITY", "DATE")})


@dataclass
class Summary:
    """`types`, `countries` and `days` count responses. `languages` and `translations` count free texts."""

    questions: dict[str, QuestionSummary]
    responses: int = 0
    types: Counter[str | None] = field(default_factory=Counter)
    countries: Counter[tuple[str | None, str | None]] = field(default_factory=Counter)
    days: Counter[date] = field(default_factory=Counter)
    languages: Counter[str] = field(default_factory=Counter)
    translations: Counter[str] = field(default_factory=Counter)

    def add(self, answers: list[Document]) -> None:
        respondent = answers[0]["respondent"]
        self.responses += 1
        self.types[respondent.get("type")] += 1
        self.countries[respondent.get("country"), respondent.get("country_code")] += 1
        if sent := respondent.get("date"):
            self.days[sent.date()] += 1
        for answer in answers:
            self.questions[answer["question_order"]].add(answer)
            if answer["question_type"] == QuestionType.FREE_TEXT:
                self.languages[answer["language"] or "unknown"] += 1
                self.translations[answer["translation_status"]] += 1


def summarise(consultation: Consultation, responses: Iterable[list[Document]]) -> Summary:
    summary = Summary({question.order: QuestionSummary() for question in consultation.questions})
    for answers in responses:
        summary.add(answers)
    return summary


def ranked(counts: Counter[str], most: int | None = None) -> list[tuple[str, int]]:
    """Ties go by name, so that the order of the rows plays no part."""
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:most]


def read_findings(consultation: Consultation, recipe: Recipe, store: Store) -> dict[str, Findings]:
    """By question order. A quote is a processed answer, with its translation where only quotes were translated."""
    records = store.theme_records(consultation)
    quotes = {row["_id"]: row for row in store.read_processed(quoted_ids(records))}
    if recipe.quote_translator:
        english = translations(store.answers_lane, recipe.quote_translator, (row["text"] for row in quotes.values()))
        for row in quotes.values():
            row["translation"] = row["translation"] or english.get(row["text"])
    return {
        row["question_order"]: Findings(
            [
                Theme(theme["label"], theme["terms"], [quotes[key] for key in theme["quotes"]])
                for theme in row["themes"]
            ],
            [quotes[key] for key in row["novel"]["quotes"]],
        )
        for row in records
    }
