"""Telling a sender's own sentences from those of the letter."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from shared.text.campaigns.shingles import shingle
from shared.text.language_rules import words_of
from shared.text.salutations import without_salutations
from shared.text.stock_replies import is_stock_reply
from shared.text.terms import STEM, Wording, stop_words

# Pairs of words survive a light rewording, and a sentence of one's own shares few with the letter.
WIDTH = 2
LETTERS_SHARE = 0.55
# Wording is the letter's when this share of the senders used it.
COMMON = 0.4
# A sentence of the letter that runs on for this many words holds an addition.
RUN_ON = 5
OWN_WORDS = 3
WORD = re.compile(r"[\u3040-\u9fff]|[^\W\d_]+")


def letter_sentences(copies: Sequence[Sequence[str]], senders: Sequence[int]) -> list[list[bool]]:
    """For each copy of one letter, given as sentences, which of them hold nothing but the letter.

    The letter is those sentences of the first copy that many senders used.
    """
    sent: Counter[str] = Counter()
    for sentences, count in zip(copies, senders, strict=True):
        for sentence in dict.fromkeys(map(str.strip, sentences)):
            sent[sentence] += count
    counts = np.array(list(sent.values()), np.int64)
    found = shingle(list(sent), counts, WIDTH, 2)
    held, sizes, fewest = found.shared.tocsr().astype(np.int32), found.sizes, max(2, COMMON * sum(senders))
    first = np.arange(len(set(map(str.strip, copies[0]))))
    letter = first[(held[first] @ (counts @ held >= fewest) > LETTERS_SHARE * sizes[first]) | (counts[first] >= fewest)]
    # A letter can be so woven into a text that no sentence is clearly its own.
    letter = letter if len(letter) else first
    shared = held @ (held[letter].sum(axis=0) > 0)
    closest = letter[(held @ held[letter].T).argmax(axis=1)]
    runs_on = (sizes - shared > RUN_ON) & (sizes - sizes[closest] >= RUN_ON)
    belongs = (shared > LETTERS_SHARE * sizes) & ~runs_on
    belongs[first] = np.isin(first, letter)
    by_sentence = dict(zip(sent, belongs.tolist(), strict=True))
    return [[by_sentence[sentence.strip()] for sentence in sentences] for sentences in copies]


def says_something(sentence: str) -> bool:
    """A greeting, a closing, a signature or a word of thanks is no addition."""
    rest = without_salutations(sentence)
    words = WORD.findall(words_of(rest))
    a_name = len(words) <= 4 and all(map(str.istitle, words))
    return len(words) > 1 and not a_name and not is_stock_reply(rest)


def is_original(letter: Wording, question: str) -> bool:
    """Whether a letter does more than say the question back, which many people do in the same words."""
    asked = {word[:STEM] for word in WORD.findall(question.lower())}
    words = set(WORD.findall(letter.text.lower())) - stop_words(letter.language)
    return sum(word[:STEM] not in asked for word in words) >= OWN_WORDS
