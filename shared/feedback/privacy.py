"""Masking a respondent's name and contact details in what they wrote."""

import re
from collections.abc import Iterable
from functools import lru_cache

EMAIL = re.compile(
    r"(?<![\w.+%-])[\w.+%-]{1,64} ?(?:@|\[at\]|\(at\)) ?[\w-]{1,63}(?:\.[\w-]{1,63}){0,6}\.[^\W\d_]{2,24}"
)
PHONE = re.compile(
    r"(?<![\w/.,=+-])(?:"
    r"(?:\+|00)[1-9](?:[ .()/-]{0,3}\d){7,13}"  # international
    r"|(?!\d\d?[./-]\d\d?[./-]\d{4})\(?0[1-9](?:[ .()/-]{0,3}\d){7,10}"  # national, and not a date
    r"|\(?[2-9]\d\d\)?[ .-]?\d{3}[.-]\d{4}"  # North American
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
PERSON = rf"{CAPITALISED}(?: (?:(?:van|von|de|der|den|di|da|del|la|le|du) ){{0,2}}{CAPITALISED}){{0,3}}"
CLOSINGS = (
    r"(?:kind|best|warm) regards|(?:regards|sincerely(?: yours)?|respectfully(?: submitted)?)(?=[,\n])|best wishes"
    r"|yours (?:sincerely|faithfully|truly)|(?:freundlichen?|besten?|viele) gr(?:ü|ue)(?:ß|ss)en?|cordialement"
    r"|salutations distinguées|atentamente|saludos cordiales|un saludo|(?:cordiali|distinti|migliori) saluti"
    r"|vriendelijke groet(?:en)?|cumprimentos|z poważaniem|med vänliga hälsningar|med venlig hilsen|s pozdravem"
)
OPENINGS = r"my name is|mein name ist|je m['’]appelle|me llamo|mi nombre es|mi chiamo|mijn naam is|nazywam się"
SIGNATURE = re.compile(rf"(\b(?i:{CLOSINGS})[,.!]?\s{{1,8}}){PERSON}(?=[ .\t]*(?:[,(\n]|$))")
INTRODUCTION = re.compile(rf"(\b(?i:{OPENINGS}) ){PERSON}")
# Parts of a name that identify nobody, and what people type in place of a name.
# fmt: off
NOT_NAMES = frozenset({
    "van", "von", "de", "der", "den", "di", "da", "del", "la", "le", "du", "el", "al", "dr", "prof", "mr", "mrs", "ms",
    "the", "and", "of", "for", "on", "in", "na", "n/a", "no", "none", "not", "anon", "anonymous", "anonym", "anonyme",
    "unknown", "citizen", "private", "test", "eu",
})
# fmt: on


class Mask:
    """One respondent's. `details` are values to hide wherever they stand, each with the mark that replaces it."""

    def __init__(self, names: Iterable[str], details: Iterable[tuple[str, str]] = ()) -> None:
        words = [word for name in names for word in re.findall(r"[^\W_]+", name)]
        self.words = tuple(sorted({w for w in map(str.lower, words) if len(w) > 1 and w not in NOT_NAMES}))
        self.details = [(value, mark) for value, mark in details if len(value) > 2 and value.lower() not in NOT_NAMES]

    def __call__(self, text: str) -> str:
        text = mask_contacts(text)
        lowered = text.lower()
        for value, mark in self.details:
            if value.lower() in lowered:
                text = re.sub(rf"(?<![^\W_]){re.escape(value)}(?![^\W_])", mark, text, flags=re.I)
        if any(word in lowered for word in self.words):
            text = _name_pattern(self.words).sub(_hide_name, text)
        return INTRODUCTION.sub(r"\1[name]", SIGNATURE.sub(r"\1[name]", text))


def mask_contacts(text: str) -> str:
    if "@" in text or "at]" in text or "at)" in text:
        text = EMAIL.sub("[e-mail]", text)
    if MANY_DIGITS.search(text):
        text = IBAN.sub(_hide_account, text)
        text = PHONE.sub("[phone]", LABELLED_PHONE.sub(r"\1[phone]", text))
    return text


@lru_cache(maxsize=4)
def _name_pattern(words: tuple[str, ...]) -> re.Pattern[str]:
    word = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    return re.compile(rf"(?<![^\W_])(?P<first>{word})(?:[ ._-]?(?:{word})){{0,5}}(?![^\W\d_])", re.I)


def _hide_name(found: re.Match[str]) -> str:
    """A lone word in lower case within a sentence is left, so that Ms Green can still write of green energy."""
    around = found.string[max(0, found.start() - 1) : found.start()] + found.string[found.end() : found.end() + 1]
    ordinary = found[0] == found["first"] and found[0].islower() and found[0].isalpha()
    return found[0] if ordinary and len(around) == 2 and not set(around) & set("/_=@\n") else "[name]"


def _hide_account(found: re.Match[str]) -> str:
    """The pattern may have run on into a following word, so shorter readings are tried too."""
    groups = found[0].split(" ")
    for length in range(len(groups), 0, -1):
        number = "".join(groups[:length])
        if len(number) >= 15 and int("".join(str(int(sign, 36)) for sign in number[4:] + number[:4])) % 97 == 1:
            return " ".join(["[account]", *groups[length:]])
    return found[0]
