"""The themes step, for one open question."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from shared.connectors import documents
from shared.feedback.model import answer_id
from shared.feedback.store import Store
from shared.feedback.texts import Recipe
from shared.feedback.views import ThemeStatus, Views, annotate, read_views
from shared.text.terms import Wording, name_themes
from shared.text.themes import fit_to_themes, ranked_themes
from shared.text.vectors import Matrix

QUOTES = 3
# More answers than this do not change which terms stand out.
TYPICAL = 500
# Variants of one letter would otherwise supply all of a theme's terms and quotes.
NEAR_COPY = 0.92


def find_themes(ids: Iterable[str], consultation_id: str, order: str, recipe: Recipe, store: Store) -> None:
    views = read_views(ids, recipe, store)
    fits = fit_to_themes(views.vectors)
    ranked = [ranked_themes(fit) for fit in fits]
    first: dict[int, list[int]] = defaultdict(list)
    for row, themes in enumerate(ranked):
        if themes:
            first[themes[0]].append(row)
    members = {theme: _unlike(views, rows, fits[:, theme]) for theme, rows in sorted(first.items())}
    wordings = [[Wording(*views.texts[row].reading) for row in rows] for rows in members.values()]
    names = dict(zip(members, name_themes(wordings), strict=True))

    senders: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for themes, answers in zip(ranked, views.senders, strict=True):
        senders[tuple(names[theme].label for theme in themes if theme in names)] += answers
    changes = [
        (answers, {"themes": list(labels), "theme_status": ThemeStatus.THEMED if labels else ThemeStatus.NO_THEME})
        for labels, answers in senders.items()
    ]
    changes += [(answers, {"themes": [], "theme_status": status}) for status, answers in views.left_out.items()]
    annotate(store, changes)

    described = [
        {
            "label": name.label,
            "terms": name.terms,
            "quotes": [min(views.senders[row]) for row in members[theme][:QUOTES]],
        }
        for theme, name in names.items()
    ]
    record = {"consultation_id": consultation_id, "question_order": order, "themes": described, "novel": {"quotes": []}}
    documents.put(store.themes, [{"_id": answer_id(consultation_id, order), **record}])


def _unlike(views: Views, rows: list[int], fit: Matrix) -> list[int]:
    """A theme's most typical answers first, with a leaning to those in English, and without near copies."""
    best = sorted(rows, key=lambda row: -float(fit[row]) - 0.25 * (views.texts[row].english is not None))[:TYPICAL]
    copies_of_earlier = np.tril(views.vectors[best] @ views.vectors[best].T > NEAR_COPY, -1)
    return [row for row, copies in zip(best, copies_of_earlier, strict=True) if not copies.any()]
