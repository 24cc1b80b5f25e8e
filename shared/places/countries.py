"""Countries and languages from their codes, or from their names in any official EU language."""

import re
import unicodedata
from functools import cache, lru_cache

from babel import Locale
from babel.core import get_global

from shared.places.populations import populations
from shared.text.catalogue import EU_LANGUAGES

# Names that portals still use and CLDR no longer gives, and the EU's own code for Greece.
OTHER_NAMES = {
    "CZ": ["Czech Republic"],
    "TR": ["Turkey"],
    "GR": ["EL"],
    "NL": ["The Netherlands", "Holland"],
    "SK": ["Slovak Republic"],
    "US": ["United States of America"],
    "GB": ["Great Britain", "England", "Scotland", "Wales", "Northern Ireland"],
    "RU": ["Russian Federation"],
    "KR": ["Republic of Korea"],
    "CI": ["Ivory Coast"],
    "HK": ["Hong Kong"],
    "MK": ["Macedonia"],
    "MM": ["Myanmar"],
    "PS": ["Palestine"],
    "CD": ["Democratic Republic of the Congo"],
}
LOCALES = ("en", *sorted(EU_LANGUAGES - {"en"}))


@lru_cache(maxsize=4096)
def country_code(value: str, locales: tuple[str, ...] = LOCALES) -> str | None:
    """ISO 3166-1 alpha-2."""
    code, name = value.upper().replace(".", ""), _plain(value)
    if code in populations():
        return code
    successors = get_global("territory_aliases").get(code, [])
    if code.isalpha() and len(successors) == 1 and successors[0] in populations():
        return str(successors[0])
    return next((_countries(locale)[name] for locale in locales if name in _countries(locale)), None)


def country_name(code: str) -> str:
    return str(Locale("en").territories[code])


@lru_cache(maxsize=4096)
def language_code(value: str) -> str | None:
    """ISO 639."""
    if (code := re.split("[-_]", value.lower())[0]) in Locale("en").languages:
        return code
    name = _plain(value)
    return next((_languages(locale)[name] for locale in LOCALES if name in _languages(locale)), None)


def language_name(code: str) -> str:
    return str(Locale("en").languages.get(code, code.capitalize()))


@cache
def _countries(locale: str) -> dict[str, str]:
    names = {_plain(name): code for code, name in Locale(locale).territories.items() if code in populations()}
    return names | {_plain(name): code for code, others in OTHER_NAMES.items() for name in others}


@cache
def _languages(locale: str) -> dict[str, str]:
    return {_plain(name): code for code, name in Locale(locale).languages.items() if "_" not in code}


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name.casefold().replace("&", "and")))
