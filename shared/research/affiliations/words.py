"""An affiliation or a name as words, spelled so that its usual variants come out the same."""

import html
import re
import unicodedata
from functools import lru_cache

LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "a", "œ": "o", "ð": "d", "þ": "th", "&": " and "}
    | dict.fromkeys("'’‘`´ʼʻ", "")
    | dict.fromkeys(map(chr, range(0x300, 0x370)), "")
)
TAG = re.compile(r"<[^<>]{0,200}>")
ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w.-]+|https?://\S+")
INITIALS = re.compile(r"\b(?:[^\W\d]\.){2,}(?:[^\W\d]\b)?")
# A word, a number or a mark that may end a name.
TOKEN = re.compile(r"[^\W\d_]+|\d+|[,;:()\[\]/|\n\r\t\"“”«»，；、]|(?<=\s)[-–—](?=\s)|\.(?=\s)")
LINKS = frozenset(
    "the of for at in on de del della delle dei degli di da do dos das du des la le les el los las der fur zu am an im"
    " van voor pour para per studi and und et y e i".split()
)
# The first word of each line stands for the others.
ALIKE = """
university univ uni universities universite universitat universidad universidade universita universiteit universitet
university universitetet universitesi universitas universiti uniwersytet univerzita universitatea univerza univerzitet
institute inst institut instituto istituto instituut instytut institutul institutet institutes institution
technology tech technol technologies technologie tecnologia technological
technical technische technischen tecnica tecnico
science sci sciences ciencia ciencias scienze
national natl nat nacional nazionale nationale
centre center ctr cent centro centrum zentrum centers centres
laboratory lab labs laboratories laboratoire laboratorio
hospital hosp hospitals hopital ospedale
medical med medicine
college coll
academy acad academia academie akademie
research res
engineering eng engn
department dept dep departamento departement dipartimento
school sch
saint st
agricultural agr agric agriculture
polytechnic politecnico politecnica polytechnique
international int intl
organisation organization
"""
STANDS_FOR = {other: line.split()[0] for line in ALIKE.strip().splitlines() for other in line.split()}
LEGAL_FORMS = frozenset("inc ltd limited llc co corp corporation company gmbh ag plc bv spa srl pty pvt kk".split())


class Words:
    """`starts` has each position that follows a punctuation mark or an "and", and also both ends."""

    def __init__(self, text: str) -> None:
        text = ADDRESS.sub(",", TAG.sub(",", html.unescape(html.unescape(text))))
        text = INITIALS.sub(lambda found: found[0].replace(".", "") + " ", text)
        words: list[str] = []
        self.spelled: list[str] = []
        self.starts = {0}
        self.linked: set[int] = set()
        previous = ""
        for token in TOKEN.findall(unicodedata.normalize("NFKD", text).translate(LETTERS)):
            if not token.isalnum():
                if token != "." or (len(previous) > 4 and previous.casefold() not in STANDS_FOR):
                    self.starts.add(len(words))
            elif word := _word(token):
                words.append(word)
                self.spelled.append(token)
            elif token.casefold() in ("and", "at"):
                self.starts.add(len(words))
            else:
                self.linked.add(len(words))
            previous = token
        self.words = tuple(words)
        self.starts.add(len(words))


@lru_cache(maxsize=2**17)
def _word(token: str) -> str:
    """Empty for a word that only links others."""
    word = token.casefold().translate(LETTERS)
    if word in LINKS:
        return ""
    return STANDS_FOR.get(word) or re.sub(r"(?<=[aou])e|(?<=\w{3})s$", "", word)
