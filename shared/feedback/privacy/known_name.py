"""Finding a name that is known, however it is spelt, declined or broken."""

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from shared.feedback.privacy.spans import Span, after, before
from shared.feedback.privacy.words import (
    CAPITAL,
    CAPITALISED,
    OFFICE,
    ORGANISATION,
    PARTICLES,
    TITLES,
    WORD,
    is_given_name,
    is_ordinary,
    plain,
    skeleton,
)
from shared.text.terms import stop_words

# Parts of a name that identify nobody, what people type in place of a name, and the words of the marks.
NOT_NAMES = re.compile(
    rf"{PARTICLES}|{TITLES}|the|and|of|for|on|in|n/?a|no|none|not|anon(ym(e|ous)?)?|unknown|citizen"
    "|private|test|eu|name|mail|phone|account|contact|organisation",
    re.I,
)
# The case endings of the Slavic, Baltic, Finnic, Hungarian and Greek languages, as skeletons.
ENDING = re.compile(
    r"[aeiou]{0,3}(?:[msnt]|v[aiue]|[gh]o|mu|mi|l[aet]?|lt[ae]|st[a]?|sa|ga|ksi|n[ae]k?|[vrsn]?[ae]l|[tbr]ol|ho?e?z|ban)?"
)
BETWEEN = re.compile(rf"[\s,._-]{{0,3}}(?:(?:{PARTICLES}|(?P<middle>{CAPITALISED}))[\s_-]{{1,2}}){{0,3}}")
BREAK = re.compile(r"[-\u2010]\s{1,3}|\r?\n")
FILE_NAME = re.compile(r"[^\n]{1,250}\.(?:pdf|docx?|od[tsp]|txt|rtf|xlsx?|pptx?|zip|jpe?g|png|md|csv|pages)", re.I)
ADDRESS = re.compile(r"://|[@_]|\w\w\.[a-z]{2,4}\b")
INITIALS = re.compile(rf"(?<![\w.])(?:[{CAPITAL}]\.[ -]?){{1,3}}\Z")
ADDRESSED = re.compile(rf"\b(?:{TITLES}|miss|herrn?|frau|madame|monsieur|pan[ia]?|famil(?:y|ie|le))\.? $", re.I)
PREVIOUS = re.compile(rf"(?<![\w-])({CAPITALISED})\s(?:(?i:{PARTICLES}) ){{0,2}}\Z")
NEXT = re.compile(rf"[ \xa0](?:(?:{PARTICLES}) ){{0,2}}([{CAPITAL}][\w'’]{{1,30}})")
RELATIVE = re.compile(r"\b(?:my|our|meine?[mnr]?|mon|ma|mi[oa]?|mijn|m[oóů]ja?|min|meu|minha) \w+,? \S+ $", re.I)
BEYOND_A_TO_Z = re.compile(r"[^\W\x00-\x7f]")
NEAR_MISS = 0.75
# A longer cell is no name, and each word costs time in every text.
MOST_WORDS = 50
SENTENCE_START = re.compile(r"(?:^|[.!?:\n•*–—-])[\s\"“„«(]*$")


class Fit(IntEnum):
    """How close a word is to one of the name's."""

    DECLINED = 1
    RESPELT = 2
    SAME = 3


class Hit(NamedTuple):
    start: int
    end: int
    word: str
    part: str
    fit: Fit


class KnownName:
    def __init__(self, names: Iterable[str]) -> None:
        words = [word for name in names for word in WORD.findall(name) if len(word) > 1]
        kept = [word for word in words if not NOT_NAMES.fullmatch(word)][:MOST_WORDS]
        self.spellings = dict.fromkeys(map(plain, kept))
        self.stems = {part: _stems(part) for part in map(skeleton, kept) if part}
        self.rare = [name for name in self.spellings if len(skeleton(name)) > 3 and not is_ordinary(name)]
        # A first letter can merge with the one before it where words are run together.
        self.clues = {stem[len(stem) > 4 :] for stems in self.stems.values() for stem in stems}

    def find(self, text: str) -> Iterator[Span]:
        if not self.clues:
            return
        letters = "".join(map(skeleton, text.replace("-\n", "").replace("- ", "").split()))
        if not any(clue in letters for clue in self.clues):
            return
        words = list(WORD.finditer(text))
        in_file_name = bool(FILE_NAME.fullmatch(text))
        fits = {word: fit for word in {found[0] for found in words} if (fit := self._fit(word))}
        hits = [Hit(*found.span(), found[0], *fits[found[0]]) for found in words if found[0] in fits]
        for head, tail in pairwise(words):
            joined = head[0] + tail[0]
            if BREAK.fullmatch(text, head.end(), tail.start()) and (part := skeleton(joined)) in self.stems:
                hits.append(Hit(head.start(), tail.end(), joined, part, Fit.SAME))
        hits.sort()
        for first, second in pairwise(hits):
            if _are_one_name(text, first, second):
                yield Span(first.start, second.end)
        declines = bool(BEYOND_A_TO_Z.search(text))
        for hit in hits:
            yield from self._with_a_near_miss(text, hit)
            in_address = hit.fit >= Fit.RESPELT and (in_file_name or _in_address(text, hit.start, hit.end))
            if (in_address and (hit.fit == Fit.SAME or len(hit.part) > 3)) or (
                _is_a_form(hit, declines) and self._stands_alone(text, hit)
            ):
                initials = INITIALS.search(before(text, hit.start))
                yield Span(hit.start - len(initials[0]) if initials else hit.start, hit.end)
        holders = {word for word in {found[0] for found in words} if self._is_inside(word)}
        for found in words:
            if found[0] in holders and (in_file_name or _in_address(text, *found.span()) or self._is_whole(found[0])):
                yield Span(*found.span())

    def _fit(self, word: str) -> tuple[str, Fit] | None:
        bare = skeleton(word)
        if bare in self.stems:
            return bare, Fit.SAME if plain(word) in self.spellings else Fit.RESPELT
        for part, stems in self.stems.items():
            if any(bare.startswith(stem) and ENDING.fullmatch(bare, len(stem)) for stem in stems):
                return part, Fit.DECLINED
        return None

    def _with_a_near_miss(self, text: str, hit: Hit) -> Iterator[Span]:
        """Beside one word of the name, another may be mistyped, or declined or transliterated past recognition."""
        others = [part for part in self.stems if part != hit.part]
        if hit.word[0].isupper():
            previous, following = PREVIOUS.search(before(text, hit.start)), NEXT.match(after(text, hit.end))
            if previous and get_close_matches(skeleton(previous[1]), others, 1, NEAR_MISS):
                yield Span(hit.start - len(previous[0]), hit.end)
            if following and get_close_matches(skeleton(following[1]), others, 1, NEAR_MISS):
                yield Span(hit.start, hit.end + following.end())

    def _is_whole(self, word: str) -> bool:
        """Two words of the name, run together."""
        bare = skeleton(word)
        inside = {skeleton(name) for name in self.spellings if name in plain(word) or skeleton(name) in bare}
        return len(inside) > 1 and 5 < len(bare) <= sum(map(len, inside)) + 2 and bare not in inside

    def _is_inside(self, word: str) -> bool:
        """As in "jsmith" or "SmithPaper". A short or ordinary name is inside many words by chance."""
        if not any(part[1:-1] in skeleton(word) for part in self.stems):
            return False
        spelt, pieces = plain(word), map(plain, re.findall(rf"[{CAPITAL}][^{CAPITAL}]+", word))
        initials = {name[0] for name in self.spellings}
        return (
            self._is_whole(word)
            or any(piece in self.spellings for piece in pieces)
            or any(len(name) > 2 and spelt[1:] == name and spelt[0] in initials for name in self.spellings)
            or any(name in spelt or skeleton(name) in skeleton(word) for name in self.rare)
        )

    def _stands_alone(self, text: str, hit: Hit) -> bool:
        """Whether one word is enough. Ms Green may write of green energy, the Green Deal and Hank Green."""
        left, right, word = before(text, hit.start), after(text, hit.end), hit.word
        if word[0].isupper() and (
            ADDRESSED.search(left) or INITIALS.search(left) or re.match(rf",? [{CAPITAL}]\.", right)
        ):
            return True
        if word[0].isupper() and self._is_someone_else(hit, left, right):
            return False
        opens = bool(SENTENCE_START.search(left))
        if (opens or left.endswith(", ")) and re.match(r"[ .]*(?:[\r\n)]|$)", right):
            return True
        if word.islower():
            return not is_ordinary(word) and (len(word) > 5 or opens or is_given_name(word) or left[-1:] != " ")
        if not is_ordinary(word):
            return True
        in_a_title = (
            PREVIOUS.search(left) or NEXT.match(right) or re.search(r"\d\.? $", left) or re.match(r" \d", right)
        )
        return not (in_a_title or (opens and re.match(r"[ -]\w", right)) or word.lower() in stop_words("en"))

    def _is_someone_else(self, hit: Hit, left: str, right: str) -> bool:
        """With only one word of the name known, the word beside it may well be the other."""
        if len(self.stems) < 2:
            return False
        if (previous := PREVIOUS.search(left)) and not RELATIVE.search(left):
            # Rob stands for Robert, and Georgi for Giorge.
            word = skeleton(previous[1])
            own = any(word[:3] == part[:3] for part in self.stems) or get_close_matches(word, list(self.stems), 1, 0.65)
            named = is_given_name(previous[1]) and not NOT_NAMES.fullmatch(previous[1])
            if not own and (named or OFFICE.search(" ".join(left.split()[-4:]))):
                return True
        following = NEXT.match(right)
        if not following or ORGANISATION.match(following[1]):
            return False
        comes_first = hit.part == next(iter(self.stems))
        return (comes_first and is_given_name(hit.word)) or (
            (comes_first or is_given_name(hit.word)) and not is_ordinary(following[1])
        )


def _stems(part: str) -> set[str]:
    """What stays of a word when it is declined: Nieminen gives Niemisen, Marek Marka, and Jonas Jono."""
    stems = {
        part,
        re.sub(r"[aeiou]{1,2}s?$|s$", "", part),
        re.sub(r"nen$", "s", part),
        skeleton(re.sub(r"[ea]([klr])$", r"\1", part)),
    }
    return {stem for stem in stems if len(stem) > 2 or stem == part}


def _is_a_form(hit: Hit, declines: bool) -> bool:
    """The languages that decline names all use letters beyond a to z. The others only add an s."""
    if (
        hit.fit == Fit.SAME
        or len(hit.part) < 3
        or len(hit.word) < 5
        or not hit.word[0].isupper()
        or is_ordinary(hit.word)
    ):
        return hit.fit == Fit.SAME
    return declines or len(hit.part) > 6 or skeleton(hit.word) in (hit.part, f"{hit.part}s")


def _are_one_name(text: str, first: Hit, second: Hit) -> bool:
    between = BETWEEN.fullmatch(text, first.end, second.start) if first.end <= second.start else None
    if not between or first.part == second.part:
        return False
    capitalised = first.word[0].isupper() and second.word[0].isupper()
    return min(first.fit, second.fit) >= Fit.RESPELT or (capitalised and not between["middle"])


def _in_address(text: str, start: int, end: int) -> bool:
    """In a URL, a handle or the name of a file."""
    left, right = re.split(r"\s", before(text, start))[-1], re.split(r"\s", after(text, end))[0]
    return bool(ADDRESS.search(left + text[start:end] + right))
