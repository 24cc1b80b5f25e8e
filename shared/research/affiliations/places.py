"""The towns, regions and countries that an affiliation mentions. ROR's own records are the gazetteer."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from shared.places.countries import OTHER_NAMES, country_name
from shared.places.populations import populations
from shared.research.affiliations.words import Words

LONGEST = 4
IN_ADDRESSES = {
    "AE": ["UAE"],
    "BR": ["Brasil"],
    "CH": ["Schweiz", "Suisse"],
    "CN": ["PRC"],
    "DE": ["Deutschland", "FRG"],
    "ES": ["España"],
    "GB": ["UK"],
    "IT": ["Italia"],
    "KR": ["Korea"],
    "PL": ["Polska"],
    "US": ["USA", "US"],
}


class Mention(NamedTuple):
    """`towns` has the countries with a town or region of that name, and `country` the one that has the name itself."""

    start: int
    end: int
    name: str
    towns: set[str | None]
    country: str | None


class Gazetteer:
    def __init__(self) -> None:
        self._towns: dict[str, set[str | None]] = defaultdict(set)
        self._countries = {
            Words(name).key: code
            for code in populations()
            for name in (country_name(code), *OTHER_NAMES.get(code, []), *IN_ADDRESSES.get(code, []))
        }
        self._keys: dict[str | None, str] = {}

    def add(self, town: str | None, country: str | None) -> str:
        """Returns the name that its mentions will have."""
        if town not in self._keys:
            self._keys[town] = Words(town or "").key.removesuffix(" city")
        self._towns[self._keys[town]].add(country)
        return self._keys[town]

    def mentions(self, text: Words) -> Iterator[Mention]:
        """The longest at each word, so that New Mexico is no mention of Mexico."""
        words, start = text.words, 0
        while start < len(words):
            for end in range(min(start + LONGEST, len(words)), start, -1):
                if (name := " ".join(words[start:end])) in self._towns or name in self._countries:
                    yield Mention(start, end, name, self._towns.get(name, set()), self._countries.get(name))
                    break
            start = end
