"""What the rows of a codebook owe to the themes that were found: their answers, and often their words."""

from collections.abc import Sequence
from itertools import compress, repeat

from shared.feedback.model import fold
from shared.feedback.themes.codebook import Entry
from shared.feedback.themes.describing import Theme
from shared.feedback.views import Views
from shared.text.themes.labels import label_terms, numbered_where_equal


def link_entries(entries: Sequence[Entry], found: Sequence[Theme], earlier: Sequence[Theme]) -> None:
    """Notes the found themes that each row stands for, so that a renamed theme keeps its answers.

    `earlier` are the themes as the last run had them. They serve for a row that has changed step by step.
    """
    for entry, numbers in zip(entries, _heirs(entries, found), strict=True):
        entry.continues = numbers
    taken = {number for entry in entries for number in entry.continues}
    for entry, numbers in zip(entries, _heirs(entries, earlier), strict=True):
        entry.continues = entry.continues or [number for number in numbers if number not in taken]
        taken.update(entry.continues)


def note_borrowed_words(entries: Sequence[Entry], found: Sequence[Theme], views: Views) -> None:
    """A list of terms that all stand in the answers came from them too, if from an earlier run or since shortened."""
    made = {fold(words) for theme in found for words in (theme.label, theme.description)}
    used, lines = _wordings(views), {fold(line) for entry in entries for line in entry.description.splitlines()}
    made |= {line for line in lines if ", " in line and all(_is_used(term, used) for term in label_terms(line))}
    for entry in entries:
        entry.borrowed = [words for words in (entry.label, *entry.description.splitlines()) if fold(words) in made]


def drop_withdrawn_words(entries: Sequence[Entry], views: Views) -> None:
    """A term that came from the answers goes with the last answer that used it. The analyst's own words stay."""
    if not any(entry.borrowed for entry in entries):
        return
    used = _wordings(views)
    for entry in entries:
        left = {}
        for words in entry.borrowed:
            terms = label_terms(words)
            kept = [term for term in terms if _is_used(term, used)]
            left[words] = words if kept == terms else ", ".join(kept)
        entry.label = left.get(entry.label, entry.label) or "Theme"
        entry.description = "\n".join(filter(None, (left.get(line, line) for line in entry.description.splitlines())))
        entry.borrowed = list(filter(None, left.values()))
    for entry, label in zip(entries, numbered_where_equal([entry.label for entry in entries]), strict=True):
        entry.label = label


def _wordings(views: Views) -> list[str]:
    return [fold(f"{view.words} {view.source.translation or ''}") for view in views.rows]


def _is_used(term: str, wordings: Sequence[str]) -> bool:
    return any(map(str.__contains__, wordings, repeat(fold(term))))


def _heirs(entries: Sequence[Entry], themes: Sequence[Theme]) -> list[list[int]]:
    """A theme goes to the row that has most of its label, its description and its examples, and in a tie to none."""
    signs = [_signs(entry, themes) for entry in entries]
    heirs: list[list[int]] = [[] for _ in entries]
    for place, theme in enumerate(themes):
        votes = [len(row[place]) for row in signs]
        if max(votes) and votes.count(max(votes)) == 1:
            row = votes.index(max(votes))
            # A row that is plainly another theme has only been given this one's name.
            if signs[row][place] != {"label"} or max(map(len, signs[row])) == 1:
                heirs[row] += theme.continues
    return heirs


def _signs(entry: Entry, themes: Sequence[Theme]) -> list[set[str]]:
    examples, lines = set(entry.examples), set(map(fold, entry.description.splitlines()))
    quoted = [2 * len(examples.intersection(theme.examples)) > len(theme.examples) for theme in themes]
    # Among many examples of the analyst's own, a found theme's few can stand by chance.
    covered = examples & {example for theme in compress(themes, quoted) for example in theme.examples}
    matches = (
        {
            "label": fold(theme.label) == fold(entry.label),
            "description": fold(theme.description) in lines,
            "examples": has_examples and 2 * len(covered) >= len(examples),
        }
        for theme, has_examples in zip(themes, quoted, strict=True)
    )
    return [{sign for sign, present in row.items() if present} for row in matches]
