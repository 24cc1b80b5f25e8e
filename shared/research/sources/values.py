"""Values as the sources spell them. What cannot be read raises ValueError, whose text is the reason given."""

import re
from collections.abc import Iterable, Iterator
from typing import Any
from unicodedata import normalize
from urllib.parse import unquote

from shared.datasets.dates import parse_date
from shared.datasets.describing.inference import MARKERS
from shared.datasets.describing.values import shown
from shared.datasets.json_records import whole_characters
from shared.datasets.rows import DateOrder

# FP7's tables hide some amounts behind xxxxx.
MISSING = frozenset({*MARKERS, "", "xxxxx", "unknown", "Unknown"})
GROUPED = re.compile(r"-?[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*(?P<decimals>(?!\1)[.,]\d+)?")
PLAIN = re.compile(r"-?\d{1,18}([.,]\d+)?([eE]\+?\d\d?)?")
ROUNDED = re.compile(r"\d([.,]\d+)?[eE]\+\d+")
DOI = re.compile(r"10\.\d{4,9}/\S+")
PARTIAL_DAY = re.compile(r"([12]\d{3})(?:-(\d\d)|\.0)?")


def text(value: object) -> str | None:
    """On one line. Anything but text counts as missing."""
    if not isinstance(value, str):
        return None
    return " ".join(normalize("NFC", whole_characters(value)).replace("\0", "").split()) or None


def every(value: object, *path: str) -> Iterator[Any]:
    """What lies under the keys, through any lists. A null or another shape than expected holds nothing."""
    for item in value if isinstance(value, list) else [value]:
        if path and isinstance(item, dict):
            yield from every(item.get(path[0]), *path[1:])
        elif not path and item is not None:
            yield item


def texts(value: object, *path: str) -> list[str]:
    return distinct(map(text, every(value, *path)))


def first(value: object, *path: str) -> str | None:
    return next(filter(None, map(text, every(value, *path))), None)


def distinct(values: Iterable[str | None]) -> list[str]:
    return list(dict.fromkeys(filter(None, values)))


def split(value: str | None, separators: str = ";") -> list[str]:
    """At the first of the separators that the value holds."""
    mark = next((mark for mark in separators if mark in (value or "")), separators[0])
    return distinct(map(text, (value or "").split(mark)))


def identifier(value: str | None) -> str | None:
    """A number that is a key. Some programs save 101 as 101.0, and spreadsheets round a long one."""
    if ROUNDED.fullmatch(value or ""):
        raise ValueError(f"the id {value} was rounded by a spreadsheet; load the file as it was downloaded")
    return value and re.sub(r"^(\d+)[.,]0{1,2}$", r"\1", value)


def amount(value: str | None) -> float | None:
    """With a decimal point or comma. Money has two decimals, so 250,000 and 250.000 are both thousands."""
    if (bare := re.sub(r"[\s'’€$]", "", value or "")) in MISSING:
        return None
    if grouped := GROUPED.fullmatch(bare):
        bare = bare.replace(grouped[1], "")
    if not PLAIN.fullmatch(bare):
        raise ValueError(f"{shown(value or '')} is not a number")
    return float(bare.replace(",", "."))


def count(value: str | None) -> int | None:
    if (number := amount(value)) is not None and not (number.is_integer() and abs(number) < 2**31):
        raise ValueError(f"{shown(value or '')} is not a count")
    return None if number is None else int(number)


def day(value: str | None, order: DateOrder = "dmy") -> str | None:
    """A year or a month counts as its first day. PATSTAT writes the year 9999 for a missing date."""
    if value is None or value in MISSING:
        return None
    partial = PARTIAL_DAY.fullmatch(value)
    if not (moment := parse_date(f"{partial[1]}-{partial[2] or '01'}-01" if partial else value, order)):
        raise ValueError(f"{shown(value)} is not a date")
    return None if moment.year == 9999 else moment.date().isoformat()


def year(value: str | None) -> int | None:
    found = re.search(r"(?<!\d)(19|20)\d\d(?!\d)", value or "")
    return int(found[0]) if found else None


def doi(value: str | None) -> str | None:
    found = DOI.search(unquote(value or ""))
    return found[0].rstrip(".,;").lower() if found else None


def point(latitude: str | None, longitude: str | None) -> dict[str, Any]:
    """Nothing for a place that is not on the map, or that a geocoder left at 0, 0."""
    try:
        north, east = (float((part or "").replace(",", ".").replace("−", "-")) for part in (latitude, longitude))
    except ValueError:
        return {}
    return {"latitude": north, "longitude": east} if (north or east) and abs(north) <= 90 >= abs(east) / 2 else {}


def required(value: str | None, what: str) -> str:
    if not value:
        raise ValueError(f"it has no {what}")
    return value
