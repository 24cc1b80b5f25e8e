"""What is shown of a theme: its label, key terms and quotes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel

from shared.feedback.views import Part, View, Views
from shared.text.catalogue import DIMENSIONS
from shared.text.themes.labels import Excerpt, label_terms, name_themes
from shared.text.themes.passages import Passage

QUOTES = 3
# More passages than this do not change which terms stand out.
TYPICAL = 500
# Variants of one sentence would otherwise supply all of a theme's terms and quotes.
NEAR_COPY = 0.92
# What a quote gains over a better fit by being in English, and by coming from an answer with no other theme.
IN_ENGLISH, UNMIXED = 0.25, 0.1


class Theme(BaseModel):
    """`quotes` are answer ids, with the `passages` quoted, or None for all of an answer. `examples` are feedback ids.

    `continues` has the numbers of the found themes that it stands for, and `vector` is the mean of its passages.
    """

    label: str
    description: str = ""
    terms: list[str] = []
    quotes: list[str] = []
    passages: list[str | None] = []
    examples: list[str] = []
    continues: list[int] = []
    vector: list[float] = []
    size: int = 0


class Member(NamedTuple):
    """One of a view's passages. `quotable` are those of its senders that may stand for the theme."""

    view: View
    passages: Sequence[Passage]
    number: int
    fit: float
    quotable: Sequence[str]
    unmixed: bool

    @property
    def passage(self) -> Passage:
        return self.passages[self.number]

    def excerpt(self, noun_phrases: frozenset[str] | None) -> Excerpt:
        """In English where the answer was translated: the stretch of the translation that lies where it does."""
        english = self.view.source.translation
        if english is None or self.view.part != Part.WHOLE:
            return Excerpt(self.passage.text, self.passage.language, noun_phrases)
        words, lengths = english.split(" "), [len(passage.text) for passage in self.passages]
        start, end = (round(len(words) * sum(lengths[:at]) / sum(lengths)) for at in (self.number, self.number + 1))
        return Excerpt(" ".join(words[start:end]), "en", noun_phrases)


def describe_themes(views: Views, members: Sequence[Sequence[Member]], earlier: Sequence[str] = ()) -> list[Theme]:
    """An `earlier` label stays for as long as the theme's passages still use its words."""
    typical = list(map(_typical, members))
    phrases = views.noun_phrases(member.view for chosen in typical for member in chosen)
    excerpts = [[member.excerpt(phrases.get(member.view.key)) for member in chosen] for chosen in typical]
    themes = []
    for number, (chosen, name) in enumerate(zip(typical, name_themes(excerpts, views.question), strict=True)):
        quoted: dict[str, str | None] = {}
        for member in filter(lambda member: member.quotable, chosen):
            whole = len(member.passages) == 1 and member.view.part == Part.WHOLE
            if len(quoted) < QUOTES:
                quoted.setdefault(min(member.quotable), None if whole else member.passage.text.strip())
        vector = sum((member.passage.vector for member in chosen), np.zeros(DIMENSIONS)) / max(len(chosen), 1)
        themes.append(
            Theme(
                label=earlier[number] if earlier and _still_used(earlier[number], excerpts[number]) else name.label,
                description=", ".join(name.terms),
                terms=name.terms,
                quotes=list(quoted),
                passages=list(quoted.values()),
                vector=vector.round(5).tolist(),
            )
        )
    return themes


def _typical(members: Sequence[Member]) -> list[Member]:
    """The best first, and without near copies."""

    def merit(member: Member) -> float:
        return member.fit + IN_ENGLISH * (member.view.source.english is not None) + UNMIXED * member.unmixed

    best = sorted(members, key=merit, reverse=True)[:TYPICAL]
    vectors = np.array([member.passage.vector for member in best]).reshape(-1, DIMENSIONS)
    copies_of_earlier = np.tril(vectors @ vectors.T > NEAR_COPY, -1)
    return [member for member, copies in zip(best, copies_of_earlier, strict=True) if not copies.any()]


def _still_used(label: str, excerpts: Sequence[Excerpt]) -> bool:
    english = [excerpt for excerpt in excerpts if excerpt.language == "en"]
    text = " ".join(" ".join(excerpt.text for excerpt in english or excerpts).casefold().split())
    return all(term in text for term in label_terms(label.casefold()))
