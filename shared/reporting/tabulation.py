"""One pass over a consultation's responses, into the variables that every figure is counted from."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from shared.connectors.documents import Document
from shared.feedback.model import DAMAGED, Consultation, Question, QuestionType
from shared.places.countries import language_name
from shared.reporting.scales import Choice, arrange
from shared.reporting.variables import Collector, Mask, Variable
from shared.sequences import is_ranking, ranked

NOT_GIVEN, NOT_KNOWN, NO_CAMPAIGN = "Not given", "Not known", "In no campaign"
TYPE_NAMES = {
    "NGO": "NGO",
    "EU_CITIZEN": "EU citizen",
    "NON_EU_CITIZEN": "Non-EU citizen",
    "ACADEMIC_RESEARCH_INSTITUTION": "Academic or research institution",
}
UNTHEMED = {"no_theme": "Fits no theme", "no_comment": "Gives no view", "not_analysed": "Could not be analysed"}
FILE_STATES = {"read": "Read", "missing": "Not supplied", "unreadable": "Unreadable", "waiting": "Unreadable"}
SENTIMENTS = [Choice("Negative", -1), Choice("Mixed", 0), Choice("Neutral", 0), Choice("Positive", 1)]
ASIDE = {NOT_GIVEN, NOT_KNOWN, NO_CAMPAIGN, *UNTHEMED.values()}
# Shorter texts come out the same by chance.
SHORTEST_COPY = 100
SENTENCE = re.compile(r"\S[^.!?\n]*[.!?]*")
# Enough senders to tell a letter's own sentences from what one of them filled in.
SENDERS_READ = 200


@dataclass
class Tabulation:
    """The `variables` are `type`, `country`, `language`, `day`, `campaign`, `themes` (across questions), `state`
    (translated, untranslated, damaged), each question's order, `<order>.sentiment` for an open one, and
    `<order>.first` for a ranking.

    `copies` marks a response whose free text repeats an earlier one's. `states` counts answers, not responses.
    `sentences` counts who sent each sentence, among the first senders of each campaign.
    """

    consultation: Consultation
    variables: dict[str, Variable]
    independent: Mask
    copies: Mask
    country_codes: dict[str, str]
    states: Counter[str]
    damaged: Counter[str]
    sentences: Counter[str]


def type_name(kind: str) -> str:
    return TYPE_NAMES.get(kind) or (kind.replace("_", " ").capitalize() if kind.isupper() else kind)


def question_groups(consultation: Consultation) -> list[list[Question]]:
    """The rows of a matrix are one group, and any other question is its own."""
    groups = groupby(
        consultation.questions, lambda row: (row.stem, (row.type.closed and row.stem != row.header) or row.order)
    )
    return [list(rows) for _, rows in groups]


def row_label(question: Question) -> str:
    """What follows the stem in "stem: row", "stem - row" or "stem [row]"."""
    rest = question.header.removeprefix(question.stem).strip()
    return re.sub(r"^(?::\s*|- |\[(.*)\]$)", r"\1", rest, flags=re.S) or question.header


def tabulate(consultation: Consultation, responses: Iterable[list[Document]]) -> Tabulation:
    tally = _Tally(consultation)
    for answers in responses:
        tally.add(answers)
    return tally.finish()


class _Tally:
    def __init__(self, consultation: Consultation) -> None:
        self.consultation, self.overall = consultation, consultation.overall_labels()
        self.collectors: dict[str, Collector] = defaultdict(Collector)
        self.country_codes: dict[str, str] = {}
        self.states: Counter[str] = Counter()
        self.damaged: Counter[str] = Counter()
        self.sentences: Counter[str] = Counter()
        self.senders: Counter[tuple[str, str]] = Counter()
        self.written: set[int] = set()
        self.copies: list[bool] = []

    def add(self, answers: list[Document]) -> None:
        row, who = len(self.copies), answers[0]["respondent"]
        texts, states = [], []
        for answer in answers:
            order = answer["question_order"]
            if answer["text"] in DAMAGED:
                self.damaged[order] += 1
                states.append("damaged")
            elif "choices" in answer:
                self.collectors[order].add(row, answer["choices"])
            elif answer["question_type"] == QuestionType.FREE_TEXT:
                texts.append(answer)
                states.append(answer["translation_status"])
                self.collectors[order].add(row, answer["themes"] or [UNTHEMED[answer["theme_status"]]])
                if answer["sentiment"]:
                    self.collectors[f"{order}.sentiment"].add(row, [answer["sentiment"].capitalize()])
            else:
                self.collectors[order].add(row, (FILE_STATES[file["status"]] for file in answer["attachments"]))
        self.states.update(states)
        if code := who.get("country_code"):
            self.country_codes[who["country"]] = code
        facts = {
            "type": [type_name(who.get("type") or NOT_GIVEN)],
            "country": [who.get("country") or NOT_GIVEN],
            "language": [_language(texts, who.get("language"))],
            "day": [who["date"].date().isoformat() if who.get("date") else NOT_GIVEN],
            "campaign": sorted({answer["campaign"]["id"] for answer in answers if "campaign" in answer})
            or [NO_CAMPAIGN],
            "themes": sorted({self.overall[text["question_order"], name] for text in texts for name in text["themes"]}),
            "state": sorted(set(states)),
        }
        for key, labels in facts.items():
            self.collectors[key].add(row, labels)
        self._note_copies(texts, facts["campaign"][0], facts["language"][0])

    def _note_copies(self, texts: list[Document], campaign: str, language: str) -> None:
        words = "\n".join(text["text"] for text in texts)
        self.senders[campaign, language] += 1
        if campaign != NO_CAMPAIGN and self.senders[campaign, language] <= SENDERS_READ:
            self.sentences.update(set(SENTENCE.findall(words)))
        self.copies.append(len(words) >= SHORTEST_COPY and hash(words) in self.written)
        self.written.add(hash(words))

    def finish(self) -> Tabulation:
        size = len(self.copies)
        variables = {key: self._ranked(key) for key in ("type", "country", "language", "campaign", "themes", "state")}
        days = self.collectors["day"]
        variables["day"] = days.variable(size, [Choice(day, aside=day in ASIDE) for day in sorted(days.counts())], True)
        for group in question_groups(self.consultation):
            if group[0].type.closed:
                variables |= self._closed(group)
                continue
            order = group[0].order
            variables[order] = self._ranked(order)
            if group[0].type == QuestionType.FREE_TEXT:
                variables[f"{order}.sentiment"] = self.collectors[f"{order}.sentiment"].variable(size, SENTIMENTS, True)
        campaign = variables["campaign"]
        independent = campaign.having([at for at, choice in enumerate(campaign.choices) if choice.aside])
        copies = np.array(self.copies, bool)
        return Tabulation(
            self.consultation,
            variables,
            independent,
            copies,
            self.country_codes,
            self.states,
            self.damaged,
            self.sentences,
        )

    def _ranked(self, key: str) -> Variable:
        choices = [Choice(label, aside=label in ASIDE) for label, _ in ranked(self.collectors[key].counts())]
        return self.collectors[key].variable(len(self.copies), sorted(choices, key=lambda choice: choice.aside))

    def _closed(self, group: list[Question]) -> dict[str, Variable]:
        """The rows of a matrix share one scale, so that a point that nobody chose in one row keeps its place."""
        counts = {row.order: self.collectors[row.order].counts() for row in group}
        listed = {row.order: row.choices[: row.listed] for row in group}
        shared = arrange(sum(counts.values(), Counter()), group[0].stem, listed[group[0].order])
        points = {choice.label for choice in shared.choices if not choice.aside}
        used = {order: points & found.keys() for order, found in counts.items()}
        # Unrelated questions can share the words before a colon, so the scale is that of the rows that use much of it.
        scale = set().union(*(own for own in used.values() if 2 * len(own) >= len(points)))
        variables = {}
        for row in group:
            own = arrange(counts[row.order], row.header, listed[row.order])
            own_labels = {choice.label for choice in own.choices}
            on_it = used[row.order] and used[row.order] <= scale
            choices, ordered = shared if shared.ordered and (on_it or not own.ordered) else own
            choices = [choice for choice in choices if not choice.aside or choice.label in own_labels]
            if row.type == QuestionType.MULTIPLE_CHOICE:
                choices = [choice._replace(tone=None) for choice in choices]
            variables[row.order] = self.collectors[row.order].variable(len(self.copies), choices, ordered)
            if first := _first_places(variables[row.order]):
                variables[f"{row.order}.first"] = first
        return variables


def _first_places(variable: Variable) -> Variable | None:
    """A ranking's answers list the same items in different orders, so a share of each item would say nothing."""
    orders = variable.sets[1:]
    if not is_ranking(orders):
        return None
    choices = [Choice(f"Ranked first: {label}") for label in variable.labels]
    return Variable(choices, [(), *(order[:1] for order in orders)], variable.codes)


def _language(texts: list[Document], declared: str | None) -> str:
    """The one that most was written in, or where none could be told, the one that the export gives."""
    written: dict[str, int] = defaultdict(int)
    for text in texts:
        if text["language"] not in (None, "unknown"):
            written[text["language"]] += len(text["text"])
    code = max(written, key=written.__getitem__, default=declared)
    return language_name(code) if code else NOT_KNOWN
