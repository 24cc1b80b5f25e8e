"""Telling metadata from questions."""

import re
import unicodedata

from shared.feedback.model import Metadata
from shared.feedback.privacy import EMAIL
from shared.feedback.profiles import Profile

# Headers in lower case, without accents, spaces or punctuation.
HEADERS = {
    Metadata.ID: "(response|respondent|feedback|contribution|submission|comment|document|unique)?(id|identifier)"
    "|ref|reference|reference(number|no)|(response|respondent)(number|no)|referenz|kennnummerdesbeitrags",
    Metadata.DATE: "(feedback|submission|response|creation|received|posted|recorded|end|start)?date(time)?|timestamp"
    "|date(of)?(feedback|submitted|received|submission|response)|(submitted|created|received)(at|on|date)?"
    "|(start|completion|submission)time|datum|fecha|zeitstempel|horodateur|erstellungsdatum",
    Metadata.LANGUAGE: "(user|response)?languages?(code|ofmycontribution)?|lang|sprachen?|langue|idioma|lingua|taal",
    Metadata.RESPONDENT_TYPE: "(user|respondent|stakeholder)(type|category|group)|typeof(user|respondent|stakeholder)"
    "|iamgivingmycontributionas",
    Metadata.COUNTRY: "country(code|name|oforigin|ofresidence)?|memberstate|land|pays|pais|paese|kraj",
    Metadata.ORGANISATION: "(organi[sz]ation|company|institution)(name)?|nameof(the|your)?(organi[sz]ation|company)"
    "|employer|affiliation|organizacion|organizzazione|organisatie",
    Metadata.ORGANISATION_SIZE: "(organi[sz]ation|company)size",
    Metadata.REGISTER_NUMBER: "transparencyregister(number|id|no)?|trnumber",
    Metadata.SCOPE: "scope",
    Metadata.PRIVACY: "(contribution)?(publication)?privacy(settings?)?|publication|anonymous|anonymity",
    Metadata.STATUS: "status|moderationstatus",
    Metadata.NAME: "(first|last|given|family|full|sur|fore|middle|contact|respondents?|user|nick)?names?"
    "|(first)?name(and)?(sur|last)name|firstandlastname|nameof(the)?(respondent|contact|contactperson)|contactperson"
    "|respondent|author|login|signature|submittedby|(vor|nach|familien)name|nom|prenom|nomdefamille|nom(et)?prenom"
    "|nombre(yapellidos)?|apellidos?|nome|cognome|apelido|(voor|achter)?naam|imie|nazwisko|(for|efter)na(mn|vn)",
    Metadata.CONTACT: "(contact|work|respondent|recipient)?e?mail(address|adresse)?|adresse(e?mail)?|courriel"
    "|correo(electronico)?|(contact|work|mobile|home)?(tele)?phone(number|no)?|tel|telefon[oe]?|telefonnummer|mobile"
    "|fax|contact(details|info|information)?|(home|postal|street|mailing)?address|street|(post|postal|zip)code|zip"
    "|zippostalcode|ip(address)?|dateofbirth|birthdate|iban|(location)?(latitude|longitude)",
    Metadata.IGNORE: "link|url|browser(identification)?|useragent|lastupdate|lastmodified(time|date)?|invitationnumber"
    "|referenceinitiative|publication(id|status)|ismyfeedback|is(dis)?likedbyme|governancelevel|unnamed0"
    "|feedbacktextuserlanguage",
}
PATTERNS = {role: re.compile(pattern) for role, pattern in HEADERS.items()}
# "3. What is your name? (optional)" names the same thing as "Name".
FRAME = re.compile(
    r"^(q?\d+[.):]?\s+)?(please )?((what is|what's|enter|give|provide|state) )?(your|ihr|ihre|votre)\b"
    r"|^q?\d+[.):]\s|\(.*\)"
)
PERSONAL = (Metadata.NAME, Metadata.CONTACT)
CONTACT_VALUE = re.compile(rf"{EMAIL.pattern}|(\d{{1,3}}\.){{3}}\d{{1,3}}|\+\d[\d ()./-]{{7,20}}")
STATUSES = re.compile(r"published|accepted|approved|pending|rejected|withdrawn|unpublished|anonymi[sz]ed.*", re.I)
LONGEST_METADATA_WORDS = 12


def metadata_role(header: str, profile: Profile) -> Metadata | None:
    """None for a question."""
    plain = _plain(header)
    role = next((role for role, pattern in PATTERNS.items() if pattern.fullmatch(plain)), None)
    if role in PERSONAL:
        return role
    if role != Metadata.ID and profile.share(CONTACT_VALUE.fullmatch) > 0.6:
        return Metadata.CONTACT
    if not header and profile.share(str.isdigit) == bool(profile.answers):
        return Metadata.IGNORE
    if role == Metadata.STATUS and profile.answers and profile.share(STATUSES.fullmatch) < 0.5:
        return None
    if role == Metadata.PRIVACY:
        return role if len(profile.values) <= 6 else None
    # A column of paragraphs is a question, even under a heading such as "Scope".
    prose = profile.share(lambda value: value.count(" ") >= LONGEST_METADATA_WORDS) > 0.3
    return None if prose and role not in (Metadata.IGNORE, Metadata.ORGANISATION) else role


def _plain(header: str) -> str:
    return re.sub(r"[^a-z0-9\u0370-\uffff]", "", unicodedata.normalize("NFKD", FRAME.sub("", header.casefold())))
