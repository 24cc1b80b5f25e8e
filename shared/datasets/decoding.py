"""The encoding of a text file."""

import chardet

# What spreadsheets and portals write. Leaving the rest out stops a short file passing for a rare code page.
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", *(f"cp125{n}" for n in "01237")]


def encoding_of(content: bytes) -> str | None:
    """None for binary content."""
    return chardet.detect(content, max_bytes=len(content) + 1, include_encodings=ENCODINGS)["encoding"]
