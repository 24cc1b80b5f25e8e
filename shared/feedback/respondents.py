"""A row's metadata in one spelling, with what privacy forbids left out."""

import re
from collections.abc import Mapping

from shared.datasets.dates import parse_date
from shared.datasets.rows import DateOrder
from shared.feedback.model import Metadata, Respondent, fold
from shared.feedback.privacy import Mask
from shared.places.countries import country_code, country_name, language_code

# Have Your Say's types, by their labels without spaces or punctuation. Any other label is kept as it stands.
TYPES = {
    "NON_EU_CITIZEN": "noneucitizen",
    "EU_CITIZEN": "eucitizen",
    "CITIZEN": "citizen|individual|memberofthepublic",
    "BUSINESS_ASSOCIATION": "(business|trade|industry)association",
    "COMPANY": "company|business|companybusiness(organi[sz]ation)?",
    "ACADEMIC_RESEARCH_INSTITUTION": "academi[ac]|academicresearchinstitt?ution|university",
    "CONSUMER_ORGANISATION": "consumerorgani[sz]ation",
    "ENVIRONMENTAL_ORGANISATION": "environmentalorgani[sz]ation",
    "NGO": "ngo|(ngo)?nongovernmentalorgani[sz]ation(ngo)?",
    "PUBLIC_AUTHORITY": "publicauthority|(public)?administration",
    "TRADE_UNION": "tradeunion",
    "ORGANISATION": "organi[sz]ation",
    "OTHER": "other",
}
SIZE = re.compile(r"micro|small|medium|large")
ANONYMOUS = re.compile(r"an[oó]n[iy]m|\b(not|no|non|without|private|confidential)\b")
PUBLIC = re.compile(r"with ?info|with (my |your )?(name|personal)|^yes")


def is_anonymous(header: str, value: str) -> bool:
    """Only a clear consent makes a response public. What "yes" means depends on which way the question was put."""
    value = fold(value)
    if re.search("anonym|confidential", fold(header)) and not re.match(r"public\b", value):
        return not re.match(r"(no|n|false|0|nein|non)\b", value)
    return not re.match(r"public\b", value) and (bool(ANONYMOUS.search(value)) or not PUBLIC.search(value))


def read_respondent(cells: Mapping[Metadata, str], anonymous: bool, order: DateOrder, mask: Mask) -> Respondent:
    """Only the fields that the row has a cell for are set. A spelling that is not known is kept as it stands."""
    fields: dict[str, object] = {"anonymous": anonymous}
    for role, value in cells.items():
        match role:
            case Metadata.DATE:
                fields["date"] = value and parse_date(value, order)
            case Metadata.LANGUAGE:
                fields["language"] = value and (language_code(value) or mask(value))
            case Metadata.RESPONDENT_TYPE:
                plain = re.sub(r"[\W_]", "", value.casefold())
                fields["type"] = next(
                    (kind for kind, label in TYPES.items() if re.fullmatch(label, plain)), mask(value)
                )
            case Metadata.COUNTRY:
                fields["country_code"] = code = country_code(value) if value else None
                fields["country"] = country_name(code) if code else mask(value)
            case Metadata.ORGANISATION_SIZE:
                fields["organisation_size"] = size[0].upper() if (size := SIZE.match(fold(value))) else mask(value)
            case Metadata.SCOPE:
                fields["scope"] = mask(value).upper()
            case Metadata.ORGANISATION:
                fields["organisation"] = mask(value)
            case Metadata.REGISTER_NUMBER:
                fields["register_number"] = value
    if anonymous:
        fields |= {"organisation": None, "register_number": None}
    return Respondent.model_validate({name: None if value == "" else value for name, value in fields.items()})
