"""The options of the reading commands."""

import re
from argparse import ArgumentParser
from pathlib import Path

from cli.data import AddCommand

CONTROLS = {"t": "\t", "n": "\n", "r": "\r", "\\": "\\"}


def add_commands(command: AddCommand) -> None:
    convert = command("convert", "cli.data.convert", "turn any table into another format")
    convert.add_argument("file", type=Path, metavar="FILE", help="a table, which may be inside an archive")
    convert.add_argument(
        "--to",
        type=str.lower,
        metavar="FORMAT",
        help="csv, tsv, json, jsonl, yaml, xml, xlsx or parquet (default: the ending of --out)",
    )
    convert.add_argument("--out", type=Path, metavar="FILE", help="where to write (default: stdout)")
    convert.add_argument("--set-aside", type=Path, metavar="FILE", help="a CSV with the line of each unreadable row")
    add_reading_options(convert)


def add_reading_options(parser: ArgumentParser) -> None:
    """Each option is stored under `read_` and its name in `ReadOptions`."""
    group = parser.add_argument_group("reading", "What is left out is worked out from the file.")

    def option(flag: str, metavar: str | None, purpose: str, name: str = "", **more: object) -> None:
        shown = {"metavar": metavar} if metavar else {"action": "store_const", "const": True}
        group.add_argument(f"--{flag}", dest=f"read_{name or flag.replace('-', '_')}", help=purpose, **shown | more)  # type: ignore[arg-type]

    option(
        "from", "FORMAT", "the file's format, such as csv, yaml, html, markdown or mediawiki", "format", type=str.lower
    )
    option("member", "NAME", "the file to read inside an archive")
    option("sheet", "NAME", "a workbook's sheet, by name or number")
    option("select", "WHAT", "a CSS selector in HTML, the records' element in XML, or a.key.path in JSON and YAML")
    option("table", "N", "which table of a page (default: the largest)")
    option("encoding", "NAME", "such as utf-8 or cp1252")
    option("skip", "N", "pass over the first N lines")
    option("header-rows", "N", "how many rows the header has")
    option("no-header", None, "the first row is data", "header_rows", const=0)
    option("names", "A,B", "the columns' names; add --header-rows 1 to replace a header", type=_names)
    option("repeated-headers", None, "join tables that follow each other under the same header")
    option("missing", "TEXT", "a value that means missing; repeatable", action="append")
    option("trim", None, "strip the spaces around cells")
    option("keep-apostrophes", None, "read '=A1 with its apostrophe")
    option("separator", "TEXT", r"what ends a cell; \t is a tab", type=_controls)
    option("quote", "CHAR", "what may enclose a cell; '' for nothing")
    option("escape", "CHAR", "what escapes the next character, as in MySQL", type=_controls)
    option("line-start", "TEXT", "read only what follows this on a line", type=_controls)
    option("line-end", "TEXT", "what ends a row", type=_controls)
    option("picture", "P", "a picture of a fixed-width line, such as 's6|i5|@F2.3'")
    option("typedef", "T", "what the picture's next ^ or / stands for; repeatable", "typedefs", action="append")
    option("scanf", "PATTERN", "a pattern for each line, such as '%%s - %%d errors'")


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def _controls(text: str) -> str:
    return re.sub(r"\\([tnr\\])", lambda found: CONTROLS[found[1]], text)
