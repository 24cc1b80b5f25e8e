"""The novelty step, for one open question."""

from collections import defaultdict
from collections.abc import Iterable

from shared.feedback.model import answer_id
from shared.feedback.store import Store
from shared.feedback.texts import Recipe
from shared.feedback.views import ThemeStatus, annotate, read_views
from shared.text.novelty.answers import score_answers

QUOTES = 3
# A few words are far from everything, without saying anything new.
SHORTEST_QUOTE_WORDS = 8


def score_novelty(ids: Iterable[str], consultation_id: str, order: str, recipe: Recipe, store: Store) -> None:
    """An answer that gives no view says nothing new, and one that could not be read has no score."""
    views = read_views(ids, recipe, store)
    by_score: dict[float | None, list[str]] = defaultdict(list)
    by_score[0.0] += views.left_out[ThemeStatus.NO_COMMENT]
    by_score[None] += views.left_out[ThemeStatus.NOT_ANALYSED]
    wordings, languages = [text.original for text in views.texts], [text.language for text in views.texts]
    found = score_answers(wordings, languages, views.vectors, list(map(len, views.senders)))
    scores = [round(novelty.score, 3) for novelty in found]
    for score, senders in zip(scores, views.senders, strict=True):
        by_score[score] += senders
    annotate(store, ((senders, {"novelty": score}) for score, senders in by_score.items()))
    rows = [
        row
        for row, text in enumerate(views.texts)
        if scores[row] and len(text.original.split()) >= SHORTEST_QUOTE_WORDS
    ]
    quotes = [min(views.senders[row]) for row in sorted(rows, key=lambda row: -scores[row])[:QUOTES]]
    store.themes.update_one({"_id": answer_id(consultation_id, order)}, {"$set": {"novel": {"quotes": quotes}}})
