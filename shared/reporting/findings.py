"""The themes, rare answers and campaigns that the outputs show, with the answers that they quote."""

from dataclasses import dataclass

from shared.connectors.documents import Document
from shared.feedback.model import Consultation
from shared.feedback.store import Store
from shared.feedback.texts import Recipe, translations


@dataclass
class Findings:
    """Stored records with their `quotes` in full. A quote is a processed answer, with the `passage` that is meant."""

    questions: dict[str, Document]
    campaigns: list[Document]


def read_findings(consultation: Consultation, recipe: Recipe, store: Store) -> Findings:
    answers = {row["_id"]: row for row in store.read_processed(store.quoted_ids(consultation))}
    if recipe.quote_translator:
        english = translations(store.answers_lane, recipe.quote_translator, (row["text"] for row in answers.values()))
        for row in answers.values():
            row["translation"] = row["translation"] or english.get(row["text"])
    questions = {row["question_order"]: row for row in store.theme_records(consultation)}
    for record in questions.values():
        for part in *record["themes"], record["novel"]:
            quoted = zip(part["quotes"], part["passages"], strict=True)
            part["quotes"] = [answers[key] | {"passage": passage} for key, passage in quoted]
    campaigns = store.campaign_records(consultation.id)
    for campaign in campaigns:
        for letter in campaign["letters"]:
            answer = answers[letter["quote"]]
            letter["quote"] = answer | {"passage": None if letter["text"] == answer["text"] else letter["text"]}
    return Findings(questions, campaigns)
