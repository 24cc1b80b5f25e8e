"""What Comprehend and the local models both provide."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, Protocol

UNKNOWN = "unknown"
ENTITY_TYPES = ("COMMERCIAL_ITEM", "DATE", "EVENT", "LOCATION", "ORGANIZATION", "OTHER", "PERSON", "QUANTITY", "TITLE")


class Sentiment(StrEnum):
    POSITIVE = "positive"
    NEGATIVE = "negative"
    NEUTRAL = "neutral"
    MIXED = "mixed"


class Entity(NamedTuple):
    type: str
    text: str


@dataclass(frozen=True)
class Analysis:
    """None marks a part for which no model reads the language. An empty list means that nothing was found."""

    sentiment: Sentiment | None
    entities: list[Entity] | None
    key_phrases: list[str] | None


class LanguageDetector(Protocol):
    def detect(self, texts: Sequence[str]) -> list[str | None]:
        """An ISO 639 code for each text, UNKNOWN where it is too short to tell, and None where the service failed."""


class Analyser(Protocol):
    def reads(self, language: str) -> bool: ...

    def analyse(self, texts: Sequence[str], language: str) -> list[Analysis | None]:
        """Analyses each text whole, in a language that `reads` accepts. None marks a text that failed."""


def overall_sentiment(parts: Sequence[Sentiment]) -> Sentiment:
    """A text takes the side of its parts, and is mixed unless one side has over twice as many as the other."""
    counts = Counter(parts)
    positive = counts[Sentiment.POSITIVE] + counts[Sentiment.MIXED]
    negative = counts[Sentiment.NEGATIVE] + counts[Sentiment.MIXED]
    if positive > 2 * negative:
        return Sentiment.POSITIVE
    if negative > 2 * positive:
        return Sentiment.NEGATIVE
    return Sentiment.MIXED if positive else Sentiment.NEUTRAL
