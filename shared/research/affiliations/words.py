"""An affiliation or a name as words, spelled so that its usual variants come out the same."""

import html
import re
import unicodedata
from functools import lru_cache

LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "a", "œ": "o", "ð": "d", "þ": "th", "&": " and "}
    | dict.fromkeys([*"'’‘`ʼʻ", *map(chr, range(0x300, 0x370))], "")
)
NOT_WORDS = re.compile(r"<[^<>]{0,200}>|(?<![\w.+-])[\w.+-]+@[\w.-]+|https?://\S+")
INITIALS = re.compile(r"\b(?:[^\W\d]\.){2,}(?:[^\W\d]\b)?")
# Publishers join the parts of an address with nothing between them.
RUN_TOGETHER = re.compile(r"(?<=[a-z]{4})(?=[A-Z])")
# A word, a number or a mark that may end a name.
TOKEN = re.compile(r"[^\W\d_]+|\d+|[,;:()\[\]/|\n\r\t\"“”«»、]|(?<=\s)[-–—](?=\s)|\.(?=\s)")
LINK = re.compile(
    "the|of|for|at|in|on|de|del|della|delle|dei|degli|di|da|do|dos|das|du|des|la|le|les|el|los|las|der|fur|zu|am|an|im"
    "|van|voor|pour|per|studi|and|und|et|y|e|i"
)
# The first word of each line stands for the others.
ALIKE = """
university univ uni universities universite universitat universitaet universidad universidade universita universiteit
university universitet universitetet universitesi universitas universiti uniwersytet univerzita universitatea univerza
institute inst institut instituto istituto instituut instytut institutul institutet
technology tech technol technologies technologie tecnologia
technical technische technischen tecnica tecnico
science sci ciencia ciencias scienze
national natl nat nacional nazionale nationale
centre center centers ctr cent centro centrum zentrum
laboratory lab labs laboratories laboratoire laboratorio
hospital hosp hopital ospedale
medical med medicine
college coll
academy acad academia academie akademie
research res
engineering eng engn
department dept dep departamento departement dipartimento
faculty fac faculte facultad faculdade facolta fakultat
school sch
saint st
agricultural agr agric agriculture
polytechnic politecnico politecnica polytechnique
international int intl
organisation organization
"""
STANDS_FOR = {other: line.split()[0] for line in ALIKE.strip().splitlines() for other in line.split()}
# Up to this length, a word before a full stop is taken for an abbreviation.
ABBREVIATION = 4


class Words:
    """A position is the number of words before it.

    `breaks` are the positions of the ends, punctuation, numbers, "and" and "at", and `links` those of words like "of".
    """

    def __init__(self, text: str) -> None:
        # Crossref's strings are often escaped twice.
        text = NOT_WORDS.sub(",", html.unescape(html.unescape(text)))
        text = RUN_TOGETHER.sub(" ", unicodedata.normalize("NFKD", text).translate(LETTERS))
        words: list[str] = []
        self.capitals: set[int] = set()
        self.breaks, self.links = {0}, set[int]()
        previous = ""
        for token in TOKEN.findall(INITIALS.sub(lambda found: found[0].replace(".", "") + " ", text)):
            at = len(words)
            if token == ".":
                if len(previous) > ABBREVIATION and previous.casefold() not in STANDS_FOR:
                    self.breaks.add(at)
            elif not token.isalnum() or token.casefold() in ("and", "at"):
                self.breaks.add(at)
            elif word := _word(token):
                words.append(word)
                if token.isupper():
                    self.capitals.add(at)
                elif token.isdigit() or (len(token) == 1 and not at):
                    # A postcode, a house number or the mark of a footnote.
                    self.breaks |= {at, at + 1}
            else:
                self.links.add(at)
            previous = token
        self.words = tuple(words)
        self.key = " ".join(words)
        self.breaks.add(len(words))


@lru_cache(maxsize=2**16)
def _word(token: str) -> str:
    """Empty for a word that only links others. Plurals go, and so does the e that stands for an umlaut."""
    word = token.casefold().translate(LETTERS)
    if LINK.fullmatch(word):
        return ""
    return STANDS_FOR.get(word) or re.sub(r"(?<=[aou])e(?=\w)|(?<=\w{4})s$", "", word)
