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
ENCLOSURE = re.compile(
    r"^(attached|enclosed|attachment|anbei|ci joint\w*)\b|\b(is|are|find|the|in|as) (attached|enclosed)\b(?! to)"
    r"|\b(pièces?|fichiers?|documents?) joint|\b(im anhang|angehängte\w*|in allegato|in de bijlage|w załączniku)\b"
    r"|\b(documento|archivo|file) (adjunto|allegato|anexo)\b|\bbif(ogad|ogat)\b|\bvedhæftede?\b"
)
FILE = re.compile(
    r"attach|enclos|annex|anexo|document|paper|upload|submission|statement|written|anhang|anlage|anbei|angehängt"
    r"|stellungnahme|joint|adjunt|allegat|bijlage|załącz|bifog|vedhæft"
)
LONGEST_POINTER_WORDS = 18


def is_stock_reply(text: str) -> bool:
    plain = _short_form(text)
    return plain is not None and (not plain or plain in NOTHING or plain == "as above" or _points(plain))


def points_to_attachment(text: str) -> bool:
    """Whether an answer only says that the view is in the respondent's file."""
    plain = _short_form(text)
    return plain is not None and _points(plain) and bool(FILE.search(plain))


def _points(plain: str) -> bool:
    return bool(POINTER.match(plain) or ENCLOSURE.search(plain))


def _short_form(text: str) -> str | None:
    """The words alone, or None where there are too many for a stock reply."""
    if len(text) > 40 * LONGEST_POINTER_WORDS:
        return None
    words = re.findall(r"[^\W\d_]+", words_of(text).casefold())
    return " ".join(words) if len(words) <= LONGEST_POINTER_WORDS else None
