"""Each letter with its copies in every language, and what their senders added."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from shared.feedback.campaigns.copying import respondents
from shared.feedback.distinct import Sent
from shared.feedback.embedding import read_embeddings
from shared.feedback.model import Consultation, order_of, response_of
from shared.feedback.store import Store
from shared.feedback.texts import Recipe
from shared.text.campaigns.additions import is_original, letter_sentences, says_something
from shared.text.campaigns.translations import SHORTEST_CHARACTERS, find_translations
from shared.text.sentences import sentences
from shared.text.terms import Wording
from shared.text.vectors import Embedding


@dataclass
class Copy:
    """`in_letter` says which of the text's sentences are the letter's. It is None until that is known."""

    sent: Sent
    in_letter: list[bool] | None = None

    @property
    def wording(self) -> str:
        return self.sent.text.encodable or self.sent.text.original

    @cached_property
    def sentences(self) -> list[str]:
        return sentences(self.wording)

    def common(self) -> list[int]:
        return [number for number, belongs in enumerate(self.in_letter or ()) if belongs]

    def own(self) -> list[int]:
        others = (number for number, belongs in enumerate(self.in_letter or ()) if not belongs)
        return [number for number in others if says_something(self.sentences[number])]

    def words(self, numbers: Sequence[int]) -> str:
        return "".join(self.sentences[number] for number in numbers).strip()


@dataclass
class Letter:
    """The first copy is the one shown: the closest to the letter, and in English where any is."""

    copies: list[Copy]

    @cached_property
    def responses(self) -> set[str]:
        return {response_of(sender) for copy in self.copies for sender in copy.sent.senders}

    @property
    def text(self) -> str:
        return self.copies[0].words(self.copies[0].common())

    def says_the_question_back(self, consultation: Consultation) -> bool:
        sent = self.copies[0].sent
        orders = set(map(order_of, sent.senders))
        asked = " ".join(consultation.question_text(row) for row in consultation.questions if row.order in orders)
        return not is_original(Wording(self.text, sent.text.encodable_language), asked)


def gather_letters(
    texts: Sequence[Sent], groups: Sequence[Sequence[int]], recipe: Recipe, store: Store
) -> list[Letter]:
    """The letters that enough respondents sent, in one language or in several."""
    versions = [_version([texts[row] for row in group]) for group in groups]
    grouped = {row for group in groups for row in group}
    versions += [Letter([Copy(sent)]) for row, sent in enumerate(texts) if row not in grouped and _may_translate(sent)]
    compared = [version for version in versions if _may_translate(version.copies[0].sent)]

    def embed(rows: Sequence[int]) -> list[Embedding]:
        models = [compared[row].copies[0] for row in rows]
        found = read_embeddings(store, recipe.encoder, [model.wording for model in models])
        return [
            whole.part(model.common()) if model.in_letter else whole for model, whole in zip(models, found, strict=True)
        ]

    languages = [version.copies[0].sent.text.language or "" for version in compared]
    letters, joined = [], set()
    for rows in find_translations(languages, [len(version.responses) for version in compared], embed):
        for row, in_letter in rows.items():
            joined.add(id(compared[row]))
            model = compared[row].copies[0]
            model.in_letter = model.in_letter or in_letter
        ordered = sorted(rows, key=lambda row: languages[row] != "en")
        letters.append(Letter([copy for row in ordered for copy in compared[row].copies]))
    letters += [version for version in versions[: len(groups)] if id(version) not in joined]
    return [letter for letter in letters if len(letter.responses) >= recipe.campaign_size]


def _version(texts: Sequence[Sent]) -> Letter:
    """A letter in one language."""
    copies = list(map(Copy, texts))
    marks = letter_sentences([copy.sentences for copy in copies], list(map(respondents, texts)))
    for copy, in_letter in zip(copies, marks, strict=True):
        copy.in_letter = in_letter
    return Letter(copies)


def _may_translate(sent: Sent) -> bool:
    return len(sent.text.original) >= SHORTEST_CHARACTERS and sent.text.encodable is not None
