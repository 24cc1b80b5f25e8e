"""The novelty step, for one open question."""

import numpy as np

from shared.connectors.documents import Document
from shared.feedback.model import answer_id, feedback_id_of
from shared.feedback.store import Store
from shared.feedback.views import Part, ThemeStatus, Views, annotate
from shared.text.catalogue import DIMENSIONS, SHORTEST_QUOTE_WORDS
from shared.text.novelty.answers import score_answers

QUOTES = 3


def score_novelty(views: Views, store: Store) -> None:
    """A letter is one neighbour to the other answers, and is itself not rare. Its senders score by what they added.

    An answer that gives no view says nothing new, and one that could not be read has no score.
    """
    rows = views.rows
    vectors = np.empty((len(rows), DIMENSIONS), np.float32)
    for number, (_, embedding) in enumerate(views.embedded(range(len(rows)))):
        vectors[number] = embedding.whole()
    copies = [len(view.senders) for view in rows]
    found = score_answers([view.words for view in rows], [view.language for view in rows], vectors, copies)
    scores = [0.0 if view.part == Part.LETTER else round(row.score, 3) for view, row in zip(rows, found, strict=True)]
    first = [min(view.senders) for view in rows]

    def fields(score: float | None, nearest: list[int], phrases: list[str]) -> Document:
        others = dict.fromkeys(feedback_id_of(first[row], views.consultation_id) for row in nearest)
        return {"novelty": score, "nearest": list(others), "new_phrases": phrases if score else []}

    added = {sender for view in rows if view.part == Part.ADDITION for sender in view.senders}
    changes = [
        ([key for key in view.senders if view.part != Part.LETTER or key not in added], fields(score, *row[1:]))
        for view, score, row in zip(rows, scores, found, strict=True)
    ]
    changes.append((views.left_out[ThemeStatus.NO_COMMENT], fields(0.0, [], [])))
    changes.append((views.left_out[ThemeStatus.NOT_ANALYSED], fields(None, [], [])))
    annotate(store, changes)

    quotable = [row for row, view in enumerate(rows) if scores[row] and len(view.words.split()) >= SHORTEST_QUOTE_WORDS]
    best = sorted(quotable, key=lambda row: -scores[row])[:QUOTES]
    passages = [rows[row].words if rows[row].part == Part.ADDITION else None for row in best]
    novel = {"quotes": [first[row] for row in best], "passages": passages}
    store.themes.update_one({"_id": answer_id(views.consultation_id, views.order)}, {"$set": {"novel": novel}})
