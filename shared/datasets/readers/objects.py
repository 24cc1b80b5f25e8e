"""JSON and JSON Lines as records, and the records of any format as a table."""

import json
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from shared.datasets.json_records import BLOCK, Number, array_items, line_items, whole_characters
from shared.datasets.readers.source import File, Source
from shared.datasets.rows import MAX_COLUMNS, MAX_NESTING, NULL, BadRow, Row
from shared.datasets.writing.cells import unique_names
from shared.errors import BadInput

# Starts anew at each call, and yields each record with its line.
Records = Callable[[], Iterator[tuple[int, object]]]
KINDS = {str: "string", bool: "boolean", dict: "object", list: "array", Number: "number"}


def _object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """A key that repeats gets a number, where a plain dict would lose its first value."""
    if len(record := dict(pairs)) == len(pairs):
        return record
    keys, values = zip(*pairs, strict=True)
    return dict(zip(unique_names(keys), values, strict=True))


# NaN is how data frames write a missing value, but Infinity is a value.
CONSTANTS = {name: Number(name) for name in ("Infinity", "-Infinity")}
EXACT_DECODER = json.JSONDecoder(
    object_pairs_hook=_object, parse_int=Number, parse_float=Number, parse_constant=CONSTANTS.get, strict=False
)


def jsonl_records(file: File) -> Records:
    return lambda: line_items(file.lines(), EXACT_DECODER, file.first_line)


def json_records(file: File) -> Records:
    if next(file.blocks(), "").lstrip().startswith("[") and not file.options.select:
        return lambda: array_items(file.blocks(BLOCK), file.name, EXACT_DECODER)
    opening = [isinstance(value, dict) for _, value in islice(jsonl_records(file)(), 2)]
    if opening == [True, True] and not file.options.select:
        return jsonl_records(file)
    try:
        return records_within(file, EXACT_DECODER.decode("".join(file.blocks())))
    except json.JSONDecodeError as error:
        if any(opening) and file.suffix != ".json":
            return jsonl_records(file)
        raise BadInput(f"{file.name} has broken JSON on line {error.lineno}, column {error.colno}.") from None
    except RecursionError:
        raise too_deep(file) from None


def records_within(file: File, document: Any) -> Records:
    """The list that the options name, or else the document's only list of objects, or else the document itself.

    Such records have no lines, so they are numbered.
    """
    path = file.options.select
    if not path and len(lists := list(_lists(document, 3))) > 1:
        raise BadInput(f"{file.name} has several lists of objects ({', '.join(lists[:20])}); choose one with --select.")
    if not path and lists:
        path = lists[0]
        file.notes.append(f"The records are those under {path}; --select sets another key, or . for the whole file.")
    for key in filter(None, (path or "").split(".")):
        if not isinstance(document, dict) or key not in document:
            raise BadInput(f"{file.name} has nothing under {path}.")
        document = document[key]
    return lambda: enumerate(document if isinstance(document, list) else [document], 1)


def _lists(value: object, depth: int) -> Iterator[str]:
    for key, inner in value.items() if isinstance(value, dict) and depth else ():
        if isinstance(inner, list) and inner and isinstance(inner[0], dict):
            yield key
        yield from (f"{key}.{path}" for path in _lists(inner, depth - 1))


def too_deep(file: File) -> BadInput:
    return BadInput(f"{file.name} is nested more than {MAX_NESTING} levels deep.")


def tabulate(file: File, records: Records) -> Source:
    """The header has every key, in the order in which they appear. A nested value is a cell of JSON text."""
    found: dict[str, set[type]] = {}
    shapes: set[tuple[object, ...]] = set()
    for _, record in records():
        if isinstance(record, dict) and (shape := (*record, *map(type, record.values()))) not in shapes:
            if len(shapes) < MAX_COLUMNS:
                shapes.add(shape)
            if record.keys() > found.keys():
                # A key that earlier records left out goes where this record has it.
                found = {key: found.get(key, set()) for key in record}
            for key, value in record.items():
                found.setdefault(key, set()).update([type(value)] if value is not None else [])
            if len(found) > MAX_COLUMNS:
                break
    if not found:
        raise BadInput(f"{file.name} holds no objects with named values, which a table's rows are made from.")
    keys = list(found)

    def cell(value: Any) -> str:
        if isinstance(value, str):
            return str(value) if value.isascii() else whole_characters(value)
        return NULL if value is None else whole_characters(_as_json(file, value, MAX_NESTING))

    def rows() -> Iterator[Row | BadRow]:
        for line, record in records():
            if isinstance(record, dict):
                yield Row(line, [cell(record.get(key)) for key in keys])
            else:
                yield BadRow(line, "it is not a whole object")

    types = [KINDS[kinds.pop()] if len(kinds) == 1 else "string" for kinds in found.values()]
    return Source(list(map(whole_characters, keys)), rows, types)


def _as_json(file: File, value: object, depth: int) -> str:
    """As `json.dumps`, but a number keeps its spelling."""
    if not depth:
        raise too_deep(file)
    if isinstance(value, dict):
        pairs = (f"{_as_json(file, key, depth)}: {_as_json(file, inner, depth - 1)}" for key, inner in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(_as_json(file, inner, depth - 1) for inner in value) + "]"
    return value if isinstance(value, Number) else json.dumps(value, ensure_ascii=False)
