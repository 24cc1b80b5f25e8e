"""The views on one open question: each distinct text, each campaign's letter, and what its senders added."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from functools import cached_property

from pymongo import UpdateMany

from shared.connectors import documents
from shared.connectors.documents import Document
from shared.feedback.distinct import distinct_texts
from shared.feedback.embedding import read_embeddings
from shared.feedback.model import Consultation, answer_id, response_id, response_of
from shared.feedback.store import Store
from shared.feedback.texts import Recipe, Text, results
from shared.hashing import digest
from shared.sequences import batched, weighed
from shared.text.themes.passages import Passage, split_passages
from shared.text.vectors import Embedding

# A block of views is about a thousand passages.
BLOCK_CHARACTERS, CHARACTERS_A_VIEW = 300_000, 300


class ThemeStatus(StrEnum):
    THEMED = "themed"
    NO_THEME = "no_theme"
    NO_COMMENT = "no_comment"
    NOT_ANALYSED = "not_analysed"


class Part(Enum):
    LETTER = auto()
    ADDITION = auto()
    WHOLE = auto()


@dataclass
class View:
    """`words` are the `sentences` of `source` that make the view, or all of it. `senders` are answer ids."""

    words: str
    source: Text
    part: Part = Part.WHOLE
    sentences: Sequence[int] | None = None
    senders: list[str] = field(default_factory=list)

    @cached_property
    def key(self) -> str:
        return digest(self.part.name, self.words, size=8)

    @property
    def language(self) -> str:
        return self.source.encodable_language


class Views:
    """`rows` are in the order of their hashes. Vectors are read when asked for, since all may not fit in memory."""

    def __init__(
        self, ids: Sequence[str], order: str, consultation: Consultation, recipe: Recipe, store: Store
    ) -> None:
        self.consultation_id, self.order = consultation.id, order
        self.question = next(question.header for question in consultation.questions if question.order == order)
        self._recipe, self._store = recipe, store
        self.left_out: dict[ThemeStatus, list[str]] = defaultdict(list)
        letters = _letters(consultation.id, store)
        responses = documents.fetch(store.responses, map(response_of, ids if letters else ()), [f"letters.{order}"])
        views: dict[tuple[Part, str], View] = {}
        for sent in distinct_texts(ids, store):
            if sent.gives_no_view:
                self.left_out[ThemeStatus.NO_COMMENT] += sent.senders
            elif not (wording := sent.text.encodable):
                self.left_out[ThemeStatus.NOT_ANALYSED] += sent.senders
            else:
                for sender in sent.senders:
                    copy = responses.get(response_of(sender), {}).get("letters", {}).get(order)
                    parts = [letters[copy["campaign"], copy["letter"]]] if copy else [View(wording, sent.text)]
                    if copy and copy["addition"]:
                        parts.append(View(copy["addition"], sent.text, Part.ADDITION, copy["own"]))
                    for view in parts:
                        views.setdefault((view.part, view.words), view).senders.append(sender)
        self.rows = sorted(views.values(), key=lambda view: view.key)

    def answer_of(self, feedback_id: str) -> str:
        return answer_id(response_id(self.consultation_id, feedback_id), self.order)

    def blocks(self, rows: Iterable[int] | None = None) -> Iterator[list[int]]:
        chosen = range(len(self.rows)) if rows is None else rows
        return weighed(chosen, lambda row: len(self.rows[row].words) + CHARACTERS_A_VIEW, BLOCK_CHARACTERS)

    def embedded(self, rows: Iterable[int]) -> Iterator[tuple[str, Embedding]]:
        """Each view's sentences, joined, and their vectors."""
        for block in self.blocks(rows):
            views = [self.rows[row] for row in block]
            wordings = [view.source.encodable or "" for view in views]
            found = read_embeddings(self._store, self._recipe.encoder, wordings)
            for view, wording, embedding in zip(views, wordings, found, strict=True):
                if view.sentences is None:
                    yield wording, embedding
                else:
                    pieces = embedding.split(wording)
                    yield "".join(pieces[number] for number in view.sentences), embedding.part(view.sentences)

    def passages(self, rows: Sequence[int]) -> list[list[Passage]]:
        return [
            split_passages(words, self.rows[row].language, embedding)
            for row, (words, embedding) in zip(rows, self.embedded(rows), strict=True)
        ]

    def noun_phrases(self, views: Iterable[View]) -> dict[str, frozenset[str]]:
        """By key, for the views whose language the analyser reads."""
        readings = {view.key: view.source.reading[0] for view in views}
        analyses = results(self._store.analyses, self._recipe.analyser, readings.values(), ["key_phrases"])
        found = {key: analyses.get(text, {}).get("key_phrases") for key, text in readings.items()}
        return {key: frozenset(map(str.casefold, phrases)) for key, phrases in found.items() if phrases is not None}


def annotate(store: Store, changes: Iterable[tuple[list[str], Document]]) -> None:
    """Sets the given fields on each group of processed answers."""
    updates = (
        UpdateMany({"_id": {"$in": page}}, {"$set": fields})
        for ids, fields in changes
        for page in batched(ids, documents.PAGE)
    )
    documents.update(store.processed, updates)


def _letters(consultation_id: str, store: Store) -> dict[tuple[str, int], View]:
    """By campaign and number."""
    views = {}
    for campaign in store.scan(store.campaigns, consultation_id, ["campaign_id", "letters"]):
        for number, letter in enumerate(campaign["letters"]):
            [sent] = distinct_texts([letter["quote"]], store)
            views[campaign["campaign_id"], number] = View(letter["text"], sent.text, Part.LETTER, letter["sentences"])
    return views
