"""Which of a file's first rows is its header."""

import re
from collections import Counter
from itertools import dropwhile

from shared.datasets.rows import Row, filled

MOST_TITLE_ROWS = 10
FIELD_NAME = re.compile(r"(\w+ )?id|reference|name|country|comments?|feedback|text|answers?|responses?|timestamp", re.I)
HEADING = re.compile(rf"^({FIELD_NAME.pattern})$|\?$", re.I)
QUALTRICS_ROW = '{"ImportId"'


def find_header(rows: list[Row]) -> Row:
    width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    fullest = max(filled(row.cells) for row in rows if len(row.cells) == width)
    # Qualtrics writes codes, then the questions, then a row of its own.
    if len(rows) > 2 and rows[2].cells[0].startswith(QUALTRICS_ROW):
        return rows[1]
    head = rows[: MOST_TITLE_ROWS + 1]
    if fullest == 1:
        titled = (
            len(head) > 1 and not HEADING.search(head[0].cells[0]) and FIELD_NAME.fullmatch(head[1].cells[0].strip())
        )
        return head[1] if titled else head[0]
    # A row with one cell is a title, unless it is a data frame's header beside an index column with no name.
    head = list(dropwhile(lambda row: filled(row.cells) == 1 and (fullest > 2 or row.cells[0].strip()), head)) or head
    full = next((row for row in head if filled(row.cells) >= 0.8 * fullest), head[0])
    return full if all(_is_title(row.cells, full.cells) for row in head[: head.index(full)]) else head[0]


def habitual_width(header: Row, body: list[Row]) -> int:
    """An empty cell too many is harmless only if it is the file's habit. Otherwise the row may have shifted."""
    widths = Counter(len(row.cells) for row in body)
    return max([len(header.cells), *(width for width, count in widths.items() if count > len(body) / 2)])


def _is_title(cells: list[str], full: list[str]) -> bool:
    """Whether a row with gaps is a title above the first full row, and not a header with unnamed columns."""
    if any(cell.strip().isdecimal() for cell in full):
        return False
    headings = [sum(bool(HEADING.search(cell.strip())) for cell in row) for row in (cells, full)]
    return headings[1] > headings[0] or (not headings[0] and filled(cells) <= filled(full) / 2)
