"""The words and pairs of words in texts, how much each says of its text's subject, and which of them are new."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shared.text.arrays import Flags, Floats, Ints, Keys, by_row, heaviest, runs, shares, totals
from shared.text.language_rules import words_of
from shared.text.novelty.index import TERM_MASK, Index, pack
from shared.text.novelty.tokens import SIGNS, Tokens, hashes, tokenise
from shared.text.terms import stop_words

WORD = re.compile(rf"[^\W\d_].|[{SIGNS}]")
# An elided article, a possessive or a plural s.
AFFIX = re.compile(r"^\w['’](?=\w{3})|['’]s$|(?<=\w\w[^\Ws])s$")
MIXER = np.uint64(0x9E3779B97F4A7C15)

# A text names its subject early and more than once. The opening is this many content words.
OPENING = 20
OPENING_WEIGHT = 15
# Every term weighs this, divided by its text's length, so that unrepeated terms decide only in a short text.
UNREPEATED_WEIGHT = 10
PAIR_WEIGHT = 0.7
# A pair that is always followed by another content word is a piece of a longer name.
PIECE_WEIGHT = 0.2
# A word that is never in lower case is likely to be a product's or a person's name.
PROPER_WEIGHT = 0.2
# A pair with a word in fewer texts than this says little that the word does not.
COMMON_WORD = 50

NEW_PHRASES = 5
# A share of the text's weightiest term. Below it are turns of phrase that nobody happened to use before.
LIGHTEST_NAMED = 0.05
# A text may have this many words that no other has, or this share of its words if that is less.
FREE_WORDS, MOST_FREE_SHARE = 4, 0.7
HEAPS_WORDS = 300
DOUBT = 10


@dataclass(frozen=True)
class Phrases:
    """One entry for each distinct term of each text, in the order of the index. `lengths` alone is by text.

    `starts` has the token at which a term first stands, and `parts` the entries of its first and last word.
    `stress` is high for a term that is repeated early, and `presence` for one that is used early or often.
    Both are 0 for a stop word and for a coined name.
    """

    tokens: Tokens
    terms: Keys
    rows: Ints
    counts: Ints
    starts: Ints
    parts: Ints
    pair: Flags
    content: Flags
    stress: Floats
    presence: Floats
    lengths: Ints

    def index(self, first: int) -> Index:
        return Index(pack(self.terms, self.rows + first, self.counts), self.lengths[:, None])

    def spell(self, entries: Ints) -> list[str]:
        spellings, kinds, starts = self.tokens.spellings, self.tokens.kinds, self.starts[entries]
        ends = kinds[starts + self.pair[entries]].tolist()
        return [
            f"{spellings[first]} {spellings[last]}" if pair else spellings[first]
            for first, last, pair in zip(kinds[starts].tolist(), ends, self.pair[entries].tolist(), strict=True)
        ]


def find_phrases(texts: Sequence[str], languages: Sequence[str]) -> Phrases:
    tokens = tokenise([words_of(text) for text in texts])
    lower = [spelling.lower() for spelling in tokens.spellings]
    hashed = hashes(AFFIX.sub("", word) for word in lower)[tokens.kinds]
    word = np.array([bool(WORD.match(word)) for word in lower], np.bool_)[tokens.kinds]
    content = word & ~_is_stop(tokens, lower, languages)
    lengths = np.bincount(tokens.rows[content], minlength=len(texts))
    position = np.cumsum(content) - content - (np.cumsum(lengths) - lengths)[tokens.rows]
    small, coined = _cases(tokens, content, lengths)
    plain = content & ~coined
    goes_on = np.append(content[:-1] & content[1:] & (tokens.rows[:-1] == tokens.rows[1:]), False)

    words, pairs = np.flatnonzero(word), np.flatnonzero(goes_on)
    firsts, lasts = np.concatenate([words, pairs]), np.concatenate([words, pairs + 1])
    keys = pack(np.concatenate([hashed[words], hashed[pairs] * MIXER + hashed[pairs + 1]]), tokens.rows[firsts])
    order = np.argsort(keys, kind="stable")
    keys, firsts, lasts = keys[order], firsts[order], lasts[order]
    heads, counts = runs(keys)
    entry = np.repeat(np.arange(len(heads)), counts)
    entry_of_word = np.zeros(len(word), np.int64)
    entry_of_word[firsts[firsts == lasts]] = entry[firsts == lasts]

    rows, pair, counted = tokens.rows[firsts[heads]], firsts[heads] != lasts[heads], plain[firsts] & plain[lasts]
    uses = totals(entry, counted, len(heads))
    second = position[firsts[heads + (counts > 1)]]
    stress = np.sqrt(np.maximum(uses - 1, 0)) * (1 + OPENING_WEIGHT * np.exp(-second / OPENING))
    stress += shares(UNREPEATED_WEIGHT * np.minimum(uses, 1), lengths[rows])
    stress[pair & (totals(entry, goes_on[lasts], len(heads)) == counts)] *= PIECE_WEIGHT
    stress[~pair & (totals(entry, small[firsts], len(heads)) == 0)] *= PROPER_WEIGHT
    presence = totals(entry, counted / (OPENING + position[firsts]), len(heads))
    form = np.where(pair, PAIR_WEIGHT, 1)
    return Phrases(
        tokens=tokens,
        terms=keys[heads] & TERM_MASK,
        rows=rows,
        counts=counts,
        starts=firsts[heads],
        parts=entry_of_word[np.stack([firsts[heads], lasts[heads]])],
        pair=pair,
        content=content[firsts[heads]],
        stress=stress * form,
        presence=presence * form,
        lengths=lengths,
    )


def specificity(others: Ints, compared: Ints | int) -> Floats:
    """High for a term that few of the compared texts use. `others` is how many of them do."""
    return np.asarray(np.log((compared + 2) / (others + 1)) ** 2)


def subject_weights(phrases: Phrases, others: Ints, compared: Ints | int) -> Floats:
    rarer = others[phrases.parts].min(axis=0) + 1
    own = np.where(phrases.pair, rarer / (rarer + COMMON_WORD), 1)
    return np.asarray(phrases.stress * specificity(others, compared) * own)


def usually_unseen(words_compared: Ints | int) -> Floats:
    """The share of an ordinary text's words that the compared texts lack. It falls as in Heaps' law."""
    return np.asarray((1 + words_compared / HEAPS_WORDS) ** -0.5)


def legibility(phrases: Phrases, others: Ints, words_compared: Ints | int) -> Floats:
    """1 for each ordinary text, and near 0 for one with far more unseen words than a new subject brings.

    Gibberish, typing errors and a language that the compared texts lack all show in this way.
    """
    count, rows = len(phrases.lengths), phrases.rows[~phrases.pair]
    words = np.bincount(rows, minlength=count)
    unseen = shares(totals(rows, ((others == 0) & phrases.content)[~phrases.pair], count), words)
    expected = usually_unseen(words_compared) + FREE_WORDS / np.maximum(words, 1)
    excess: Floats = np.maximum(unseen - np.minimum(expected, MOST_FREE_SHARE), 0)
    return np.exp(-DOUBT * excess)


def new_phrases(phrases: Phrases, weights: Floats, others: Ints, legible: Floats) -> list[list[str]]:
    """For each legible text, its weightiest terms that no compared text has. No two of them share a word."""
    top = np.zeros(len(legible))
    np.maximum.at(top, phrases.rows, weights)
    named = (others == 0) & (weights >= LIGHTEST_NAMED * top[phrases.rows]) & (legible[phrases.rows] > 0.5)
    entries = heaviest(phrases.rows, weights * named, 2 * NEW_PHRASES)
    spelled, parts = phrases.spell(entries), phrases.parts[:, entries].T.tolist()
    found = []
    for candidates in by_row(phrases.rows[entries], np.arange(len(entries)), len(phrases.lengths)):
        chosen: list[str] = []
        used: set[int] = set()
        for candidate in candidates:
            if used.isdisjoint(parts[candidate]):
                used.update(parts[candidate])
                chosen.append(spelled[candidate])
        found.append(chosen[:NEW_PHRASES])
    return found


def _is_stop(tokens: Tokens, lower: list[str], languages: Sequence[str]) -> Flags:
    names, numbers = np.unique(np.array(languages, np.str_), return_inverse=True)
    stop, spoken = np.zeros(len(tokens.kinds), np.bool_), numbers[tokens.rows]
    for number, language in enumerate(names.tolist()):
        listed, kinds = stop_words(language), tokens.kinds[spoken == number]
        flags = np.bincount(kinds, minlength=len(lower)) > 0
        flags[flags] = [lower[kind] in listed for kind in np.flatnonzero(flags).tolist()]
        stop[spoken == number] = flags[kinds]
    return stop


def _cases(tokens: Tokens, content: Flags, lengths: Ints) -> tuple[Flags, Flags]:
    """The tokens in lower case, and those such as "GPS" and "ResNet", which anyone can coin.

    A text that is mostly in capitals counts as being in lower case.
    """
    small = np.array([word == word.lower() for word in tokens.spellings], np.bool_)[tokens.kinds]
    coined = np.array([word[1:] != word[1:].lower() for word in tokens.spellings], np.bool_)[tokens.kinds] & content
    shouted = (totals(tokens.rows, coined, len(lengths)) > lengths / 2)[tokens.rows]
    return small | shouted, coined & ~shouted
