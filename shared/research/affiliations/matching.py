"""Finding the organisations that an affiliation names.

A name has to appear word for word, as `Words` spells it. The words beside it and the places in the text then speak for
or against it.
"""

from collections import defaultdict
from collections.abc import Iterable
from textwrap import wrap

from shared.research.affiliations.names import LEGAL_FORMS, Candidate, Form, Names
from shared.research.affiliations.places import Mention
from shared.research.affiliations.words import Words
from shared.research.model import Institute, Institution

# A longer text lists the affiliations of many authors, and is matched in pieces, each with its own places.
MOST_CHARACTERS = 2000
ENOUGH = 3
# More than all the points in favour together.
NEVER = -9
POINTS = {Form.MAIN: 3.2, Form.OTHER: 3, Form.WITHOUT_TOWN: 2.5, Form.REORDERED: 2, Form.ACRONYM: 0.5}
# What a part of an organisation is called.
UNITS = {"department", "division", "faculty", "school", "college", "institute", "centre", "laboratory", "unit", "group"}
AFTER_A_NAME = UNITS | {"graduate", "campus", *LEGAL_FORMS.split("|")}
# Addresses in these often end in the other country.
ALSO_IN: dict[str | None, str] = {"HK": "CN", "MO": "CN", "TW": "CN", "PR": "US"}


class Matcher:
    def __init__(self, records: Iterable[Institution]) -> None:
        self._names = Names(records)

    def institute(self, ror_id: str) -> Institute | None:
        known = self._names.known.get(ror_id)
        return Institute.model_validate(known, from_attributes=True) if known else None

    def match(self, affiliation: str) -> list[Institute]:
        """In the order of the text. A name that several organisations fit equally well gives none of them."""
        pieces = wrap(affiliation, MOST_CHARACTERS) if len(affiliation) > MOST_CHARACTERS else [affiliation]
        ids = dict.fromkeys(key for piece in pieces for key in self._ids(Words(piece)))
        return [found for key in ids if (found := self.institute(key))]

    def _ids(self, text: Words) -> list[str]:
        mentions = list(self._names.places.mentions(text))
        spans: dict[tuple[int, int], list[tuple[float, str]]] = defaultdict(list)
        for found in self._names.candidates(text):
            points = self._name_points(found, text, mentions) + _place_points(found, text, mentions)
            points += _edge_points(found, text, mentions)
            if points >= ENOUGH:
                spans[found.start, found.end].append((round(points, 2), found.known.id))
        taken: set[int] = set()
        chosen = {}
        for start, end in sorted(spans, key=lambda span: (span[0] - span[1], -max(spans[span])[0], span)):
            if taken.isdisjoint(range(start, end)):
                taken.update(range(start, end))
                best, key = max(rivals := spans[start, end])
                if all(points < best or other == key for points, other in rivals):
                    chosen[start] = key
        return [chosen[start] for start in sorted(chosen)]

    def _name_points(self, found: Candidate, text: Words, mentions: list[Mention]) -> float:
        """How well the name alone tells the organisation from all others, in ROR or not."""
        start, end, form, known = found
        words, points = text.words[start:end], POINTS[form] - 0.3 * (not known.active)
        inside = [place for place in mentions if start <= place.start and place.end <= end]
        if form is Form.ACRONYM:
            letters = len("".join(words))
            return points + (NEVER if start not in text.capitals or letters < 3 else letters > 3)
        if len(words) == 1:
            return points + (0 if self._names.is_proper(words[0], known.country_code) and not inside else NEVER)
        if any(known.country_code in (place.country, *place.towns) for place in inside):
            return points + 1.5
        if any(self._names.is_proper(word, known.country_code) for word in words):
            return points + (-0.5 if words[0] in UNITS and len(words) < 4 else 1)
        return points + (-0.5 if len(words) > 3 or "university" in words else -1.5)


def _place_points(found: Candidate, text: Words, mentions: list[Mention]) -> float:
    start, end, form, known = found
    outside = [place for place in mentions if place.end <= start or place.start >= end]
    home = {known.country_code, ALSO_IN.get(known.country_code, known.country_code)}
    countries = {place.country for place in outside if place.country and place.end in text.breaks}
    towns = [place.towns for place in outside if not place.country and {place.start, place.end} <= text.breaks]
    names = {place.name for place in outside}
    if known.town in names:
        return 2.5 if countries & home else 2 - 2 * bool(countries)
    if form is Form.WITHOUT_TOWN:
        return NEVER
    if countries and not countries & home:
        return -4
    if known.region in names:
        return 1 + 0.5 * bool(countries)
    if countries:
        return 0.5
    return -4 if towns and not any(home & town for town in towns) else 0


def _edge_points(found: Candidate, text: Words, mentions: list[Mention]) -> float:
    """Against a name that may be only a piece of a longer one, as in "Loyola University of Chicago"."""
    start, end, form, known = found
    words, breaks = text.words, text.breaks
    placed = any(
        place.start == end and (place.name in (known.town, known.region) or place.country == known.country_code)
        for place in mentions
    )
    opens = start in breaks
    closes = end in breaks or placed or (end not in text.links and words[end] in AFTER_A_NAME)
    if form is Form.ACRONYM:
        return -0.5 * (not opens and not closes)
    if end - start == 1 and not (opens and closes):
        return NEVER
    if not breaks.isdisjoint(range(start + 1, end)) and not (opens and closes):
        return -2.5 if opens or start + 1 not in breaks else NEVER
    points = 0.0 if closes else NEVER if end in text.links or "hospital" in words[end : end + 2] else -1.25
    if opens:
        return points
    before = words[max(at for at in breaks if at < start) : start]
    if before[-1] == "hospital" or (words[start] == "university" and text.links.isdisjoint((start, start + 1))):
        return NEVER
    return points - (0.5 if start in text.links or UNITS.intersection(before) else 2)
