"""Splitting text so that a model or a service can take all of it."""

from collections.abc import Iterator

import sentencex

from shared.sequences import weighed

SHORTEST = 20
# Bounds the size of one text's stored vectors.
MOST_SENTENCES = 5000


def sentences(text: str) -> list[str]:
    """Pieces that join to the text again. A fragment such as a list number stays with the sentence after it."""
    shortest = max(SHORTEST, len(text) // MOST_SENTENCES)
    pieces: list[str] = []
    start = 0
    # The rules for English serve all languages, so that a text is split alike whatever it is taken for.
    for sentence in sentencex.segment("en", text):
        words = sentence.strip()
        if words and (found := text.find(words, start)) >= 0:
            end = found + len(words)
            pieces.append(text[start:end])
            start = end
    merged: list[str] = []
    for piece in pieces:
        if merged and len(merged[-1].strip()) < shortest:
            merged[-1] += piece
        else:
            merged.append(piece)
    if not merged:
        return [text] if text else []
    merged[-1] += text[start:]
    return merged


def split_by_bytes(text: str, limit: int) -> list[str]:
    """Pieces of at most `limit` UTF-8 bytes, cut at sentence ends where possible. Only white space is left out."""
    if _size(text) <= limit:
        return [text] if text.strip() else []
    parts = (part for sentence in sentences(text) for part in _cut(sentence, limit))
    return [piece for group in weighed(parts, _size, limit) if (piece := "".join(group)).strip()]


def _size(text: str) -> int:
    return len(text.encode())


def _cut(sentence: str, limit: int) -> Iterator[str]:
    start = 0
    while start < len(sentence):
        head = sentence[start : start + limit].encode()[:limit].decode(errors="ignore")
        if start + len(head) < len(sentence) and (space := head.rfind(" ")) > 0:
            head = head[:space]
        yield head
        start += len(head)
