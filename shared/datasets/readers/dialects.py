"""Delimited text with any of the options of MySQL's LOAD DATA."""

import csv
import re
from collections.abc import Iterable, Iterator

from shared.datasets.delimited import Dialect
from shared.datasets.rows import MAX_CELL_CHARACTERS, NULL

ESCAPED = {"0": "\0", "b": "\b", "n": "\n", "r": "\r", "t": "\t", "Z": "\x1a"}


class LoadData(Dialect):
    """An empty `quote`, `escape` or `start` means none, and an empty `end` means any usual line end.

    An escape that was only `guessed` applies to quotes and to itself, which spares a path such as C:\\temp.
    """

    def __init__(
        self,
        separator: str,
        quote: str = '"',
        escape: str = "",
        start: str = "",
        end: str = "",
        *,
        padded: bool = False,
        guessed: bool = False,
    ) -> None:
        super().__init__(separator, padded=padded)
        self.quote, self.escape, self.start, self.end = quote, "" if escape == quote else escape, start, end
        self.usual = (
            len(separator) == 1 and separator not in '"\r\n' and quote == '"' and not (self.escape + start + end)
        )
        between, mark = re.escape(separator), re.escape(quote) or "(?!)"
        escaped = re.escape(self.escape) if self.escape else "(?!)"
        escaped += f'[{re.escape(escape + quote)}"]' if guessed else "."
        self.null = f"{escape}N" if self.escape and not guessed else None
        ending = rf"(?:{re.escape(end)})?\Z" if end else r"\r?\n?\Z"
        space = " *" if padded else ""
        inside = f"(?:{escaped}|{mark}{mark}|(?!{mark}).)*+"
        plain = f"(?:{escaped}|(?!{between}|{ending}).)*+"
        self._opening = re.compile(f"{space}({mark})?")
        self._inside, self._plain = re.compile(inside, re.S), re.compile(plain, re.S)
        self._after = re.compile(f"({between})|{ending}")
        self._escapes = re.compile(f"{escaped}|({mark}){mark}", re.S)
        self._plain_escapes = re.compile(f"{escaped}()", re.S)
        self._typed = re.compile(
            f"(?: *{mark}(?P<strict>{inside}){mark} *"
            f"|{space}{mark}(?P<loose>(?:(?!{between}{space}{mark}).)*?){mark}"
            f"|{space}(?P<plain>(?:{mark}(?:(?!{mark}|{between}).)*+{mark}|(?! *{mark})){plain}))"
            f"(?:(?P<more>{between})|{ending})",
            re.S,
        )

    def read(self, lines: Iterable[str]) -> Iterator[list[str]]:
        if self.usual:
            return super().read(lines)
        source = iter(lines)
        return (self._record(line, source) if self.start in line else [] for line in source)

    def salvage(self, line: str) -> list[str] | None:
        """The cells of a line whose quotation marks inside quoted cells were not doubled."""
        if not self.escape and f"\\{self.quote}" in line:
            return None
        cells, at = [], line.find(self.start) + len(self.start)
        while found := self._typed.match(line, at):
            if found["strict"] is None:
                cells.append(self._unescape(found["loose"] or found["plain"] or "", quoted=False))
            else:
                cells.append(self._unescape(found["strict"], quoted=True))
            if not found["more"]:
                return cells
            at = found.end()
        return None

    def _record(self, line: str, lines: Iterator[str]) -> list[str]:
        cells, at = [], line.find(self.start) + len(self.start)
        while opening := self._opening.match(line, at):
            quoted, at, pieces, size = bool(opening[1]), opening.end(), [], 0
            while piece := (self._inside if quoted else self._plain).match(line, at):
                pieces.append(piece[0])
                at, size = piece.end(), size + len(piece[0])
                if size > MAX_CELL_CHARACTERS:
                    raise csv.Error("field limit")
                # A cell goes on in the next line if its quote is open or the line's end is escaped.
                if at < len(line) or not (quoted or line.endswith(self.end or "\n")):
                    break
                if not (line := next(lines, "")):
                    raise csv.Error("the file ends inside a cell")
                at = 0
            if not (after := self._after.match(line, at + quoted)):
                raise csv.Error("a quotation mark is out of place")
            cells.append(self._unescape("".join(pieces), quoted=quoted))
            if not after[1]:
                break
            at = after.end()
        return cells

    def _unescape(self, text: str, *, quoted: bool) -> str:
        if text == self.null:
            return NULL
        escapes = self._escapes if quoted else self._plain_escapes
        return escapes.sub(lambda found: found[1] or ESCAPED.get(found[0][1], found[0][1]), text)
