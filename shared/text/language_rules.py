"""When a detector's guess is believed."""

import re

from shared.text.analysis import UNKNOWN

# What masking leaves, also as a translator may respell it.
MARK = re.compile(r"\[(?i:name|e-?mail|(?:tele)?phone|account|contact|organi[sz]ation)\]")
# Addresses and marks belong to no language.
NOT_WORDS = re.compile(rf"https?://\S+|www\.\S+|{MARK.pattern}")
LETTER = re.compile(r"[^\W\d_]")
SHORT_BYTES = 20


def words_of(text: str) -> str:
    """The part of a text that can show its language; empty where it has no letters."""
    words = NOT_WORDS.sub(" ", text).strip()
    return words if LETTER.search(words) else ""


def decide(words: str, language: str, confidence: float) -> str:
    return language if confidence >= (0.9 if len(words.encode()) < SHORT_BYTES else 0.5) else UNKNOWN
