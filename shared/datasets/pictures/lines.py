"""Cuts a line into cells by a picture's fields."""

import codecs
import re
from collections.abc import Sequence

from shared.datasets.pictures.language import Field
from shared.datasets.rows import NULL

# By old habit, a number field that is full of nines after a minus has no value. A short one could be a real -99.
NINES = re.compile(r"-9{4,}|-9{2,}[.,]9{2,}|-9{3,}[.,]9")


class Misfit(Exception):
    """Says at which column a line does not fit."""


class Cutter:
    """A line is given as Latin-1 text, which has a character for each byte. `missing` replaces the rule of nines."""

    def __init__(self, fields: Sequence[Field], encoding: str, missing: Sequence[str] | None) -> None:
        self.fields, self.encoding, self.missing = fields, encoding, missing
        self.width = sum(field.width for field in fields)

    def cut(self, line: str) -> list[str]:
        cells, at, plain = [], 0, line.isascii()
        for field in self.fields:
            start, end = at, at + field.width
            text = line[start:end]
            try:
                if field.pattern or (field.read and not field.raw and (field.encoding or not plain)):
                    text, end = self._decode(field, line, start)
                at = end
                if field.read is None:
                    continue
                if field.raw:
                    cells.append(field.read(text) if text else NULL)
                elif self._is_missing(field, text.strip()):
                    cells.append(NULL)
                elif len(line) < end and field.kind != "string" and (text[0] in " +0" or field.token[0] in "@F%"):
                    # Only a plain number may be set to the left of its field.
                    raise Misfit(f"the line ends inside {field.token}, which starts at column {start + 1}")
                else:
                    cells.append(field.read(text.ljust(field.width)))
            except UnicodeError:
                raise Misfit(f"at column {start + 1}, {field.token} cuts a character; S counts characters") from None
            except ValueError:
                shown = text or line[start : start + 12]
                raise Misfit(f"at column {start + 1}, {shown!r} is not {field.meaning} ({field.token})") from None
        if line[at:].strip():
            hint = "" if plain else "; s counts bytes, and S characters"
            raise Misfit(f"at column {at + 1}, the line goes on after the picture ends{hint}")
        return cells

    def _is_missing(self, field: Field, text: str) -> bool:
        if not text or text in field.missing or text in (self.missing or ()):
            return True
        by_habit = self.missing is None and not field.missing and field.kind in ("integer", "number")
        return by_habit and len(text) == field.width and bool(NINES.fullmatch(text))

    def _decode(self, field: Field, line: str, start: int) -> tuple[str, int]:
        """The field's text, and the byte at which it ends."""
        encoding = field.encoding or self.encoding
        if field.pattern:
            if not (found := field.pattern.match(line[start:].encode("latin-1").decode(encoding))):
                raise ValueError
            return found[min(1, field.pattern.groups)] or "", start + len(found[0].encode(encoding))
        if not field.wide:
            return line[start : start + field.width].encode("latin-1").decode(encoding), start + field.width
        decoder, text, end = codecs.getincrementaldecoder(encoding)(), "", start
        while len(text) < field.width and end < len(line):
            text += decoder.decode(line[end].encode("latin-1"))
            end += 1
        return text + decoder.decode(b"", final=True), end
