"""A row's metadata in one spelling, with what privacy forbids left out."""

import re
from collections.abc import Mapping

from shared.datasets.dates import parse_date
from shared.datasets.rows import DateOrder
from shared.feedback.countries import country_code, country_name, language_code
from shared.feedback.model import Metadata, Respondent, fold
from shared.feedback.privacy import Mask

# Have Your Say's types. The first pattern that is found wins.
TYPES = {
    "NON_EU_CITIZEN": r"non.?eu.citizen",
    "EU_CITIZEN": r"eu.citizen",
    "CITIZEN": r"citizen|individual|member of the public",
    "BUSINESS_ASSOCIATION": r"(business|trade|industry).association",
    "COMPANY": r"company|business",
    "ACADEMIC_RESEARCH_INSTITUTION": r"academi|research|universit",
    "CONSUMER_ORGANISATION": r"consumer.organi",
    "ENVIRONMENTAL_ORGANISATION": r"environmental",
    "NGO": r"\bngo\b|non.?governmental",
    "PUBLIC_AUTHORITY": r"authority|administration|government",
    "TRADE_UNION": r"trade.union",
    "ORGANISATION": r"^organi[sz]ation$",
    "OTHER": r"^other$",
}
SIZE = re.compile(r"micro|small|medium|large")
ANONYMOUS = re.compile(r"an[oó]n[iy]m|\b(not|no|non|without|private|confidential)\b")
PUBLIC = re.compile(r"with ?info|with (my |your )?(name|personal)|^yes")


def is_anonymous(header: str, value: str) -> bool:
    """Only a clear consent makes a response public."""
    value = fold(value)
    if fold(header).startswith("anonym"):
        return value not in ("no", "n", "false", "0")
    return not re.match(r"public\b", value) and (bool(ANONYMOUS.search(value)) or not PUBLIC.search(value))


def read_respondent(cells: Mapping[Metadata, str], anonymous: bool, order: DateOrder, mask: Mask) -> Respondent:
    """A value in a spelling that is not known is kept as it stands."""
    given = {role: value for role, value in cells.items() if value}
    respondent = Respondent(anonymous=anonymous)
    if value := given.get(Metadata.DATE):
        respondent.date = parse_date(value, order)
    if value := given.get(Metadata.LANGUAGE):
        respondent.language = language_code(value) or mask(value)
    if value := given.get(Metadata.RESPONDENT_TYPE):
        respondent.type = next((kind for kind, mark in TYPES.items() if re.search(mark, fold(value))), mask(value))
    if value := given.get(Metadata.COUNTRY):
        respondent.country_code = code = country_code(value)
        respondent.country = country_name(code) if code else mask(value)
    if value := given.get(Metadata.ORGANISATION_SIZE):
        respondent.organisation_size = size[0].upper() if (size := SIZE.match(fold(value))) else mask(value)
    if value := given.get(Metadata.SCOPE):
        respondent.scope = mask(value).upper()
    if not anonymous:
        respondent.organisation = mask(given.get(Metadata.ORGANISATION, "")) or None
        respondent.register_number = given.get(Metadata.REGISTER_NUMBER)
    return respondent
