"""The type of a column, from all of its distinct values. What cannot be read without loss or a guess stays text."""

import re
from collections.abc import Collection, Iterator, Mapping
from itertools import filterfalse, islice
from typing import Any, Literal, NamedTuple

from shared.datasets.dates import NUMERIC, SERIAL, AmbiguousDate, find_order
from shared.datasets.describing.model import Field, FieldType
from shared.datasets.describing.values import all_match, reader, shown
from shared.datasets.rows import DateOrder
from shared.sequences import batched

DecimalMark = Literal["point", "comma"]

# Only a column that is otherwise not text has these for missing values, so Namibia is safe.
MARKERS = ("NA", "N/A", "n/a", "na", "n.a.", "#N/A", "NaN", "nan", "NULL", "null", "None", r"\N", "-", "–", ":", "..")
TRUTHS = (("true", "false"), ("yes", "no"))
# A longer run of digits is an identifier, which spreadsheets and JavaScript would round.
WHOLE = r"(?:0|[1-9]\d{0,14}+)"
GROUPS = ("", ",", ".", " ", "\u00a0", "\u202f", "'", "’")
DOUBTFUL_NUMBER = r"[+-]?(?:0|[1-9]\d{0,2}(?:[.,]\d{3})?)"
TWO_READINGS = "could have decimals or thousands"
CLOCKS = ("", " %H:%M:%S", " %H:%M", "T%H:%M", " %H:%M:%S.%f", " %H:%M:%S%z", " %I:%M %p", " %I:%M:%S %p")
MONTH, DAY = r"[^\W\d_]{3,}\.?", r"\d\d?(?:\.|st|nd|rd|th|er)?"
WHOLE_DATE = re.compile(
    r"(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?"
    rf"(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.] ?\d\d?[-/.] ?\d{{4}}"
    rf"|(?:{DAY}[ -](?:de |of )?{MONTH}|{MONTH} {DAY}),?[ -](?:de )?\d{{4}})"
    r"(?:(?:T|,? )\d\d?:\d\d[\d:.]*(?: ?[AP]M)? ?(?:Z|UTC|GMT)?(?:[+-][\d:]+)?)?"
)
STANDARD_TYPES: tuple[FieldType, ...] = ("date", "datetime", "time", "yearmonth", "duration", "object", "array")
GLANCE = 20
USUAL_SPELLINGS: tuple[dict[str, Any], ...] = (
    {"type": "number"},
    {"type": "number", "decimal_char": ","},
    {"type": "date"},
    {"type": "datetime"},
    *({"type": "date", "format": layout} for layout in ("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y")),
)
PLAIN_DIGITS = re.compile(r"[-+]?[0-9.,]*").fullmatch
DRESSED_NUMBER = re.compile(r"[-+−($€£]{0,2} ?\d[\d.,]*+(?:[-)%€]| [^\W\d_]{1,4}| [%€])?")


class Hints(NamedTuple):
    """What the user says where the values leave doubt."""

    date_order: DateOrder | None = None
    decimal_mark: DecimalMark | None = None


class Inferred(NamedTuple):
    """`values` are those of the cells given, in order, less the field's missing values."""

    field: Field
    values: list[Any]
    doubt: str | None = None


def infer_type(name: str, cells: Collection[str], hints: Hints) -> Inferred:
    """`cells` are distinct and not empty."""
    doubts: list[str] = []
    given = list(cells)
    present = list(map(str.strip, given))
    markers = {marker for marker in MARKERS if marker in cells}
    if present != given:
        markers = {cell for cell, bare in zip(given, present, strict=True) if not bare or bare in MARKERS}
    if markers:
        present = [bare for cell, bare in zip(given, present, strict=True) if cell not in markers]
    for spelling in _candidates(present, hints, doubts) if present else ():
        field = Field(name=name, missing_values=["", *sorted(markers)] if markers else None, **spelling)
        read = reader(field).read
        if read(present[:GLANCE]) and (values := read(present)):
            if re.search(r"(?i)\b(?:date|day)\b", name.replace("_", " ")) and all(map(SERIAL.fullmatch, present)):
                doubts.append("read as numbers, though they may be a spreadsheet's days since 1900")
            return Inferred(field, values, *doubts[:1])
    if all(map(DRESSED_NUMBER.fullmatch, present)) and (odd := min(filterfalse(PLAIN_DIGITS, present), default="")):
        doubts.append(f"kept as text, because a number such as {shown(odd)} has a sign or a unit that is not read")
    return Inferred(Field(name=name), given, *doubts[:1])


def nearest_type(name: str, counts: Mapping[str, int], hints: Hints) -> tuple[Field, list[str]] | None:
    """The type of most cells of a text column, and the distinct cells that are not of it."""
    glance = list(islice(counts, 2 * GLANCE))
    if 3 * sum(cell.lstrip("+-., ")[:1].isdigit() for cell in glance) < len(glance):
        return None
    markers = sorted(marker for marker in MARKERS if marker in counts)
    options = []
    for spelling in USUAL_SPELLINGS:
        read = reader(Field(name=name, **spelling)).read
        likely = (cell for cell in glance if spelling["type"] == "number" or WHOLE_DATE.fullmatch(cell.strip()))
        if 3 * sum(bool(read([cell])) for cell in likely) >= len(glance):
            doubtful = (cell for batch in batched(counts, 10 * GLANCE) if not read(batch) for cell in batch)
            strays = {cell for cell in doubtful if cell not in markers and not read([cell])}
            options.append((sum(counts[cell] for cell in strays), sorted(strays)))
    count, fewest = min(options, default=(0, []))
    if not 0 < count <= sum(counts.values()) / 2:
        return None
    field = infer_type(name, counts.keys() - fewest, hints).field
    return None if field.type == "string" else (field, fewest)


def _candidates(cells: list[str], hints: Hints, doubts: list[str]) -> Iterator[dict[str, Any]]:
    yield from _numbers(cells, hints.decimal_mark, doubts)
    for yes, no in TRUTHS if len(cells) < GLANCE else ():
        true, false = ([cell for cell in sorted(set(cells)) if cell.lower() == word] for word in (yes, no))
        # A column of nothing but NO may be Norway.
        if len(true + false) == len(set(cells)) and (yes == "true" or (true and false)):
            yield {"type": "boolean"} | ({} if yes == "true" else {"true_values": true, "false_values": false})
    for kind in STANDARD_TYPES:
        yield {"type": kind}
    yield {"type": "time", "format": "%H:%M"}
    yield from _dates(cells, hints.date_order, doubts)


def _numbers(cells: list[str], mark: DecimalMark | None, doubts: list[str]) -> Iterator[dict[str, Any]]:
    if all_match(f"-?{WHOLE}", cells):
        yield {"type": "integer"}
    if all_match(r"\+?\d++", cells):
        # Codes with leading zeros, long identifiers or telephone numbers.
        return
    if not mark and all_match(DOUBTFUL_NUMBER, cells) and not all_match(r"[+-]?\d+", cells):
        commas = any("," in cell for cell in cells)
        example = min(cell for cell in cells if "," in cell or "." in cell)
        doubts.append(f"{shown(example)} {TWO_READINGS}, and is {'kept as text' if commas else 'read with decimals'}")
        doubts[-1] += "; say which with --decimal-mark point or --decimal-mark comma"
        if commas:
            return
    for decimal in ",." if mark == "comma" else ".,":
        for group in GROUPS:
            whole = rf"(?:[1-9]\d{{0,2}}(?:{re.escape(group)}\d{{3}})++|{WHOLE})" if group else WHOLE
            # 12E3 is more often a code than a number.
            pattern = rf"[+-]?(?:{whole}|(?=[{decimal}]\d))(?:[{decimal}]\d++(?:[eE]\d\d?)?)?(?:[eE][+-]\d\d?)?"
            if group != decimal and all_match(pattern, cells):
                yield {"type": "number", "decimal_char": decimal, "group_char": group}


def _dates(cells: list[str], order: DateOrder | None, doubts: list[str]) -> Iterator[dict[str, Any]]:
    if not all(WHOLE_DATE.fullmatch(cell) or NUMERIC.match(cell) for cell in islice(cells, GLANCE)):
        return
    layouts = ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d"]
    numeric = NUMERIC.match(cells[0])
    if numeric and len(numeric[4]) == 2 and not order:
        if all_match(r"(?:\d\d?/\d\d?/|\d\d[.-]\d\d[.-])\d\d(?: .*)?", cells):
            doubts.append(f"{shown(min(cells))} has no century, and is kept as text; --date-order reads it as a date")
        return
    if not order:
        try:
            order = find_order(cells)
        except AmbiguousDate as error:
            doubts.append(
                f"{shown(error.value)} could have the day or the month first, and is kept as text;"
                " say which with --date-order dmy or --date-order mdy"
            )
            return
    if numeric:
        layouts = [numeric[2].join([f"%{order[0]}", f"%{order[1]}", "%Y" if len(numeric[4]) == 4 else "%y"])]
    for layout in layouts:
        for clock in CLOCKS:
            yield {"type": "datetime" if clock else "date", "format": layout + clock}
    if _only_dates(cells, order):
        timed = any(":" in cell for cell in cells)
        yield {"type": "datetime" if timed else "date", "format": "any", "date_order": order}


def _only_dates(cells: Collection[str], order: DateOrder) -> bool:
    """The general parser drops unknown words and swaps day and month to fit, which inference must not rely on."""
    for cell in cells:
        numeric = NUMERIC.search(cell)
        if not WHOLE_DATE.fullmatch(cell) or (numeric and int(numeric[1 if order == "mdy" else 3]) > 12):
            return False
    return True
