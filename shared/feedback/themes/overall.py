"""The overview step: which themes of different questions are one theme of the consultation."""

import numpy as np

from shared.feedback.model import Consultation, OverallTheme
from shared.feedback.store import Store
from shared.text.themes.overview import join_themes


def find_overall_themes(consultation: Consultation, store: Store) -> None:
    themes = [
        (record["question_order"], theme)
        for record in store.theme_records(consultation)
        for theme in record["themes"]
        if theme["size"]
    ]
    labels = [theme["label"] for _, theme in themes]
    groups = [[row] for row in range(len(themes))]
    if len({order for order, _ in themes}) > 1:
        vectors = np.array([theme["vector"] for _, theme in themes], np.float32)
        groups = join_themes(labels, vectors, [theme["size"] for _, theme in themes])
    overall = [
        OverallTheme(label=labels[rows[0]], parts=[(themes[row][0], labels[row]) for row in rows]) for rows in groups
    ]
    change = {"overall_themes": [theme.model_dump() for theme in overall]}
    store.consultations.update_one({"_id": consultation.id}, {"$set": change})
