"""XML: `<rows>` holds a `<row>` for each row, with an element for each cell that is not missing.

What XML cannot hold is spelled as in SQL/XML and Office files: `_x0020_` is a space in a name.
"""

import re
from collections.abc import Sequence
from pathlib import Path
from xml.sax.saxutils import escape

from shared.datasets.writing.cells import Rows, column_names, is_missing, unique_names

LETTERS = "A-Za-zÀ-ÖØ-öø-ıĴ-ľŁ-ňŊ-žȘ-țΑ-ΡΣ-ώА-я"
NOT_IN_NAMES = re.compile(rf"^[^{LETTERS}_]|[^{LETTERS}0-9_.-]|_(?=x[0-9A-F]{{4}})")
NOT_IN_TEXT = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|_(?=x[0-9A-F]{4})")
SPELLED = re.compile("_x((?!D[89A-F])[0-9A-F]{4}|(?:0[1-9A-F]|10)[0-9A-F]{4})_")


def element_names(header: Sequence[str]) -> list[str]:
    return [NOT_IN_NAMES.sub(_spell, name) for name in unique_names(column_names(header))]


def unspell(text: str) -> str:
    return SPELLED.sub(lambda found: chr(int(found[1], 16)), text) if "_x" in text else text


def _spell(found: re.Match[str]) -> str:
    code = ord(found[0])
    return f"_x{code:0{4 if code <= 0xFFFF else 6}X}_"


def write_xml(path: Path, header: Sequence[str], rows: Rows, types: Sequence[str]) -> None:
    names = element_names(header)
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n<rows>\n')
        for row in rows:
            cells = "".join(
                f"<{name}>{escape(NOT_IN_TEXT.sub(_spell, cell or ''))}</{name}>"
                for name, cell, kind in zip(names, row, types, strict=True)
                if not is_missing(cell, kind)
            )
            # A parser would turn a bare carriage return into a line feed.
            file.write(f"  <row>{cells}</row>\n".replace("\r", "&#13;"))
        file.write("</rows>\n")
