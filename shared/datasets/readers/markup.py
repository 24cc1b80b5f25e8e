"""The tables of Markdown, MediaWiki and Textile documents."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from shared.datasets.readers.pages import SHIFTED, Cell, Cells, is_hidden, read_page, span
from shared.datasets.readers.source import File, Source

LINE_BREAK = re.compile(r"<br\s*/?>", re.I)
# Templates that only dress one of their arguments. Any other stays as it was written.
SHOWN_ARGUMENT = {"flag": "1", "flagcountry": "1", "nowrap": "1", "small": "1", "sort": "2"}
NOT_A_LINK = re.compile(r"\s*(file|image|category)\s*:", re.I)
STYLES = r"(?:[<>=^~-]|\{[^}]*\}|\([^)]*\)|\[[^]]*\])"
TEXTILE_ROW = re.compile(rf"(?:{STYLES}+\. *)?\|(.*)\|\s*")
TEXTILE_CELL = re.compile(rf"(?:(?=[^.])(?:(_)|\\(\d+)|/(\d+)|{STYLES})+\.(?: |$))?(.*)")
# A caption, a column group or the start of a section.
TEXTILE_DIRECTION = re.compile(rf"\|[=:^~-]{STYLES}*\.(?:[^|]*$)|\|:")


def read_markdown(file: File) -> Source:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block.table import escapedSplit

    parser = MarkdownIt("commonmark").enable("table")
    lines = re.split(r"\r\n?|\n", "".join(file.blocks()))
    tables: list[Cells] = []
    for token in parser.parse("\n".join(lines)):
        if token.type == "table_open":
            tables.append([])
        elif token.type == "tr_open" and token.map:
            # The parser drops the cells that a row has too many, so each line is cut again.
            texts = escapedSplit(lines[token.map[0]].lstrip("> \t").strip().removeprefix("|"))
            cells = [Cell(_plain(parser.parseInline(text.strip())[0]), heading=not tables[-1]) for text in texts]
            tables[-1].append((token.map[0] + 1, cells if cells[-1].text or texts[-1] else cells[:-1]))
    return read_page(file, tables)


def _plain(token: Any) -> str:
    if token.children is not None:
        return "".join(map(_plain, token.children))
    return " " if token.type == "html_inline" and LINE_BREAK.fullmatch(token.content) else str(token.content)


def read_mediawiki(file: File) -> Source:
    import mwparserfromhell

    text = "".join(file.blocks()).replace("\r\n", "\n")
    tables, at = [], 0
    for table in mwparserfromhell.parse(text, skip_style_tags=True).filter_tags(matches=lambda tag: tag.tag == "table"):
        at = text.find(str(table), at)
        tables.append(list(_wiki_rows(table, text, at)))
    return read_page(file, tables)


def _wiki_rows(table: Any, text: str, at: int) -> Iterator[tuple[int, list[Cell]]]:
    line = 1 + text.count("\n", 0, at)
    # The first row needs no mark of its own.
    for row in [table, *(tag for tag in table.contents.filter_tags(recursive=False) if tag.tag == "tr")]:
        tags = [tag for tag in row.contents.filter_tags(recursive=False) if tag.tag in ("td", "th")]
        if tags := [tag for tag in tags if not (row is table and str(tag).startswith("|+"))]:
            start = max(at, text.find(str(tags[0]), at))
            line, at = line + text.count("\n", at, start), start + len(str(tags[0]))
            yield line, list(map(_wiki_cell, tags))
            line += text.count("\n", start, at)


def _wiki_cell(tag: Any) -> Cell:
    text = re.sub("'{2,5}", "", _wiki_text(tag.contents))
    columns, rows = (span(str(tag.get(name).value) if tag.has(name) else None) for name in ("colspan", "rowspan"))
    return Cell(" ".join(text.split()), tag.tag == "th", columns, rows)


def _wiki_text(code: Any) -> str:
    return "".join(map(_wiki_node, code.nodes))


def _wiki_node(node: Any) -> str:
    from mwparserfromhell import nodes, wikicode

    if isinstance(node, nodes.Template):
        shown = SHOWN_ARGUMENT.get(node.name.strip().lower())
        return _wiki_text(node.get(shown).value) if shown and node.has(shown) else str(node)
    if isinstance(node, nodes.Wikilink):
        return "" if NOT_A_LINK.match(str(node.title)) else _wiki_text(node.text or node.title)
    if isinstance(node, nodes.Tag):
        name = str(node.tag).lower()
        if name == "ref" or is_hidden({str(each.name).lower(): str(each.value) for each in node.attributes}):
            return ""
        return " " if name == "br" else _wiki_text(node.contents).translate(SHIFTED.get(name, {}))
    return str(node if isinstance(node, nodes.Text) else wikicode.Wikicode([node]).strip_code())


def read_textile(file: File) -> Source:
    """Cells keep their inline marks: rendering Textile would also turn 3x4 and straight quotes into other glyphs."""
    lines = enumerate((line.strip() for line in file.lines()), file.first_line)
    rows = ((number, TEXTILE_ROW.fullmatch(line)) for number, line in lines if not TEXTILE_DIRECTION.match(line))
    tables = [
        [(number, list(map(_textile_cell, row[1].split("|")))) for number, row in run if row]
        for is_table, run in groupby(rows, lambda pair: bool(pair[1]))
        if is_table
    ]
    return read_page(file, tables)


def _textile_cell(text: str) -> Cell:
    heading, columns, rows, content = next(TEXTILE_CELL.finditer(text)).groups()
    return Cell(content.strip(), bool(heading), span(columns), span(rows))
