"""Translating only the answers that the report quotes. These translations appear in the report and nowhere else."""

from collections import defaultdict
from collections.abc import Callable

from shared.connectors import documents
from shared.connectors.files import Files
from shared.errors import TryAgain
from shared.feedback.batches import Plan
from shared.feedback.events import Manifest
from shared.feedback.monitoring import Run
from shared.feedback.store import Store
from shared.feedback.texts import Recipe, TranslationStatus
from shared.feedback.translation.records import lacking
from shared.sequences import weighed

BATCH_CHARACTERS = 6000


def plan_quotes(run: Run, recipe: Recipe, prepare_model: Callable[[], object], store: Store, files: Files) -> Manifest:
    """Without its model the run goes on, and says so."""
    plan = Plan(run, files, "quotes")
    by_language: dict[str, dict[str, str]] = defaultdict(dict)
    behind = []
    for consultation_id in run.record()["consultations"] if recipe.quote_translator else ():
        ids = store.quoted_ids(store.consultation(consultation_id))
        quotes = [
            row
            for row in documents.fetch(
                store.processed, ids, ["text", "language", "translation_status", "stands_for"]
            ).values()
            if row["translation_status"] == TranslationStatus.UNTRANSLATED
            and row["language"] in recipe.translatable
            and not row.get("stands_for")
        ]
        for row in lacking(store.answers_lane, recipe.quote_translator or "", quotes, retry_failed=False):
            by_language[row["language"]].setdefault(row["text"], row["_id"])
            behind.append(consultation_id)
    if behind:
        try:
            prepare_model()
        except TryAgain as error:
            run.note(notice=f"The report's quotes are not translated: {error}")
            return plan.publish()
        store.consultations.update_many({"_id": {"$in": behind}}, {"$set": {"reported_revision": 0}})
    for language, texts in sorted(by_language.items()):
        for group in weighed(sorted(texts), len, BATCH_CHARACTERS):
            plan.add("QUOTE", [texts[text] for text in group], subject=language)
    return plan.publish()
