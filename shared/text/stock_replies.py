"""Answers that give no view: "-", "No comment", "See attached" and the like."""

import re

from shared.text.language_rules import words_of

# fmt: off
NOTHING = frozenset({
    "n a", "na", "none", "nil", "nothing", "no", "not", "nope", "yes", "ok", "x", "xx", "xxx", "idem", "ditto",
    "no comment", "no comments", "no further comment", "no further comments", "no opinion", "no idea", "no answer",
    "no thanks", "no thank you", "nothing to add", "not applicable", "not at this time", "not at this stage",
    "not at the moment", "don t know", "i don t know", "no suggestions", "no remarks",
    "nein", "ja", "keine", "k a", "keine angabe", "keine meinung", "kein kommentar", "non", "oui", "aucun", "aucune",
    "ras", "néant", "sans avis", "sans objet", "pas de commentaire", "sin comentarios", "ninguna", "ninguno", "nada",
    "nessuno", "nessuna", "nessun commento", "nee", "neen", "geen", "nvt", "n v t", "geen mening", "não", "nie", "brak",
    "nej", "ne", "nem", "nu", "ei", "όχι", "не",
})
# fmt: on
POINTER = re.compile(
    r"(please |pls |kindly |bitte |veuillez )?"
    r"(see|refer|find(?= (attached|enclosed|our|my))|cf|as above|as stated|siehe|vgl|voir|ver|véase|vedi|zie)\b"
    r".*\b(attach\w*|above|below|annex\w*|document\w*|paper|upload\w*|previous|response|answer|submission|statement"
    r"|anhang|anlage|oben|stellungnahme|joint\w*|dessus|adjunt\w*|allegat\w*|bijlage)\b"
)
LONGEST_POINTER_WORDS = 16


def is_stock_reply(text: str) -> bool:
    words = re.findall(r"[^\W\d_]+", words_of(text).casefold())
    if len(words) > LONGEST_POINTER_WORDS:
        return False
    plain = " ".join(words)
    return not plain or plain in NOTHING or plain == "as above" or bool(POINTER.match(plain))
