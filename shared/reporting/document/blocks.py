"""What a document is made of."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass
class Paragraph:
    """`style` is an id in templates/styles.xml, and `lead` goes in bold before the text."""

    text: str
    style: str = "Normal"
    lead: str = ""
    language: str | None = None


@dataclass
class Table:
    """The first row is the header, and every column but the first holds numbers."""

    caption: str
    rows: list[list[str]]
    note: str


@dataclass
class Series:
    name: str
    values: list[float | None]
    colour: str


@dataclass
class Chart:
    """`bars` and `stacked` show shares, and `columns` counts. The categories at the places `muted` are grey."""

    kind: Literal["bars", "stacked", "columns"]
    caption: str
    categories: list[str]
    series: list[Series]
    note: str
    muted: Sequence[int] = ()


Block = Paragraph | Table | Chart
