"""When a detector's guess is believed."""

import re

from shared.text.analysis import UNKNOWN

# Addresses and the marks that masking leaves belong to no language.
NOT_WORDS = re.compile(r"https?://\S+|www\.\S+|\[(?:name|e-mail|phone|account|contact|organisation)\]")
LETTER = re.compile(r"[^\W\d_]")
SHORT_BYTES = 20


def words_of(text: str) -> str:
    """The part of a text that can show its language; empty where it has no letters."""
    words = NOT_WORDS.sub(" ", text).strip()
    return words if LETTER.search(words) else ""


def decide(words: str, language: str, confidence: float) -> str:
    return language if confidence >= (0.9 if len(words.encode()) < SHORT_BYTES else 0.5) else UNKNOWN
