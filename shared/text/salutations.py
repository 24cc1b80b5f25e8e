"""How letters begin and end."""

import re

CLOSINGS = (
    r"(?:kind(?:est)?|best|warm(?:est)?) regards|(?:regards|sincerely(?: yours)?|respectfully(?: submitted)?)(?=[,\n])"
    r"|best wishes|yours (?:sincerely|faithfully|truly)|thank(?:s| you)(?=,[ \t]*\n)"
    r"|(?:freundliche|beste|viele|herzliche|liebe|schöne)[nmr]? gr(?:ü|ue?)(?:ß|ss)(?:en?)?|mfg|hochachtungsvoll"
    r"|cordialement|cdlt|bien à vous|salutations distinguées|(?:sincères|meilleures) salutations|respectueusement"
    r"|atentamente|saludos cordiales|un (?:cordial )?saludo|cordialmente|(?:cordiali|distinti|migliori) saluti"
    r"|cumprimentos|atenciosamente|cu stimă|cu (?:deosebită )?considerație|vriendelijke groet(?:en)?|mvg|hoogachtend"
    r"|vänliga? hälsning(?:ar)?|(?:venlige?|bedste) hils(?:en|ner)|mvh|terveisin|kunnioittavasti|lugupidamisega"
    r"|parimate soovidega|tervitades|pagarbiai|ar sveicieniem|z poważaniem|z wyrazami szacunku|pozdrawiam"
    r"|s pozdrav[eo]m|s s?poštovanjem|(?:lep|lijep|srdačan) pozdrav|tisztelettel|üdvözlettel|köszönettel"
    r"|(?:is mise )?le meas|dejjem tiegħek|tislijiet|με εκτίμηση|с уважение|искрено ваша?"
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
ENDING = re.compile(rf"(?:\b(?:mit|met|med|com) )?\b(?:{CLOSINGS})(?!\w).{{0,80}}\Z", re.I | re.S)


def without_salutations(text: str) -> str:
    """The text less its greeting, and less its closing and whatever signature follows that."""
    return ENDING.sub("", OPENING.sub("", text))
