"""The counts that the report and the workbook show."""

from bisect import insort
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from shared.connectors.documents import Document
from shared.feedback.model import DAMAGED, Consultation, QuestionType

ADDITIONS_SHOWN = 10


class Addition(NamedTuple):
    """What a campaign's sender added to its letter. The rarest sorts first."""

    commonness: float
    feedback_id: str
    text: str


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
    """`types`, `countries`, `days` and `overall` count responses. `languages` and `translations` count free texts.

    `added` counts each campaign's additions, and `additions` has its rarest.
    """

    questions: dict[str, QuestionSummary]
    responses: int = 0
    types: Counter[str | None] = field(default_factory=Counter)
    countries: Counter[tuple[str | None, str | None]] = field(default_factory=Counter)
    days: Counter[date] = field(default_factory=Counter)
    languages: Counter[str] = field(default_factory=Counter)
    translations: Counter[str] = field(default_factory=Counter)
    overall: Counter[str] = field(default_factory=Counter)
    added: Counter[str] = field(default_factory=Counter)
    additions: dict[str, list[Addition]] = field(default_factory=dict)

    def add(self, answers: list[Document], overall: Mapping[tuple[str, str], str]) -> None:
        respondent = answers[0]["respondent"]
        self.responses += 1
        self.types[respondent.get("type")] += 1
        self.countries[respondent.get("country"), respondent.get("country_code")] += 1
        if sent := respondent.get("date"):
            self.days[sent.date()] += 1
        raised: set[str] = set()
        for answer in answers:
            self.questions[answer["question_order"]].add(answer)
            if answer["question_type"] == QuestionType.FREE_TEXT:
                self.languages[answer["language"] or "unknown"] += 1
                self.translations[answer["translation_status"]] += 1
                raised.update(overall[answer["question_order"], label] for label in answer["themes"])
                if answer.get("addition"):
                    self._add_addition(answer)
        self.overall.update(raised)

    def _add_addition(self, answer: Document) -> None:
        name = answer["campaign"]["id"]
        self.added[name] += 1
        shown = self.additions.setdefault(name, [])
        if all(answer["addition"] != other.text for other in shown):
            insort(shown, Addition(-(answer["novelty"] or 0), answer["feedback_id"], answer["addition"]))
            del shown[ADDITIONS_SHOWN:]


class Counts(NamedTuple):
    everyone: Summary
    independent: Summary


def summarise(consultation: Consultation, responses: Iterable[list[Document]]) -> Counts:
    """With campaigns, and without any response of their senders."""
    overall = consultation.overall_labels()
    senders, independent = (Summary({row.order: QuestionSummary() for row in consultation.questions}) for _ in range(2))
    for answers in responses:
        (senders if "campaign" in answers[0] else independent).add(answers, overall)
    _merge(senders, independent)
    for order, question in senders.questions.items():
        _merge(question, independent.questions[order])
    return Counts(senders, independent)


def _merge(total: Summary | QuestionSummary, other: Summary | QuestionSummary) -> None:
    for name, value in vars(other).items():
        if isinstance(value, int | Counter):
            setattr(total, name, getattr(total, name) + value)
