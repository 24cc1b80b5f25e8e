"""How letters begin and end."""

import re

CLOSINGS = (
    r"(?:kind|best|warm) regards|(?:regards|sincerely(?: yours)?|respectfully(?: submitted)?)(?=[,\n])|best wishes"
    r"|yours (?:sincerely|faithfully|truly)|(?:freundlichen?|besten?|viele) gr(?:ü|ue)(?:ß|ss)en?|cordialement"
    r"|salutations distinguées|atentamente|saludos cordiales|un saludo|(?:cordiali|distinti|migliori) saluti"
    r"|vriendelijke groet(?:en)?|cumprimentos|z poważaniem|med vänliga hälsningar|med venlig hilsen|s pozdravem"
    r"|thank(?:s| you)(?=,[ \t]*\n)"
)
GREETINGS = (
    r"dear|hello|to whom it may concern|sehr geehrte[rs]?|guten tag|madame|monsieur|bonjour"
    r"|estimad[oa]s?|gentil[ei]|spettabile|egregi[oa]?|geachte|exm[oa]s?|szanown[aiy]|vážen[áéíý]|tisztelt|stimat[eă]"
)
OPENING = re.compile(
    rf"\A\s*(?:(?:{GREETINGS})(?!\w)[^,:!\n]{{0,50}}(?:[,:!\n]|\Z)|to the [\w ]{{1,40}}(?::|,\s*\n)"
    r"|my name is \[name],? and I (?:live in|am from)[^.\n]{0,50}(?:[.\n]|\Z))",
    re.I,
)
ENDING = re.compile(rf"(?:\b(?:mit|met|com) )?\b(?:{CLOSINGS}).{{0,80}}\Z", re.I | re.S)


def without_salutations(text: str) -> str:
    """The text less its greeting, and less its closing and whatever signature follows that."""
    return ENDING.sub("", OPENING.sub("", text))
