"""Key terms and labels: the phrases that set a theme's passages apart from those of the other themes."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from math import log
from typing import NamedTuple

from shared.text.language_rules import words_of
from shared.text.terms import TOKEN, stop_words

KEY_TERMS = 8
LABEL_TERMS = 2
# A second term joins the label when it scores this share of the first.
RUNNER_UP = 0.45
LONGEST_TERM = 3
# These may stand inside a term, as in "freedom of expression".
LINKS = frozenset({"of", "to", "for", "by", "in"})
LINKED = re.compile(rf" (?:{'|'.join(sorted(LINKS))}) ")
# Nouns that name no subject by themselves.
EMPTY = """addition amount approach area aspect attention basis comment context effect element end everyone fact form
idea instance issue kind lack level matter number part people person place point question reason regard relation respect
result section sense situation sort subject time today topic type view world year"""


class Excerpt(NamedTuple):
    """`noun_phrases` are those that a parser found in the answer, in one letter case, or None where none read it."""

    text: str
    language: str
    noun_phrases: frozenset[str] | None = None


class Name(NamedTuple):
    label: str
    terms: list[str]


class _Usage:
    """How each term was spelt, and how often it stood as a whole noun phrase, which is what a label reads best in."""

    def __init__(self, question: str) -> None:
        self.spellings: dict[str, Counter[str]] = defaultdict(Counter)
        self.as_noun: dict[str, float] = defaultdict(float)
        self.dull = stems_of(EMPTY) | stems_of(" ".join(TOKEN.findall(question.casefold())))

    def read(self, excerpt: Excerpt) -> set[str]:
        """Returns the text's terms in one letter case."""
        stop, terms = stop_words(excerpt.language), set()
        tokens = [".", *TOKEN.findall(words_of(excerpt.text)), "."]
        folded = [token.casefold() for token in tokens]
        content = [len(token) > 1 and token[0].isalpha() and token not in stop for token in folded]
        heads = {phrase.split(" ", cut)[-1] for phrase in excerpt.noun_phrases or () for cut in range(5)}
        for start in filter(content.__getitem__, range(len(tokens))):
            for end in range(start, start + LONGEST_TERM):
                if content[end]:
                    terms.add(term := " ".join(folded[start : end + 1]))
                    self.spellings[term][" ".join(tokens[start : end + 1])] += 1
                    if excerpt.noun_phrases is None:
                        self.as_noun[term] += 0.5 * (not content[end + 1])
                    elif term in heads or (end > start + 1 and heads.issuperset(LINKED.split(term))):
                        self.as_noun[term] += 1 if term in excerpt.noun_phrases or end > start else 0.6
                elif folded[end] not in LINKS:
                    break
        return terms

    def aptness(self, term: str) -> float:
        """Low for what is no noun phrase, and for what only says the question again."""
        as_noun = (self.as_noun[term] + 0.05) / self.spellings[term].total()
        return as_noun * (0.2 if stems_of(term) <= self.dull else 1)

    def spelling(self, term: str) -> str:
        """Lower case unless few wrote it so, which leaves acronyms, names and German nouns their capitals."""
        spellings = self.spellings[term]
        return max(spellings, key=lambda spelling: (spellings[spelling] * (4 if spelling.islower() else 1), spelling))


def name_themes(themes: Sequence[Sequence[Excerpt]], question: str) -> list[Name]:
    """A label for each theme, in English where any of its passages is, and otherwise in its commonest language."""
    usage, counted = _Usage(question), []
    for members in themes:
        spoken = Counter(member.language for member in members)
        language = max(spoken, key=lambda code: (code == "en", spoken[code], code), default="en")
        sample = [member for member in members if member.language == language]
        counted.append((Counter(term for member in sample for term in usage.read(member)), len(sample), language))
    everywhere = sum((counts for counts, *_ in counted), Counter[str]())
    total = sum(size for _, size, _ in counted)

    names: list[Name] = []
    for counts, size, language in counted:
        repeated = {term: count for term, count in counts.items() if count > 1}
        scores = {
            term: _score(term, count, size, everywhere[term], total) * usage.aptness(term)
            for term, count in (repeated if len(repeated) > 10 * KEY_TERMS else counts).items()
        }
        terms = _distinct(sorted(scores, key=lambda term: (term not in repeated, -scores[term], term)))
        shown = list(map(usage.spelling, terms))
        best = [term for term in terms if term in repeated] or terms
        leading = [term for term in best[:LABEL_TERMS] if scores[term] >= RUNNER_UP * scores[best[0]]] or best[:1]
        label = _label(shown[: len(leading)], language)
        taken = any(label == name.label for name in names)
        names.append(Name(_label(shown[: len(leading) + 1], language) if taken else label, shown))
    return names


def numbered_where_equal(labels: Sequence[str]) -> list[str]:
    distinct: dict[str, str] = {}
    for label in labels:
        numbered = (f"{label} ({number})" for number in range(2, len(labels) + 2))
        chosen = next(name for name in (label, *numbered) if name.casefold() not in distinct)
        distinct[chosen.casefold()] = chosen
    return list(distinct.values())


def label_terms(label: str) -> list[str]:
    return re.split(", | and ", label.partition(" (")[0])


def _label(terms: Sequence[str], language: str) -> str:
    label = (" and " if language == "en" and len(terms) == 2 else ", ").join(terms) or "Theme"
    return label[0].upper() + label[1:]


def _score(term: str, inside: int, size: int, everywhere: int, total: int) -> float:
    """High for a term that many of the theme's passages use and few others do. A phrase says more than a word."""
    lift = inside / size * total / everywhere
    elsewhere = (everywhere - inside) / (total - size + 1)
    return (inside - 0.8) * log(1 + max(lift - 1, 0.05)) * (1 - elsewhere) ** 8 * (1.7 if " " in term else 1)


def stems_of(words: str) -> set[str]:
    return {word.removesuffix("s")[:6] for word in words.casefold().replace("-", " ").split() if word not in LINKS}


def _distinct(ranked: list[str]) -> list[str]:
    """The best terms that share no word stem."""
    chosen: list[str] = []
    used: set[str] = set()
    for term in ranked:
        stems = stems_of(term)
        if not stems & used:
            chosen.append(term)
            used |= stems
            if len(chosen) == KEY_TERMS:
                break
    return chosen
