"""The content words of a text, and those that set a document apart from the others."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import cache
from math import log
from typing import NamedTuple

from stopwordsiso import stopwords

from shared.text.catalogue import DOCUMENT_TERMS
from shared.text.language_rules import words_of

# The library's English list also holds "research", "information" and "system", which name themes here.
ENGLISH = """a about above according across actually additionally after again against all allow allowed already also
although always am among an and another any anyone anything are aren around as at based be because become been before
being believe below besides best better between both but by can cannot case cases certain clear clearly consider
considered could currently did didn different do does doesn doing don done due during each eg either else enough ensure
especially etc even ever every example far few finally first firstly for from further furthermore general get give given
go good great had has have having he help hence her here him his how however ie if important in include included
includes including indeed instead into is isn it its itself just key least less let like likely ll lot made main make
makes making many may me means meanwhile might more moreover most much must my necessary need needed needs neither never
nevertheless new no non nonetheless nor not now of off often on once one ones only onto or order other others otherwise
our out over own particular particularly per perhaps please possible provide put quite rather re really regard regarding
related relevant same secondly see seems several shall she should shouldn simply since so some something specific still
such take taken terms than that the their them themselves then there therefore these they thing things think this those
though through thus to too towards two under unless until up upon us use used uses using various ve very via want was
way ways we well were what when where whereas whether which while who whom whose why will with within without won would
wouldn yes yet you your"""
# The start of a word stands for its stem, in any language.
STEM = 5
TOKEN = re.compile(r"[^\W\d_]\w*(?:-\w+)*|[^\w\s]|\n|\d+")


class Wording(NamedTuple):
    text: str
    language: str


def words_in(wording: Wording) -> Counter[str]:
    stop = stop_words(wording.language)
    tokens = TOKEN.findall(words_of(wording.text).lower())
    return Counter(token for token in tokens if len(token) > 1 and token[0].isalpha() and token not in stop)


def document_terms(words: Mapping[str, int], spread: Mapping[str, int], documents: int) -> list[str]:
    """The words that one document uses often and few others use. `spread` counts the documents that use each."""
    scores = {word: count**0.7 * log(1 + documents / spread[word]) for word, count in words.items()}
    return sorted(scores, key=lambda word: (words[word] == 1, -scores[word], word))[:DOCUMENT_TERMS]


@cache
def stop_words(language: str) -> frozenset[str]:
    return frozenset(ENGLISH.split()) | (frozenset() if language == "en" else stopwords(language))
