"""Turns a picture such as `s6|i5|@F2.3` into fields. docs/datasets-formats.md has the language."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from shared.datasets.options import known_encoding
from shared.datasets.pictures import values
from shared.errors import BadInput

N = r"[1-9]\d{0,3}"
DECIMAL = rf"(?P<point>[fF])(?P<whole>\d{{1,4}})?(?:(?P<mark>[.,])(?P<places>\d{{1,4}})?)?(?:e(?P<exponent>{N}))?"
TOKEN = re.compile(
    rf"""(?: \|(?P<junk>{N})?
    | (?P<defined>[\^/])
    | (?P<geo>@)? (?P<before>-)? (?:
        (?(geo) (?P<dms>d\d?(?:m\d?(?:s\d?)?)?) | (?P<base>[ixob])(?P<digits>{N})? ) | {DECIMAL}
      ) (?(geo) (?(before)|(?P<after>-)?) )
    | (?P<text>[sScB])(?P<length>{N})?
    | %\[(?P<spaced>[^]]+)\] | (?P<date>%[a-zA-Z](?:[-/:.T]?%[a-zA-Z])*)
    | (?P<sign>-)
    ) (?P<extras>(?:\[[^]]*\])*)""",
    re.VERBOSE,
)
BASES = {"i": (10, "a whole number"), "x": (16, "hexadecimal"), "o": (8, "octal"), "b": (2, "binary")}
DATE_WIDTHS = {"Y": 4, "z": 5, "f": 6, **dict.fromkeys("jba", 3), **dict.fromkeys("ymdHIMSp", 2)}


@dataclass(frozen=True)
class Field:
    """`width` counts bytes, or characters if `wide`. Junk has no `read`. `kind` is a Table Schema type."""

    token: str
    width: int
    read: Callable[[str], str] | None = None
    kind: str = "string"
    meaning: str = "text"
    wide: bool = False
    raw: bool = False
    encoding: str | None = None
    pattern: re.Pattern[str] | None = None
    missing: tuple[str, ...] = ()


def parse_picture(picture: str, typedefs: Sequence[str] = ()) -> list[Field]:
    left = list(typedefs)
    fields = list(_fields(picture, left))
    if left:
        raise BadInput(f"The picture has no ^ or / for the typedef {left[0]}.")
    if not any(field.read for field in fields):
        raise BadInput("The picture has no field.")
    return fields


def _fields(picture: str, typedefs: list[str]) -> Iterator[Field]:
    at = 0
    while (at := len(picture) - len(picture[at:].lstrip())) < len(picture):
        try:
            if not (token := TOKEN.match(picture, at)):
                raise ValueError("this is reserved" if picture[at] in "*#" else "no field starts like this")
            if token["defined"] and not typedefs:
                raise ValueError("no typedef is left for this")
            if token["defined"] == "^":
                fields = list(_fields(typedefs.pop(0), []))
            elif token["defined"]:
                fields = [Field("/", 0, str.strip, meaning=f"/{typedefs[0]}/", pattern=re.compile(typedefs.pop(0)))]
            else:
                fields = [_field(token)]
            yield from (_with_extras(field, token["extras"]) for field in fields)
        except (ValueError, re.error) as error:
            raise BadInput(f"The picture is wrong at column {at + 1}, '{picture[at : at + 12]}': {error}.") from None
        at = token.end()


def _with_extras(field: Field, extras: str) -> Field:
    for extra in re.findall(r"\[([^]]*)\]", extras):
        if extra.startswith("missing="):
            field = replace(field, missing=(*field.missing, extra.removeprefix("missing=").strip()))
        else:
            field = replace(field, encoding=known_encoding(extra))
    return field


def _field(token: re.Match[str]) -> Field:
    make = partial(Field, token[0])
    if token[0].startswith("|"):
        return make(int(token["junk"] or 1))
    if token["sign"]:
        return make(1, values.sign, "integer", "a sign", raw=True)
    if pattern := token["spaced"] or token["date"]:
        return _date(token[0], pattern)
    width = int(token["length"] or 1)
    if token["text"] == "c":
        kind = "integer" if width == 1 else "string"
        return make(width, lambda text: " ".join(str(ord(byte)) for byte in text), kind, raw=True)
    if token["text"] == "B":
        return make(width, values.bits, meaning="a string of bits")
    if token["text"]:
        return make(width, str.strip, wide=token["text"] == "S")
    number = _number(token)
    return _with_sign(number, token) if token["geo"] or token["before"] else number


def _number(token: re.Match[str]) -> Field:
    make = partial(Field, token[0])
    if token["base"]:
        base, meaning = BASES[token["base"]]
        return make(int(token["digits"] or 1), partial(values.integer, base), "integer", meaning)
    if token["dms"]:
        widths = [int(width or 2) for width in re.findall(r"[dms](\d?)", token["dms"])]
        return make(sum(widths), partial(values.degrees, widths), "number")
    places = int(token["places"] or 0)
    width = int(token["whole"] or 1) + places
    if token["point"] == "F" and token["exponent"]:
        raise ValueError("a fixed-point number has no exponent")
    if token["point"] == "F":
        return make(width, partial(values.fixed, places), "number", "a number without its point")
    width += bool(token["places"]) + (1 + int(token["exponent"]) if token["exponent"] else 0)
    return make(width, partial(values.floating, token["mark"] or "."), "number", "a number")


def _with_sign(number: Field, token: re.Match[str]) -> Field:
    """A sign has a column of its own. A coordinate that is drawn with decimals has one without asking."""
    digits, after = number.read or str, bool(token["after"])
    marks = (values.NEGATIVE, values.POSITIVE) if token["geo"] else ("-", " +")
    drawn = bool(token["before"] or after)
    own_column = drawn or bool(token["places"])

    def read(text: str) -> str:
        mark, rest = (text[-1], text[:-1]) if after else (text[0], text[1:])
        # An implied sign may also stand right before the digits.
        separate = drawn or (own_column and mark in "NnEeSsWw")
        return values.signed(mark, digits(rest), *marks) if separate else digits(text)

    meaning = "a coordinate" if token["geo"] else f"a sign and {number.meaning}"
    return replace(number, width=number.width + own_column, read=read, meaning=meaning)


def _date(token: str, pattern: str) -> Field:
    letters = re.findall("%(.)", pattern)
    if unknown := [letter for letter in letters if letter not in DATE_WIDTHS]:
        raise ValueError(f"%{unknown[0]} has no fixed width")
    if len(set(letters)) < len(letters):
        raise ValueError("a part of the date comes twice; write two dates as %[…]%[…]")
    width = len(pattern) + sum(DATE_WIDTHS[letter] - 2 for letter in letters)
    year, day, clock = (bool(set(letters) & set(part)) for part in ("Yy", "dj", "HI"))
    kind = ("datetime" if clock else "date") if year and day else "time" if clock and not (year or day) else "string"
    return Field(token, width, partial(values.moment, pattern, kind), kind, "a date or time")
