"""How letters begin and end."""

import re

CLOSINGS = (
    r"(?:kind|best|warm) regards|(?:regards|sincerely(?: yours)?|respectfully(?: submitted)?)(?=[,\n])|best wishes"
    r"|yours (?:sincerely|faithfully|truly)|(?:freundlichen?|besten?|viele) gr(?:ü|ue)(?:ß|ss)en?|cordialement"
    r"|salutations distinguées|atentamente|saludos cordiales|un saludo|(?:cordiali|distinti|migliori) saluti"
    r"|vriendelijke groet(?:en)?|cumprimentos|z poważaniem|med vänliga hälsningar|med venlig hilsen|s pozdravem"
)
GREETINGS = (
    r"dear|hello|to whom it may concern|to the \w+(?: \w+)?[:,]|sehr geehrte[rs]?|guten tag|madame|monsieur|bonjour"
    r"|estimad[oa]s?|gentil[ei]|spettabile|egregi[oa]?|geachte|exm[oa]s?|szanown[aiy]|vážen[áéíý]|tisztelt|stimat[eă]"
)
SALUTATION = re.compile(rf"\s*(?:(?:{GREETINGS})(?!\w)|(?:\w+ )?(?:{CLOSINGS})|thanks?(?: you)?\b)", re.I)
LONGEST_WORDS = 8


def is_salutation(sentence: str) -> bool:
    return bool(SALUTATION.match(sentence)) and len(sentence.split()) <= LONGEST_WORDS
