"""Finding the organisations that an affiliation names."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from shared.research.affiliations.words import Words


class Institute(NamedTuple):
    id: str
    name: str
    country: str | None
    latitude: float | None
    longitude: float | None


class Matcher:
    def __init__(self, records: Iterable[Mapping[str, Any]]) -> None:
        self.institutes: dict[str, Institute] = {}
        self.names: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for record in records:
            place = record["locations"][0]["geonames_details"]
            name = next(name["value"] for name in record["names"] if "ror_display" in name["types"])
            self.institutes[record["id"]] = Institute(
                record["id"], name, place["country_code"], place["lat"], place["lng"]
            )
            self.names[Words(name).words].add(record["id"])

    def match(self, affiliation: str) -> list[Institute]:
        found = (self.names.get(Words(part).words, set()) for part in affiliation.split(","))
        return [self.institutes[key] for keys in found if len(keys) == 1 for key in keys]
