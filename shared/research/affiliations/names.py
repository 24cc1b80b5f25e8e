"""ROR's organisations by their names."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from shared.research.affiliations.places import Gazetteer
from shared.research.affiliations.words import Words
from shared.research.model import Institution

# ROR tells a company's branches apart by a country in brackets.
BRACKETS = re.compile(r"\s*\([^()]*\)$")
LEGAL_FORMS = "inc|ltd|limited|llc|co|corp|corporation|company|gmbh|ag|plc|bv|spa|srl|pty|pvt|private|kk|sa"
LEGAL_ENDING = re.compile(f"( ({LEGAL_FORMS})){{1,3}}$")
RARE = 3


class Form(Enum):
    """Where one spelling is several of these, the first counts."""

    MAIN = auto()
    OTHER = auto()
    WITHOUT_TOWN = auto()
    REORDERED = auto()
    ACRONYM = auto()


class Known(NamedTuple):
    id: str
    name: str
    city: str | None
    country_code: str | None
    latitude: float | None
    longitude: float | None
    town: str
    region: str
    active: bool


class Candidate(NamedTuple):
    start: int
    end: int
    form: Form
    known: Known


class Names:
    def __init__(self, records: Iterable[Institution]) -> None:
        self.known: dict[str, Known] = {}
        self.places = Gazetteer()
        self._named: dict[str, list[tuple[Form, Known]]] = defaultdict(list)
        self._reordered: dict[str, list[Known]] = defaultdict(list)
        # The most words in a name that starts with these two.
        self._longest: dict[str, int] = {}
        self._uses: Counter[str] = Counter()
        self._uses_in: dict[str | None, Counter[str]] = defaultdict(Counter)
        for record in records:
            if record.status != "withdrawn":
                self._add(record)

    def candidates(self, text: Words) -> Iterator[Candidate]:
        """Every run of words that is a name, and every whole part of the text that is one in another order."""
        words = text.words
        for start in range(len(words)):
            longest = self._longest.get(" ".join(words[start : start + 2]), 1)
            for end in range(start + 1, min(start + longest, len(words)) + 1):
                for form, known in self._named.get(" ".join(words[start:end]), ()):
                    yield Candidate(start, end, form, known)
        for start, end in pairwise(sorted(text.breaks)):
            for known in self._reordered.get(" ".join(sorted(words[start:end])), ()):
                yield Candidate(start, end, Form.REORDERED, known)

    def is_proper(self, word: str, country: str | None) -> bool:
        """Whether the word is rare in names, or mostly used in this country, as Polish is and Dairy is not."""
        return self._uses[word] <= RARE or 2 * self._uses_in[country][word] > self._uses[word]

    def _add(self, record: Institution) -> None:
        country = record.country_code
        town, region = (self.places.add(place, country) for place in (record.city, record.region))
        place = record.city, country, record.latitude, record.longitude
        known = self.known[record.id] = Known(record.id, record.name, *place, town, region, record.status == "active")
        forms: dict[str, Form] = {}
        for name in dict.fromkeys([record.name, *record.names]):
            forms.setdefault(
                LEGAL_ENDING.sub("", Words(BRACKETS.sub("", name)).key), Form.OTHER if forms else Form.MAIN
            )
        for key in {" ".join(sorted(key.split())) for key in forms if " " in key}:
            self._reordered[key].append(known)
        for key in [name.removesuffix(f" {town}") for name in forms]:
            # Hundreds of names are just "University" without their town.
            if " " in key:
                forms.setdefault(key, Form.WITHOUT_TOWN)
        for acronym in record.acronyms:
            forms.setdefault(Words(acronym).key, Form.ACRONYM)
        for key, form in forms.items():
            self._named[key].append((form, known))
            if len(words := key.split()) > 1:
                opening = " ".join(words[:2])
                self._longest[opening] = max(len(words), self._longest.get(opening, 0))
        used = {word for key in forms for word in key.split()}
        self._uses.update(used)
        self._uses_in[country].update(used)
