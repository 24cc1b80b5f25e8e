"""The novelty step, for one open question."""

from collections import defaultdict
from collections.abc import Iterable

from shared.feedback.store import Store
from shared.feedback.texts import Recipe
from shared.feedback.views import ThemeStatus, annotate, read_views
from shared.text.novelty import novelty


def score_novelty(ids: Iterable[str], recipe: Recipe, store: Store) -> None:
    """An answer that gives no view says nothing new, and one that could not be read has no score."""
    views = read_views(ids, recipe, store)
    by_score: dict[float | None, list[str]] = defaultdict(list)
    by_score[0.0] += views.left_out[ThemeStatus.NO_COMMENT]
    by_score[None] += views.left_out[ThemeStatus.NOT_ANALYSED]
    for score, senders in zip(novelty(views.vectors, list(map(len, views.senders))), views.senders, strict=True):
        by_score[round(float(score), 3)] += senders
    annotate(store, ((senders, {"novelty": score}) for score, senders in by_score.items()))
