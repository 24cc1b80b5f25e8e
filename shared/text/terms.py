"""Key terms and labels: the words that set a theme's answers apart from the other answers to the question."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from math import log
from typing import NamedTuple

from stopwordsiso import stopwords

from shared.text.catalogue import DOCUMENT_TERMS
from shared.text.language_rules import words_of

# The library's English list also holds "research", "information" and "system", which name themes here.
ENGLISH = """a about above according across after again against all allow allowed already also although always am among
an and another any anyone anything are aren around as at based be because become been before being believe below best
better between both but by can cannot case cases certain clear clearly consider considered could currently did didn
different do does doesn doing don done due during each eg either else enough ensure especially etc even ever every
example far few first for from further general get give given go good great had has have having he help her here him
his how however ie if important in include included includes including instead into is isn it its itself just key least
less let like likely ll lot made main make makes making many may me means might more most much must my necessary need
needed needs neither never new no non nor not now of off often on once one ones only onto or order other others our out
over own particular particularly per please possible provide put quite rather re really regard regarding related
relevant same see seems several shall she should since so some something specific still such take taken terms than that
the their them themselves then there therefore these they thing things think this those though through thus to too
towards two under unless until up upon us use used uses using various ve very via want was way ways we well were what
when where whether which while who whom whose why will with within without won would yes yet you your"""
TOKEN = re.compile(r"[^\W\d_]\w*(?:-\w+)*|[^\w\s]|\n|\d+")
KEY_TERMS = 8
LABEL_TERMS = 3


class Wording(NamedTuple):
    text: str
    language: str


class Name(NamedTuple):
    label: str
    terms: list[str]


def name_themes(themes: Sequence[Sequence[Wording]]) -> list[Name]:
    """A distinct label for each theme, in English where any of its answers is."""
    spellings: dict[str, Counter[str]] = {}
    counted = []
    for members in themes:
        sample = [member for member in members if member.language == "en"] or list(members)
        counted.append((Counter(term for member in sample for term in _terms(member, spellings)), len(sample)))
    everywhere = sum((counts for counts, _ in counted), Counter[str]())
    total = sum(size for _, size in counted)

    names: list[Name] = []
    for number, (counts, size) in enumerate(counted, 1):
        scores = {term: _score(term, count, size, everywhere[term], total) for term, count in counts.items()}
        ranked = sorted(scores, key=lambda term: (counts[term] == 1, -scores[term], term))
        terms = [_usual(spellings[term]) for term in _distinct(ranked)]
        shared = [term for term in terms if counts[term.casefold()] > 1]
        label = ", ".join((shared or terms)[:LABEL_TERMS]) or "Theme"
        label = label[0].upper() + label[1:]
        names.append(Name(f"{label} ({number})" if any(label == name.label for name in names) else label, terms))
    return names


def words_in(wording: Wording) -> Counter[str]:
    stop = _stop_words(wording.language)
    tokens = TOKEN.findall(words_of(wording.text).lower())
    return Counter(token for token in tokens if len(token) > 1 and token[0].isalpha() and token not in stop)


def document_terms(words: Mapping[str, int], spread: Mapping[str, int], documents: int) -> list[str]:
    """The words that one document uses often and few others use. `spread` counts the documents that use each."""
    scores = {word: count**0.7 * log(1 + documents / spread[word]) for word, count in words.items()}
    return sorted(scores, key=lambda word: (words[word] == 1, -scores[word], word))[:DOCUMENT_TERMS]


def _score(term: str, inside: int, size: int, everywhere: int, total: int) -> float:
    """High for a term that many of the theme's answers use and few others do. A phrase says more than a word."""
    lift = inside / size * total / everywhere
    elsewhere = (everywhere - inside) / (total - size + 1)
    return (inside - 0.8) * log(1 + lift) * (1 - elsewhere) ** 8 * (1 + term.count(" "))


@cache
def _stop_words(language: str) -> frozenset[str]:
    return frozenset(ENGLISH.split()) | (frozenset() if language == "en" else stopwords(language))


def _terms(wording: Wording, spellings: dict[str, Counter[str]]) -> set[str]:
    """Runs of one to three content words, folded to one case. Their spellings are noted."""
    stop, terms = _stop_words(wording.language), set()
    run: list[str] = []
    for token in TOKEN.findall(words_of(wording.text)):
        if len(token) < 2 or not token[0].isalpha() or token.casefold() in stop:
            run = []
            continue
        run = [*run[-2:], token]
        for start in range(len(run)):
            spelling = " ".join(run[start:])
            terms.add(term := spelling.casefold())
            spellings.setdefault(term, Counter())[spelling] += 1
    return terms


def _usual(spellings: Counter[str]) -> str:
    """Lower case unless few wrote it so, which leaves acronyms, names and German nouns their capitals."""
    return max(spellings, key=lambda spelling: (spellings[spelling] * (4 if spelling.islower() else 1), spelling))


def _distinct(ranked: list[str]) -> list[str]:
    """The best terms that share no word stem."""
    chosen: list[str] = []
    used: set[str] = set()
    for term in ranked:
        stems = {word.removesuffix("s")[:6] for word in term.split()}
        if not stems & used:
            chosen.append(term)
            used |= stems
            if len(chosen) == KEY_TERMS:
                break
    return chosen
