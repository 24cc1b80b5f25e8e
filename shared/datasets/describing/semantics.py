"""What values mean, beyond how they are stored. One value can be of several semantic types."""

import re
from collections.abc import Callable, Collection, Mapping
from ipaddress import ip_address
from itertools import islice
from typing import NamedTuple

from shared.places.countries import country_code

DECIMAL = r"[+-]?\d+(?:\.\d+)?"
DAY = r"\d{4}-\d\d-\d\d(?:T[\d:.]+(?:Z|[+-]\d\d:\d\d)?)?"
DURATION = r"-?P(?=.)(?:\d+Y)?(?:\d+M)?(?:\d+W)?(?:\d+D)?(?:T(?=.)(?:\d+H)?(?:\d+M)?(?:\d+(?:\.\d+)?S)?)?"
URL = r"(?i:https?|ftps?|s3)://[^\s/?#]++\S*+"
EMAIL = r"[^\s@]++@[^\s@.]++(?:\.[^\s@.]++)++"
OCTET = r"(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)"
IPV4 = re.compile(rf"(?:{OCTET}\.){{3}}{OCTET}")
RANGE = re.compile(rf"({DECIMAL}) ?(?:-|–|\.\.|to) ?({DECIMAL})")
POINT = re.compile(r"([+-]?\d+\.\d+)(?:, ?| )([+-]?\d+\.\d+)")
ANGLE = r"""\d{1,3}(?:\.\d+)?°? ?(?:\d\d?(?:\.\d+)?['′] ?)?(?:\d\d?(?:\.\d+)?["″] ?)?"""
EDGE = re.compile(r"(\w+) ?(?:->|--|→) ?(\w+)")
COMPANY = re.compile(r"\b(?:Ltd|Inc|LLC|plc|GmbH|AG|SA|SpA|BV|NV|AB|Oy|eV|ASBL|Universit\w+|Institut\w*|Association)\b")
# Names are judged by their look, for which the first values are enough.
SAMPLE = 200


def _like(pattern: str) -> Callable[[str], object]:
    return re.compile(pattern, re.DOTALL).fullmatch


def _shape(name: str) -> str:
    """Well-known text or GeoJSON."""
    return rf'(?i:(?:MULTI)?{name} ?Z?M? ?\([-+\d\s.,()e]+\)|\{{(?=.*"type": ?"(?:Multi)?{name}").*\}})'


def _is_address(value: str) -> bool:
    try:
        return bool(IPV4.fullmatch(value) or ip_address(value))
    except ValueError:
        return False


def _is_range(value: str) -> bool:
    found = RANGE.fullmatch(value)
    return found is not None and not re.search(r"(?<![\d.])0\d", value) and float(found[1]) <= float(found[2])


def _within(limit: int) -> Callable[[str], bool]:
    def test(value: str) -> bool:
        try:
            return abs(float(value.replace(",", "."))) <= limit
        except ValueError:
            return bool(re.fullmatch(f"{ANGLE}[{'NS' if limit == 90 else 'EW'}]", value))

    return test


def _is_point(value: str) -> bool:
    if found := POINT.fullmatch(value):
        near, far = sorted(abs(float(angle)) for angle in found.groups())
        return near <= 90 and far <= 180
    return bool(re.fullmatch(f"{ANGLE}[NS],? ?{ANGLE}[EW]|{_shape('Point')}", value))


def _edges(value: str) -> list[tuple[str, str]]:
    found = [EDGE.fullmatch(part.strip()) for part in re.split("[;,]", value.rstrip(";"))]
    return [(edge[1], edge[2]) for edge in found if edge] if all(found) else []


def is_forest(parents: Mapping[str, str]) -> bool:
    """Whether following parents always ends."""
    walks: dict[str, str] = {}
    for start in parents:
        node = start
        while node in parents and node not in walks:
            walks[node] = start
            node = parents[node]
            if walks.get(node) == start:
                return False
    return True


def _is_tree(value: str) -> bool:
    """Newick's notation, or edges that lead from one root to every node once."""
    if value.startswith("(") and value.endswith(";"):
        return value.count("(") == value.count(")")
    edges = _edges(value)
    parents = {child: parent for parent, child in edges}
    return len(parents) == len(edges) and len(set(parents.values()) - set(parents)) == 1 and is_forest(parents)


def _is_name(value: str) -> bool:
    return any(map(str.isalpha, value)) and "@" not in value and "://" not in value


class Semantic(NamedTuple):
    """A value must pass `test`. Where there is a `header`, the type is only inferred for a column so named."""

    test: Callable[[str], object] | None = None
    header: str = ""
    implies: tuple[str, ...] = ()


SEMANTICS = {
    "date": Semantic(),
    "time": Semantic(),
    "duration": Semantic(_like(rf"{DURATION}|(?:\d+(?:\.\d+)? ?(?:h|min|s|(?:second|minute|hour|day|week)s?) ?)++")),
    "date-range": Semantic(_like(rf"{DAY} ?(?:/|–|\.\.|to|- ) ?(?:{DAY}|{DURATION})"), implies=("range",)),
    "number-range": Semantic(_is_range, implies=("range",)),
    "range": Semantic(),
    "latitude": Semantic(_within(90), "lat|latitude", ("coordinate",)),
    "longitude": Semantic(_within(180), "lon|lng|long|longitude", ("coordinate",)),
    "point": Semantic(_is_point, implies=("coordinate",)),
    "coordinate": Semantic(),
    "region": Semantic(_like(_shape("Polygon")), implies=("path", "graph")),
    "path": Semantic(_like(_shape("(?:LineString|Polygon)")), implies=("graph",)),
    "country": Semantic(country_code, "country|countries|ctry|nation|land|pays|país|paese|kraj", ("place",)),
    "place": Semantic(_is_name, "place|city|town|village|municipality|county|province|region|location|capital"),
    "url": Semantic(_like(URL)),
    "email": Semantic(_like(EMAIL)),
    "ip-address": Semantic(_is_address),
    "person": Semantic(_is_name, "person|author|surname|(?:first|last|full|given|family) ?name", ("entity",)),
    "organisation": Semantic(_is_name, "organi[sz]ation|company|institution|employer|publisher", ("entity",)),
    "entity": Semantic(),
    "tree": Semantic(_is_tree, implies=("graph",)),
    "edges": Semantic(_edges, implies=("graph",)),
    "graph": Semantic(),
}


def check_semantic(name: str) -> str:
    if name not in SEMANTICS:
        raise ValueError(f"{name} is not one of the semantic types {', '.join(SEMANTICS)}")
    return name


def find_semantics(header: str, kind: str, values: Collection[str]) -> list[str]:
    """Those that every one of a column's distinct values has. `kind` is its Table Schema type."""
    words = re.sub(r"[\W_]+", " ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header)).lower()
    found = {"date": ["date"], "datetime": ["date", "time"], "yearmonth": ["date"], "time": ["time"]}.get(kind, [])
    if found or not values or kind == "boolean":
        return found
    for name, (test, hint, implies) in SEMANTICS.items():
        likely = not hint or re.search(rf"\b(?:{hint})\b", words) or _speak_for_themselves(name, values)
        if test and likely and all(map(test, values)):
            found += [name, *implies]
    return list(dict.fromkeys(found))


def _speak_for_themselves(name: str, values: Collection[str]) -> bool:
    sample = list(islice(values, SAMPLE))
    if name == "country":
        # Codes in lower case are more often languages.
        return len(sample) > 1 and all(value[0].isupper() and country_code(value, ("en",)) for value in sample)
    return name == "organisation" and 2 * sum(
        len(value) < 80 and bool(COMPANY.search(value.replace(".", ""))) for value in sample
    ) > len(sample)
