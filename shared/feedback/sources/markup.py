"""Text that a portal stored as HTML."""

import html
import re

# Without its semicolon, "&para" is more likely the start of a word.
ENTITY = re.compile(r"&#?\w{1,31};")
BREAK = re.compile(r"<br\s*/?>|</(p|div|li|h\d)>", re.I)
TAG = re.compile(r"</?[a-z][^<>]*>", re.I)
EMPTY_SPAN = re.compile(r"<span [^<>]*></span>")


def title_text(markup: str) -> str:
    """A title from a questionnaire's editor, on one line."""
    return " ".join(_unescape(TAG.sub("", BREAK.sub(" ", markup))).split())


def typed_text(escaped: str) -> str:
    """What a respondent typed, where the portal added line breaks and indents. Any other tag is the respondent's."""
    return _unescape(EMPTY_SPAN.sub("", BREAK.sub("\n", escaped))).strip()


def _unescape(text: str) -> str:
    return ENTITY.sub(lambda found: html.unescape(found[0]), text)
