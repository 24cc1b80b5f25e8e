"""How to read a file: the options of `hemicycle data`, and the `read:` section of a recipe."""

import io
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

Format = Literal[
    "csv", "tsv", "json", "jsonl", "yaml", "xml", "xlsx", "xls", "ods", "parquet",
    "html", "markdown", "mediawiki", "textile", "kml", "shapefile", "sas",
]  # fmt: skip


def known_encoding(name: str) -> str:
    try:
        # MySQL has its own names for UTF-8.
        return io.TextIOWrapper(io.BytesIO(), "utf-8" if name in ("utf8mb3", "utf8mb4") else name).encoding
    except LookupError:
        raise ValueError(f"{name} is not a known encoding") from None


class ReadOptions(BaseModel):
    """What is left out is worked out from the file. docs/datasets-formats.md explains each option."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    format: Format | None = None
    member: str | None = None
    sheet: str | None = None
    select: str | None = None
    table: int | None = Field(default=None, ge=1)
    encoding: Annotated[str, AfterValidator(known_encoding)] | None = None

    skip: int | None = Field(default=None, ge=0, le=10**9)
    header_rows: int | None = Field(default=None, ge=0, le=20)
    names: list[str] | None = Field(default=None, min_length=1)
    repeated_headers: bool = False
    missing: list[str] | None = None
    trim: bool = False
    keep_apostrophes: bool = False

    separator: str | None = Field(default=None, min_length=1)
    quote: str | None = Field(default=None, max_length=1)
    escape: str | None = Field(default=None, max_length=1)
    line_start: str | None = Field(default=None, min_length=1)
    line_end: str | None = Field(default=None, min_length=1)

    picture: str | None = None
    typedefs: list[str] = []
    scanf: str | None = None
