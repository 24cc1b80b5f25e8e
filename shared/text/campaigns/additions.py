"""Telling a sender's own sentences from those of the letter."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from shared.text.campaigns.shingles import shingle
from shared.text.language_rules import words_of
from shared.text.salutations import is_salutation

# Pairs of words survive a light rewording, and a sentence of one's own shares few with the letter.
WIDTH = 2
LETTERS_SHARE = 0.55
# Wording is the letter's when this share of the senders used it.
COMMON = 0.25
FEWEST_WORDS = 3


def letter_sentences(copies: Sequence[Sequence[str]], senders: Sequence[int]) -> list[list[bool]]:
    """For each copy of one letter, given as sentences, which of them belong to the letter."""
    sent: Counter[str] = Counter()
    for sentences, count in zip(copies, senders, strict=True):
        for sentence in dict.fromkeys(map(str.strip, sentences)):
            sent[sentence] += count
    fewest = max(2, round(COMMON * sum(senders)))
    counts = np.array(list(sent.values()), np.int64)
    found = shingle(list(sent), counts, WIDTH, fewest)
    common = np.bincount(found.shared.indices, minlength=len(sent))
    belongs = dict(zip(sent, ((common > LETTERS_SHARE * found.sizes) | (counts >= fewest)).tolist(), strict=True))
    return [[belongs[sentence.strip()] for sentence in sentences] for sentences in copies]


def says_something(sentence: str) -> bool:
    """A greeting, a closing or a signature is no addition."""
    return len(re.findall(r"\w+|[\u3040-\u9fff]", words_of(sentence))) >= FEWEST_WORDS and not is_salutation(sentence)
