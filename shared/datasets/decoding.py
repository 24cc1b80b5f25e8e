"""The encoding of a text file."""

from collections.abc import Iterator
from pathlib import Path

import chardet

from shared.errors import BadInput

# What spreadsheets and portals write. Leaving the rest out stops a short file passing for a rare code page.
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", *(f"cp125{n}" for n in "01237")]


def encoding_of(content: bytes) -> str | None:
    """None for binary content."""
    return chardet.detect(content, max_bytes=len(content) + 1, include_encodings=ENCODINGS)["encoding"]


def read_lines(path: Path, name: str, encoding: str, size: int | None = None) -> Iterator[str]:
    """Lines with their own endings or, given a size, blocks of that many characters."""
    try:
        with path.open(encoding=encoding, newline="") as file:
            yield from iter(lambda: file.read(size), "") if size else file
    except UnicodeError:
        raise BadInput(f"{name} has bytes that are not {encoding} text; save it as UTF-8.") from None
