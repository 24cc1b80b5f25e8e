"""A question's answers, coded against the analyst's themes for it."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from shared.feedback.model import fold
from shared.feedback.themes.describing import TYPICAL, Member, Theme, describe_themes
from shared.feedback.themes.found import Coding
from shared.feedback.views import Part, Views
from shared.text.themes.coding import THRESHOLD, Answer, Coder, confidence
from shared.text.vectors import Matrix, unit

# The regression takes time in the cube of its examples. Further examples keep their coding, but teach nothing.
MOST_EXAMPLES = SAMPLE = 2000


def link_themes(themes: Sequence[Theme], found: Sequence[Theme], earlier: Sequence[Theme]) -> None:
    """Notes the found themes that each row stands for: those whose label, description or examples it still has.

    So a theme that is renamed keeps its answers, and rows that are merged keep those of both. `earlier` are the themes
    as the last run had them.
    """
    known = [*found, *earlier]
    for theme in themes:
        examples, descriptions = set(theme.examples), set(map(fold, theme.description.splitlines()))
        quoted = [row for row in known if 2 * len(examples.intersection(row.examples)) > len(row.examples)]
        # Among many examples of the analyst's own, a found theme's few can stand by chance.
        if 2 * len(examples & {example for row in quoted for example in row.examples}) < len(examples):
            quoted = []
        named = [row for row in known if fold(row.label) == fold(theme.label) or fold(row.description) in descriptions]
        theme.continues = sorted({number for row in (*quoted, *named) for number in row.continues})
    # Where a found theme was split into several rows, only their examples can say which answer goes where.
    heirs = Counter(number for theme in themes for number in theme.continues)
    for theme in themes:
        theme.continues = [number for number in theme.continues if heirs[number] == 1]


def code_views(
    views: Views,
    themes: Sequence[Theme],
    names: Matrix,
    found: Sequence[Coding],
    given: Mapping[str, Coding],
    as_found: set[str],
) -> list[Coding]:
    """`found` has each view's found themes, and `given` each example's themes in the codebook, by answer id.

    An example that was left `as_found` also keeps its other found themes.
    """
    if not views.rows:
        return []
    heirs = {source: number for number, theme in enumerate(themes) for source in theme.continues}
    inherited = [_renumbered(coding, heirs) for coding in found]

    def read(rows: Sequence[int]) -> list[Answer]:
        answers = []
        for row, passages in zip(rows, views.passages(rows), strict=True):
            vectors = np.array([passage.vector for passage in passages])
            whole = unit(np.array([len(passage.text) for passage in passages], np.float32) @ vectors)
            answers.append(Answer(views.rows[row].words, whole, vectors, _marks(inherited[row], len(themes))))
        return answers

    examples: dict[int, Coding] = {}
    judged = set()
    for row, view in enumerate(views.rows):
        for sender in filter(given.__contains__, view.senders):
            if sender in as_found:
                examples[row] = inherited[row] | examples.get(row, {})
            elif view.part != Part.ADDITION:
                examples[row] = examples.get(row, {}) | given[sender]
                judged.add(row)
    taught = list(examples)[:MOST_EXAMPLES]
    sample = [row for row in range(len(views.rows)) if row not in examples][:SAMPLE]
    coded = np.array([_marks(examples[row], len(themes)) for row in taught], bool).reshape(-1, len(themes))
    coder = Coder(read(taught), coded, names, _marks(dict.fromkeys(heirs.values(), 1.0), len(themes)), read(sample))

    codings = []
    for block in views.blocks():
        for row, scores in zip(block, coder.scores(read(block)).tolist(), strict=True):
            sure = {theme: confidence(score) for theme, score in enumerate(scores) if score >= THRESHOLD}
            kept = {theme: clarity for theme, clarity in inherited[row].items() if theme in sure}
            added = {theme: sure[theme] for theme in sorted(sure.keys() - kept.keys(), key=lambda at: -scores[at])}
            if row in judged and views.rows[row].part == Part.WHOLE:
                codings.append(examples[row])
            else:
                codings.append((inherited[row] if row in examples and row not in judged else kept) | added)
    return codings


def describe_coded(
    views: Views, themes: Sequence[Theme], codings: Sequence[Coding], final: Mapping[str, Coding]
) -> None:
    """Gives the analyst's themes their key terms and quotes. `final` has each answer's themes."""
    rows_of = defaultdict(list)
    for row, coding in enumerate(codings):
        for number in coding:
            rows_of[number].append(row)
    members = []
    for number in range(len(themes)):
        rows = sorted(rows_of[number], key=lambda row: -codings[row][number])[:TYPICAL]
        split = views.passages(rows)
        centre = unit(
            np.array([np.mean([part.vector for part in parts], axis=0) for parts in split]).sum(axis=0, keepdims=True)
        )[0]
        own = []
        for row, parts in zip(rows, split, strict=True):
            view, fit = views.rows[row], np.array([passage.vector for passage in parts]) @ centre
            quotable = [sender for sender in view.senders if number in final[sender]]
            merit = codings[row][number] + float(fit.max()) - 0.1 * len(codings[row])
            own.append(Member(view, parts, int(fit.argmax()), merit, quotable, len(codings[row]) == 1))
        members.append(own)
    for theme, shown in zip(themes, describe_themes(views, members), strict=True):
        theme.terms, theme.quotes, theme.passages, theme.vector = (
            shown.terms,
            shown.quotes,
            shown.passages,
            shown.vector,
        )


def given_codings(themes: Sequence[Theme], found: Sequence[Theme]) -> tuple[dict[str, Coding], set[str]]:
    """Each example's themes by feedback id, and the examples that stand exactly where codebook.csv first had them."""
    given: dict[str, Coding] = defaultdict(dict)
    for number, theme in enumerate(themes):
        for example in theme.examples:
            given[example][number] = 1.0
    first: dict[str, set[int]] = defaultdict(set)
    for source, theme in enumerate(found):
        for example in theme.examples:
            first[example] |= {number for number, row in enumerate(themes) if source in row.continues}
    return given, {example for example, coding in given.items() if first.get(example) == coding.keys()}


def _renumbered(coding: Coding, heirs: Mapping[int, int]) -> Coding:
    renumbered: Coding = {}
    for source, clarity in coding.items():
        if source in heirs:
            renumbered[heirs[source]] = min(1.0, renumbered.get(heirs[source], 0) + clarity)
    return renumbered


def _marks(coding: Coding, count: int) -> NDArray[np.bool_]:
    marks = np.zeros(count, bool)
    marks[list(coding)] = True
    return marks
