"""A question's answers, coded against the analyst's themes for it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from shared.feedback.themes.describing import TYPICAL, Member, Theme, describe_themes
from shared.feedback.themes.found import Coding
from shared.feedback.views import Part, Views
from shared.text.catalogue import DIMENSIONS
from shared.text.themes.coding import THRESHOLD, Answer, Coder, confidence
from shared.text.vectors import Matrix, unit

# The regression takes time in the cube of its examples. Further examples keep their coding, but teach nothing.
MOST_EXAMPLES = SAMPLE = 2000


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

    examples, judged = _examples(views, inherited, given, as_found)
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
            codings.append(examples[row] if row in judged else examples.get(row, kept) | added)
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
        means = np.array([np.mean([part.vector for part in parts], axis=0) for parts in split])
        centre = unit(means.reshape(-1, DIMENSIONS).sum(axis=0))
        own = []
        for row, parts in zip(rows, split, strict=True):
            view, fit = views.rows[row], np.array([passage.vector for passage in parts]) @ centre
            quotable = [sender for sender in view.senders if number in final[sender]]
            merit = codings[row][number] + float(fit.max()) - 0.1 * len(codings[row])
            own.append(Member(view, parts, int(fit.argmax()), merit, quotable, len(codings[row]) == 1))
        members.append(own)
    for theme, shown in zip(themes, describe_themes(views, members), strict=True):
        theme.terms, theme.vector = shown.terms, shown.vector
        theme.quotes, theme.passages = shown.quotes, shown.passages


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


def _examples(
    views: Views, inherited: Sequence[Coding], given: Mapping[str, Coding], as_found: set[str]
) -> tuple[dict[int, Coding], set[int]]:
    """The coding of each view that is an example, and the rows whose coding is the analyst's own.

    A campaign's sender who added words is an example for those words, and not for the letter that everyone sent.
    """
    added = {sender for view in views.rows if view.part == Part.ADDITION for sender in view.senders}
    examples, judged = {}, set()
    of_letter: dict[str, Coding] = {}
    for row, view in sorted(enumerate(views.rows), key=lambda pair: pair[1].part.value):
        senders = [key for key in view.senders if key in given and (view.part != Part.LETTER or key not in added)]
        if own := [sender for sender in senders if sender not in as_found]:
            examples[row] = {theme: 1.0 for key in own for theme in given[key] if theme not in of_letter.get(key, ())}
            judged.add(row)
        elif senders:
            examples[row] = inherited[row]
        if view.part == Part.LETTER:
            of_letter |= dict.fromkeys(view.senders, examples.get(row, inherited[row]))
    return dict(sorted(examples.items())), judged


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
