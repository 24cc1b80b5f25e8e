"""Places in a text, and the marks that take them."""

from collections.abc import Iterable
from typing import NamedTuple

NAME = "[name]"
# No rule looks further than this from a word, which keeps the time linear in a text's length.
NEAR = 100


class Span(NamedTuple):
    start: int
    end: int
    mark: str = NAME


def before(text: str, place: int) -> str:
    return text[max(0, place - NEAR) : place]


def after(text: str, place: int) -> str:
    return text[place : place + NEAR]


def replace(text: str, spans: Iterable[Span]) -> str:
    """Spans that overlap become one, with the mark of the first."""
    parts: list[str] = []
    done = 0
    for start, end, mark in sorted(spans, key=lambda span: span.start):
        if start >= done:
            parts += text[done:start], mark
        done = max(done, end)
    return "".join([*parts, text[done:]])
