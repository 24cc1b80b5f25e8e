"""YAML, built from the parser's events: no tag runs anything, and NO, 010 and 1:30 stay the text that they are."""

from collections.abc import Iterator
from typing import Any

import yaml

from shared.datasets.json_records import Number
from shared.datasets.readers.objects import Records, records_within, too_deep
from shared.datasets.readers.source import File
from shared.datasets.rows import MAX_NESTING
from shared.datasets.writing.cells import is_literal
from shared.errors import BadInput

STANDARD = "tag:yaml.org,2002:"
PLAIN_TAGS = {
    None,
    "!",
    *(STANDARD + name for name in ("str", "int", "float", "bool", "null", "timestamp", "map", "seq")),
}
WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
# Aliases of aliases grow exponentially. They may add this many characters, and 20 times the file's size.
ALIAS_ALLOWANCE = 5_000_000


def yaml_records(file: File) -> Records:
    first = _Builder(file)
    records = first.records()
    _, value = next(records, (0, None))
    if first.listed or next(records, None):
        if file.options.select:
            raise BadInput(f"{file.name} is a list of records, to which --select does not apply.")
        return lambda: _Builder(file).records()
    return records_within(file, value)


class _Builder:
    def __init__(self, file: File) -> None:
        self.file, self.listed, self.size = file, False, 0
        self.anchors: dict[str, tuple[object, int]] = {}
        self.most = ALIAS_ALLOWANCE + 20 * file.path.stat().st_size

    def records(self) -> Iterator[tuple[int, object]]:
        """The items of a document that is a list, and any other document whole."""
        try:
            with self.file.path.open(encoding=self.file.encoding) as text:
                events: Iterator[Any] = yaml.parse(text, yaml.CSafeLoader)
                for event in events:
                    if isinstance(event, yaml.SequenceStartEvent) and not self.listed:
                        self._check_tag(event)
                        self.listed = True
                    elif isinstance(event, yaml.DocumentStartEvent):
                        self.listed = False
                    elif isinstance(event, yaml.NodeEvent):
                        line = event.start_mark.line + 1 if event.start_mark else 0
                        if (value := self._value(event, events, MAX_NESTING)) is not None:
                            yield line, value
        except (yaml.YAMLError, UnicodeError) as error:
            mark = getattr(error, "problem_mark", None)
            place = f" on line {mark.line + 1}, column {mark.column + 1}" if mark else ""
            raise BadInput(f"{self.file.name} has broken YAML{place}.") from None

    def _value(self, event: Any, events: Iterator[Any], depth: int) -> Any:
        if not depth:
            raise too_deep(self.file)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event)
        self._check_tag(event)
        before = self.size
        self.size += 1
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            value = text = event.value
            self.size += len(text)
            if not event.style and event.tag != f"{STANDARD}str":
                value = Number(text) if is_literal(text, "number") else WORDS.get(text.lower(), text)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = []
            while not isinstance(inner := next(events), yaml.SequenceEndEvent):
                value.append(self._value(inner, events, depth - 1))
        else:
            value = self._mapping(events, depth - 1)
        if event.anchor:
            self.anchors[event.anchor] = value, self.size - before
        return value

    def _mapping(self, events: Iterator[Any], depth: int) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        while not isinstance(key := next(events), yaml.MappingEndEvent):
            if not isinstance(key, yaml.ScalarEvent) or key.value in own:
                raise self._refuse(key, "a key is repeated, or is not plain text")
            self._value(key, events, depth + 1)
            value = self._value(next(events), events, depth)
            sources = value if isinstance(value, list) else [value]
            if key.value == "<<" and not key.style and all(isinstance(source, dict) for source in sources):
                merged = {name: inner for source in reversed(sources) for name, inner in source.items()}
            else:
                own[key.value] = value
        return merged | own

    def _alias(self, event: Any) -> object:
        if event.anchor not in self.anchors:
            raise self._refuse(event, "an alias refers to nothing, or to itself")
        value, size = self.anchors[event.anchor]
        self.size += size
        if self.size > self.most:
            raise self._refuse(event, "its aliases expand to far more than the file holds")
        return value

    def _check_tag(self, event: Any) -> None:
        if event.tag not in PLAIN_TAGS:
            raise self._refuse(event, f"the tag {event.tag[:80].replace(STANDARD, '!!')} is not allowed")

    def _refuse(self, event: Any, reason: str) -> BadInput:
        return BadInput(f"{self.file.name}, line {event.start_mark.line + 1}: {reason}.")
