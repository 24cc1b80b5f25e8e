"""The overview step: which themes of different questions are one theme of the consultation."""

from shared.feedback.model import Consultation, OverallTheme
from shared.feedback.store import Store
from shared.feedback.themes.codebook import drop_theme_records
from shared.text.themes.overview import QuestionTheme, join_themes


def find_overall_themes(consultation: Consultation, store: Store) -> None:
    """Also drops what is stored for a question that is no longer open, since it quotes the answers."""
    records = store.theme_records(consultation)
    drop_theme_records(consultation.id, store, but={record["_id"] for record in records})
    themes = [
        QuestionTheme(record["question_order"], theme["label"], theme["terms"], theme["vector"], theme["size"])
        for record in records
        for theme in record["themes"]
        if theme["size"]
    ]
    overall = [
        OverallTheme(label=themes[rows[0]].label, parts=[(themes[row].question, themes[row].label) for row in rows])
        for rows in join_themes(themes)
    ]
    change = {"overall_themes": [theme.model_dump() for theme in overall]}
    store.consultations.update_one({"_id": consultation.id}, {"$set": change})
