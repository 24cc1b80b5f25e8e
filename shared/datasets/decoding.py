"""The encoding of a text file."""

from collections.abc import Iterator
from pathlib import Path

import chardet

from shared.errors import BadInput

# What spreadsheets and portals write. Leaving the rest out stops a short file passing for a rare code page.
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", *(f"cp125{n}" for n in "01237")]
# A few accents say little, so the commonest code page wins if it scores this share of the best.
FEW_ACCENTS, NEAR_TIE = 12, 0.8


def encoding_of(content: bytes) -> str | None:
    """None for binary content."""
    size, western = len(content) + 1, "Windows-1252"
    best = chardet.detect(content, max_bytes=size, include_encodings=ENCODINGS)
    if best["encoding"] == "Windows-1250" and len(content.translate(None, bytes(range(128)))) <= FEW_ACCENTS:
        every = chardet.detect_all(content, ignore_threshold=True, max_bytes=size, include_encodings=ENCODINGS)
        if any(each["encoding"] == western and each["confidence"] >= NEAR_TIE * best["confidence"] for each in every):
            return western
    return best["encoding"]


def read_lines(path: Path, name: str, encoding: str, size: int | None = None) -> Iterator[str]:
    """Lines with their own endings or, given a size, blocks of that many characters."""
    try:
        with path.open(encoding=encoding, newline="") as file:
            yield from iter(lambda: file.read(size), "") if size else file
    except UnicodeError:
        raise BadInput(f"{name} has bytes that are not {encoding} text; save it as UTF-8.") from None
