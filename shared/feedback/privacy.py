"""Masking a respondent's name and contact details in what they wrote."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from shared.text.salutations import CLOSINGS

EMAIL = re.compile(
    r"(?<![\w.+%-])[\w.+%-]{1,64} ?(?:@|\[at\]|\(at\)) ?[\w-]{1,63}(?:\.[\w-]{1,63}){0,6}\.[^\W\d_]{2,24}"
)
PHONE = re.compile(
    r"(?<![\w/.,=+-])(?:"
    r"(?:\+|00)[1-9](?:[ .()/-]{0,3}\d){7,13}"  # international
    r"|(?!\d\d?[./-]\d\d?[./-]\d{4})\(?0[1-9](?:[ .()/-]{0,3}\d){7,10}"  # national, and not a date
    r"|\(?[2-9]\d\d\)?[ .-]?[2-9]\d\d[.-]\d{4}"  # North American
    r")(?![\w/-]?\d)"
)
LABELLED_PHONE = re.compile(
    r"(\b(?:t[eé]l\w{0,7}|phone|mobile?|fax|gsm|cell|call(?: me| us)?)\b(?: number| on| at| is|[ .:]){1,6})"
    r"\(?\d(?:[ .()/-]{0,2}\d){6,13}",
    re.I,
)
IBAN = re.compile(r"\b[A-Z]{2}\d{2}(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?\b")
MANY_DIGITS = re.compile(r"\d(?:\D{0,3}\d){6}")

CAPITAL = "".join(letter for letter in map(chr, range(0x500)) if letter.isupper())
CAPITALISED = rf"[{CAPITAL}](?:\.|[\w'’-]{{0,30}})"
TITLE = r"(?:(?:Dr|Mr|Mrs|Ms|Prof)\. )?"
PERSON = rf"{TITLE}{CAPITALISED}(?: (?:(?:van|von|de|der|den|di|da|del|la|le|du) ){{0,2}}{CAPITALISED}){{0,3}}"
OPENINGS = r"my name is|mein name ist|je m['’]appelle|me llamo|mi nombre es|mi chiamo|mijn naam is|nazywam się"
SIGNATURE = re.compile(rf"(\b(?i:{CLOSINGS})[,.!]?\s{{1,8}}){PERSON}(?=[ .\t]*(?:[,(\n]|$))")
INTRODUCTION = re.compile(rf"(\b(?i:{OPENINGS}) ){PERSON}")
LAST_LINES = re.compile(
    rf"(?:[.!?,\"”)][ \t]*\n\s{{0,9}})(?P<name>\[name]|{PERSON})(?P<below>[ \t]*(?:\n[^\n]{{0,70}}){{0,4}})\Z"
)
# A line with a postcode, or with a house number at either end of a street's name.
ADDRESS_LINE = re.compile(
    rf"^(?:.*\b\d{{5}}\b.*|.*\b\d{{4}} [{CAPITAL}].*|\d{{1,5}}\w?,? {CAPITALISED} {CAPITALISED}.*)$", re.M
)
NOT_A_SIGNATURE = re.compile(r"\b(thanks?|you|regards|please|stop|save|no|not|our|the|now|act|dank|merci)\b", re.I)
SHORTEST_LETTER = 200
# Parts of a name that identify nobody, and what people type in place of a name.
# fmt: off
NOT_NAMES = frozenset({
    "van", "von", "de", "der", "den", "di", "da", "del", "la", "le", "du", "el", "al", "dr", "prof", "mr", "mrs", "ms",
    "the", "and", "of", "for", "on", "in", "na", "n/a", "no", "none", "not", "anon", "anonymous", "anonym", "anonyme",
    "unknown", "citizen", "private", "test", "eu",
})
# fmt: on


ORGANISATION_WORDS = re.compile(
    r"\b(europe\w*|national|international|associa\w+|federa\w+|union|forum|council|institut\w*|univers\w+|alliance"
    r"|network|foundation|society|agency|ministry|group|\w*verband|verein|ltd|gmbh|inc|plc|llc)\b",
    re.I,
)
# Letter for letter, so that a place in the plain text is the same place in the original.
UNACCENTED = {code: unicodedata.normalize("NFD", chr(code))[0] for code in range(0xC0, 0x500)} | str.maketrans(
    "łŁøØđĐ", "lLoOdD"
)


class Mask:
    """One respondent's. `details` are values to hide wherever they stand, each with the mark that replaces it."""

    def __init__(self, names: Iterable[str], details: Iterable[Sequence[str]] = ()) -> None:
        self.spec = list(names), [tuple(pair) for pair in details]
        parts = [part.strip() for name in self.spec[0] for part in re.split(r"[,;/()]| - ", name)]
        # An organisation's name is made of ordinary words, so it is hidden only as a whole.
        wholes = [(part, "[name]") for part in parts if ORGANISATION_WORDS.search(part) and " " in part]
        people = " ".join(part for part in parts if (part, "[name]") not in wholes).translate(UNACCENTED).lower()
        self.words = tuple(sorted({w for w in re.findall(r"[^\W_]{2,}", people) if w not in NOT_NAMES}))
        self.details = [
            (value, mark)
            for value, mark in [*self.spec[1], *wholes]
            if len(value) > 2 and value.lower() not in NOT_NAMES
        ]

    def __call__(self, text: str) -> str:
        text = mask_contacts(text)
        for value, mark in self.details:
            if value.lower() in text.lower():
                text = re.sub(rf"(?<![^\W_]){re.escape(value)}(?![^\W_])", mark, text, flags=re.I)
        if self.words:
            plain = text if text.isascii() else text.translate(UNACCENTED)
            lowered = plain.lower()
            if any(_stem(word) in lowered for word in self.words):
                spans = [found.span() for found in _name_pattern(self.words).finditer(plain) if _is_name(found)]
                bounds = [0, *(place for span in spans for place in span), len(text)]
                text = "[name]".join(text[start:end] for start, end in zip(bounds[::2], bounds[1::2], strict=True))
        return _mask_last_lines(INTRODUCTION.sub(r"\1[name]", SIGNATURE.sub(r"\1[name]", text)))


def mask_contacts(text: str) -> str:
    if "@" in text or "at]" in text or "at)" in text:
        text = EMAIL.sub("[e-mail]", text)
    if MANY_DIGITS.search(text):
        text = IBAN.sub(_hide_account, text)
        text = PHONE.sub("[phone]", LABELLED_PHONE.sub(r"\1[phone]", text))
    return text


def _mask_last_lines(text: str) -> str:
    """A letter may end in a name on a line of its own, with no closing above it and an address below."""
    found = LAST_LINES.search(text, max(0, len(text) - 500)) if "\n" in text else None
    if not found:
        return text
    below = ADDRESS_LINE.sub("[contact]", found["below"])
    if found["name"] != "[name]":
        after_a_letter = found.start() > SHORTEST_LETTER and not found["below"].strip()
        unlike_a_name = " " not in found["name"] or found["name"].isupper() or NOT_A_SIGNATURE.search(found["name"])
        if unlike_a_name or ORGANISATION_WORDS.search(found["name"]) or not (after_a_letter or below != found["below"]):
            return text
    return f"{text[: found.start('name')]}[name]{below}"


def _stem(word: str) -> str:
    return word[:-1] if len(word) > 3 and word[-1] in "aeiouy" else word


@lru_cache(maxsize=4)
def _name_pattern(words: tuple[str, ...]) -> re.Pattern[str]:
    """Two capitalised words of the name may also be declined, as they are in Polish or Finnish."""
    longest_first = sorted(words, key=len, reverse=True)
    word = "|".join(map(re.escape, longest_first))
    declined = rf"(?-i:(?=[{CAPITAL}]))(?:{'|'.join(re.escape(_stem(each)) for each in longest_first)})[^\W\d_]{{0,4}}"
    plain = rf"(?P<first>{word})(?:[ ._-]?(?:{word})){{0,5}}"
    return re.compile(rf"(?<![^\W_])(?:{declined}(?: {declined}){{1,3}}|{plain})(?![^\W\d_])", re.I)


def _is_name(found: re.Match[str]) -> bool:
    """A lone word in lower case within a sentence is left, so that Ms Green can still write of green energy."""
    around = found.string[max(0, found.start() - 1) : found.start()] + found.string[found.end() : found.end() + 1]
    ordinary = found[0] == found["first"] and found[0].islower() and found[0].isalpha()
    return not (ordinary and len(around) == 2 and not set(around) & set("/_=@\n"))


def _hide_account(found: re.Match[str]) -> str:
    """The pattern may have run on into a following word, so shorter readings are tried too."""
    groups = found[0].split(" ")
    for length in range(len(groups), 0, -1):
        number = "".join(groups[:length])
        if len(number) >= 15 and int("".join(str(int(sign, 36)) for sign in number[4:] + number[:4])) % 97 == 1:
            return " ".join(["[account]", *groups[length:]])
    return found[0]
