"""What a name looks like, and how to tell one from an ordinary word."""

import re
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files

from shared.text.terms import stop_words

LANGUAGES = "bg cs da de el en es et fi fr ga hr hu it lt lv nl pl pt ro sk sl sv"
CAPITAL = "".join(letter for letter in map(chr, range(0x500)) if letter.isupper())
CAPITALISED = rf"(?:d['’])?[{CAPITAL}](?:\.(?:-?[{CAPITAL}]\.){{0,2}}|[\w'’-]{{0,30}})"
PARTICLES = "van|von|vom|zu|de|der|den|ter|ten|te|het|'t|di|da|do|dos|das|del|della|la|le|du|el|al|af|bin"
TITLES = "Dr|Mr|Mrs|Ms|Prof|Ing|Mag|Mgr|Dipl|Dott|Sr|Sra|Mme|Rev"
PERSON = (
    rf"(?:(?:{TITLES})\.[ -]){{0,3}}{CAPITALISED}"
    rf"(?:(?:[ \xa0]|(?<=\.))(?:(?:{PARTICLES}|[b-df-hj-np-t]\.?) ){{0,2}}{CAPITALISED}){{0,3}}"
)
WORD = re.compile(r"[^\W\d_]+(?:[\u0300-\u036f\xad]+[^\W\d_]*)*")
ORGANISATION = re.compile(
    r"\b(europ\w*|national|international|associa\w+|federa\w+|union|forum|council|institut\w*|univers\w+|alliance"
    r"|network|foundation|society|agency|ministry|group|\w{0,30}verband|verein|ltd|gmbh|inc|plc|llc|commission|team"
    r"|stiftung|\w{0,30}organi[sz]ation\w*|company|committee|cent(er|re))\b",
    re.I,
)
# Whoever is named with one of these is spoken of or written to.
OFFICE = re.compile(
    r"\b(pr[eéäæ][sz][iy]dent|[ck]omm?iss?(ioner|aire|ar)|minist(er|r[eoa])\b|senat[oe]u?r|chancell?(or|ier)"
    r"|(bundes)?kanzler|secretary|administrator|governor|premier|congress(wo)?man|honou?rable|mep\b)",
    re.I,
)
TELLS_OF_A_PERSON = re.compile(rf"(?:{TITLES}|[{CAPITAL}])\.|\S+ (?:Ó|Ní|Uí|Mac|Nic) ")
SURNAME = re.compile(
    r".{2}([oe]v[aá]?|[sc]k[iayýá]|escu|eanu|[ie]vi[cć]z?|i[ćč]|aitis|[ae]vičius|[au]skas|ienė|[ayū]i?tė|iņ[ša]|sson|[lnrd]sen"
    r"|[aio]nen|[oe]ва?|ск[иа]|ο[υύ]|[οόηήαά]ς|[άί][κδ]η)$"
)

# Letter for letter, so that a place in the plain text is the same place in the original.
UNACCENTED = {code: unicodedata.normalize("NFD", chr(code))[0] for code in range(0xC0, 0x500)} | str.maketrans(
    "łøđħı’", "lodhi'"
)
LATIN = str.maketrans(
    dict(zip("αβγδεζηθικλμνοπρσςτυφχω", "avgdezitiklmnoprsstifho", strict=True))
    | dict(zip("абвгдежзиіклмнопрстуфхчшъыэ", "abvgdezziiklmnoprstufhhsaie", strict=True))
    | {"ξ": "ks", "ψ": "ps", "ц": "ts", "щ": "st", "ю": "iu", "я": "ia", "ь": "i", "ß": "s", "æ": "a", "œ": "o"}
    | dict.fromkeys(map(chr, [0xAD, *range(0x300, 0x370)]), "")
)
# Spellings that stand for one another when a name is typed on another keyboard or in another alphabet.
ALIKE = {
    **{"shch": "st", "ch": "h", "kh": "h", "ph": "f", "th": "t", "sh": "s", "zh": "z", "c": "k", "x": "ks", "w": "v"},
    **{"oy": "u", "y": "i", "j": "i", "ae": "a", "oe": "o", "ue": "u", "ou": "u"},
}
GREEK_PAIRS = {"ου": "u", "αυ": "av", "ευ": "ev", "γγ": "ng", " μπ": "b", " ντ": "d", " γκ": "g"}
SILENT = re.compile(r"[\W\d_]|(.)(?=\1)")


def plain(text: str) -> str:
    """In lower case and without accents, and as long as it was."""
    return text.lower() if text.isascii() else text.replace("İ", "I").lower().translate(UNACCENTED)


@lru_cache(maxsize=2**16)
def skeleton(word: str) -> str:
    """The same for Müller and Mueller, and for Γιώργος and Giorgos."""
    word = plain(word)
    if not word.isascii():
        word = f" {word}"
        for pair, sound in GREEK_PAIRS.items():
            word = word.replace(pair, sound)
        word = word.translate(LATIN)
    for spelling, sound in ALIKE.items():
        word = word.replace(spelling, sound)
    return SILENT.sub("", word)


def is_given_name(word: str) -> bool:
    spelt = plain(word).partition("-")[0]
    return spelt in _listed("given-names") or spelt.translate(LATIN) in _listed("given-names")


def is_function_word(word: str) -> bool:
    return word.lower() in _function_words()


def is_ordinary(word: str) -> bool:
    return is_function_word(word) or word.lower() in _listed("ordinary-words")


def is_like_a_person(name: str) -> bool:
    """Two words or more, with a title, a given name or a surname's ending among them."""
    words = name.replace(".", ". ").split()
    if len(words) < 2 or ORGANISATION.search(" ".join(words[:3])) or (words[0].isupper() and is_ordinary(words[0])):
        return False
    if is_given_name(words[0]) or TELLS_OF_A_PERSON.match(name):
        return True
    return not any(map(is_ordinary, words[:2])) and (is_given_name(words[1]) or bool(SURNAME.search(words[1].lower())))


@cache
def _function_words() -> frozenset[str]:
    return frozenset().union(*map(stop_words, LANGUAGES.split()))


@cache
def _listed(name: str) -> frozenset[str]:
    listed = (files("shared.feedback.privacy") / f"{name}.txt").read_text("utf-8")
    return frozenset(re.sub(r"#.*", "", listed).split())
