"""JSON Lines, or a JSON array, with an object for each row."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from shared.datasets.rows import BadRow, Row, filled
from shared.errors import BadInput

# Comments or a code fence may stand above JSON Lines, and are then reported as any unreadable line is.
OPENING = re.compile(r'\s*(\[\s*|((//|#|```)[^\n]*\n\s*)*)\{\s*"')
OPENING_BYTES = 4096
NO_RECORDS = "holds JSON, but neither an object on each line nor an array of objects."
BETWEEN_ITEMS = re.compile(r"\s*,?\s*")
SURROGATE = re.compile("[\ud800-\udfff]")
# Numbers keep their spelling: 2503.10 and 2503.1 are different ids.
DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False)


def is_json(start: bytes) -> bool:
    """`start` is the first OPENING_BYTES of a file."""
    return bool(OPENING.match(start.decode(json.detect_encoding(start), errors="replace")))


class JsonRecords:
    """`header` has every key, in the order in which they appear. A nested value is a cell of JSON text."""

    def __init__(self, path: Path, name: str) -> None:
        self.path = path
        self.name = name
        with path.open("rb") as file:
            start = file.read(OPENING_BYTES)
        self.encoding = json.detect_encoding(start)
        self.array = start.decode(self.encoding, errors="replace").lstrip().startswith("[")
        self.header = list({key: None for _, value in self._values() if isinstance(value, dict) for key in value})
        if not self.header:
            raise BadInput(f"{name} {NO_RECORDS}")

    def __iter__(self) -> Iterator[Row | BadRow]:
        for line, value in self._values():
            if not isinstance(value, dict):
                yield BadRow(line, "it is not a whole JSON object")
            elif filled(cells := [_as_text(value.get(key)) for key in self.header]):
                yield Row(line, cells)

    def _values(self) -> Iterator[tuple[int, object]]:
        try:
            with self.path.open(encoding=self.encoding) as file:
                if self.array:
                    yield from self._items(file.read())
                else:
                    yield from ((number, _decode(line)) for number, line in enumerate(file, 1) if not line.isspace())
        except UnicodeError:
            raise BadInput(f"{self.name} has bytes that are not {self.encoding} text; save it as UTF-8.") from None

    def _items(self, text: str) -> Iterator[tuple[int, object]]:
        line, counted, end = 1, 0, text.index("[") + 1
        try:
            while (gap := BETWEEN_ITEMS.match(text, end)) and not text.startswith("]", start := gap.end()):
                line, counted = line + text.count("\n", counted, start), start
                value, end = DECODER.raw_decode(text, start)
                yield line, value
        except (ValueError, RecursionError):
            raise BadInput(f"{self.name} has broken JSON in the item that starts on line {line}.") from None
        if text[start + 1 :].strip():
            raise BadInput(f"{self.name} goes on after the end of its JSON array.")


def _decode(line: str) -> object:
    try:
        return DECODER.decode(line)
    except (ValueError, RecursionError):
        return None


def _as_text(value: object) -> str:
    text = value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)
    # JSON can spell half a character, which no encoding can write.
    return text if text.isascii() else SURROGATE.sub("\ufffd", text)
