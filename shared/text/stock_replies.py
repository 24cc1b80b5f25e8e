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
FILE = re.compile(
    r"attach\w*|enclos\w*|anne?x\w*|upload\w*|pdf|pj|anhang|anlage|anbei|angehängt\w*|beigefügt\w*|jointe?s?|adjunt\w*"
    r"|allegat\w*|bijlage\w*|załącz\w*|bilag\w*|bifog\w*|vedhæft\w*|liit(e|teenä)|příloh\w*|príloh\w*|melléklet\w*"
    r"|atașat\w*|prilog\w*|συνημμέν\w*|прикачен\w*"
)
DOCUMENT = re.compile(
    r"do[ck]ument\w*|papers?|submissions?|statements?|written|files?|fichiers?|pièces?|archivo|stellungnahme|memorandum"
)
SEE = re.compile(r"see|refer|cf|siehe|vgl|voir|ver|véase|vedi|zie|patrz|se|katso|viz|pozri|lásd|vezi")
ELSEWHERE = re.compile(r"above|below|previous|earlier|oben|dessus|answers?|responses?|questions?|comments?")
AROUND = re.compile(
    r"\w|please|pls|kindly|find|found|will|can|you|we|our|my|the|this|that|is|are|in|to|for|of|on|as|at|and|with|from|an"
    r"|here\w*|full|more|further|any|details?|detailed|separate|additional|position|policy|feedback|input|contribution"
    r"|consultation|information|recommendations?|views?|provided|submitted|dear|all|kind|regards|thanks?|behalf|section"
    r"|pages?|bitte|im|das|die|unsere?|sie|finden|veuillez|trouver|ci|l[ea]s?|notre|en|el|il|de|nel|het|ons|onze|vår\w*"
)
# A reply made of the first two kinds of word, with a refusal or thanks in it, says that there is nothing to say.
NOTHING_MORE = re.compile(
    r"comments?|remarks?|add|suggestions?|thanks?|above|anmerkung(en)?|kommentare?|ergänzung(en)?|danke?|commentaires?"
    r"|remarques?|ajouter|merci|comentarios?|añadir|gracias|comment[io]|aggiungere|grazie|opmerkingen|uwag|dziękuję"
)
COURTESY = re.compile(
    r"\w|we|you|your|have|has|do|don|no|not|nothing|none|any|further|additional|other|else|specific|particular|to"
    r"|on|at|in|of|for|as|the|this|that|same|make|question|point|section|topic|time|stage|moment|here|very|much|many|us|me"
    r"|giving|opportunity|chance|contribute|respond|participate|important|public|consultation|attention|consideration"
    r"|and|ich|wir|haben?|keine?|weiteren?|vielen|je|nous|ai|avons|pas|rien|aucune?|de|autres?|sin|nada|más|que|tengo"
    r"|nessun|niente|nulla|altro|da|geen|verdere|brak"
)
DECLINES = re.compile(
    r"\b(no|not|nothing|none|don|as above|thanks?|keine?|danke?|pas|rien|aucune?|merci|sin|nada|gracias|nessun|niente"
    r"|nulla|grazie|geen|brak|dziękuję)\b"
)
# Among the choices of a closed question.
NO_CHOICE = re.compile(
    r"[\d\W]*(n/?a|not applicable|does not apply|no (opinion|answer)|(i )?(do not|don.t) know|not sure|prefer not"
    r"|keine (meinung|angabe)|weiß nicht|nicht zutreffend|sans (avis|objet|opinion)|(je )?ne sai[st] pas"
    r"|no sabe|non so)\b",
    re.I,
)
LONGEST_POINTER_WORDS = 18
# An answer with more words of its own than this share says something itself.
OWN_WORDS = 0.2


def is_stock_reply(text: str) -> bool:
    words = _words(text)
    # A long row of question marks is text that some program could not encode.
    if words is None or text.count("?") > 10:
        return False
    plain = " ".join(words).casefold()
    return not plain or plain in NOTHING or _is_courtesy(plain) or _points(words, ELSEWHERE) or _points(words, DOCUMENT)


def declines_to_choose(choice: str) -> bool:
    return bool(NO_CHOICE.match(choice))


def points_to_attachment(text: str) -> bool:
    """Whether an answer only says that the view is in the respondent's file."""
    return _points(_words(text) or [], DOCUMENT)


def _is_courtesy(plain: str) -> bool:
    others = [word for word in plain.split() if not COURTESY.fullmatch(word)]
    return bool(others) and all(map(NOTHING_MORE.fullmatch, others)) and bool(DECLINES.search(plain))


def _points(words: list[str], target: re.Pattern[str]) -> bool:
    def has(kind: re.Pattern[str]) -> bool:
        return any(kind.fullmatch(word.casefold()) for word in words)

    if not (has(FILE) or (has(SEE) and has(target))):
        return False
    # A capital in mid-sentence marks the sender's name, or the consultation's.
    plain = [word.casefold() for place, word in enumerate(words) if not place or word.islower()]
    own = [word for word in plain if not any(kind.fullmatch(word) for kind in (FILE, DOCUMENT, SEE, ELSEWHERE, AROUND))]
    return len(own) <= OWN_WORDS * len(plain)


def _words(text: str) -> list[str] | None:
    """None where there are too many for a stock reply."""
    if len(text) > 40 * LONGEST_POINTER_WORDS:
        return None
    words = re.findall(r"[^\W\d_]+", words_of(text))
    return words if len(words) <= LONGEST_POINTER_WORDS else None
