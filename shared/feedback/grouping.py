"""The group step: once languages are known, texts are batched again so that each batch is of one language or few."""

from collections import defaultdict

from shared.connectors.files import Files
from shared.feedback.batches import Plan, read_ids, read_manifest
from shared.feedback.events import Grouped
from shared.feedback.monitoring import Run
from shared.feedback.store import Store
from shared.feedback.texts import Recipe, TranslationStatus, describe, read_answers
from shared.sequences import weighed
from shared.text.catalogue import ETRANSLATION_LANGUAGES

# About two seconds of embedding on one core. A small job is cut finer, so that every core has some.
BATCH_CHARACTERS = 80_000
FEWEST_BATCHES = 4
SMALLEST_BATCH_CHARACTERS = 20_000
# One document to translate. A 15,000-character one has been seen to take a minute.
DOCUMENT_CHARACTERS = 40_000


def group(run: Run, recipe: Recipe, timeout: int, store: Store, files: Files) -> Grouped:
    sizes: dict[str, int] = {}
    by_language: dict[str, list[str]] = defaultdict(list)
    foreign: dict[str, list[str]] = defaultdict(list)
    for batch in read_manifest(run, files, "language"):
        answers = read_answers(store, read_ids(batch, files))
        texts = describe(store, recipe, answers.values())
        for key, original in answers.items():
            text, sizes[key] = texts[original], len(original)
            if text.language and not text.wordless:
                by_language[text.language].append(key)
                untranslated = text.status == TranslationStatus.UNTRANSLATED
                if recipe.translator and untranslated and text.language in ETRANSLATION_LANGUAGES:
                    foreign[text.language].append(key)

    translations = Plan(run, files, "translate")
    store.staged.delete_many({})
    for language, ids in sorted(foreign.items()):
        for document in weighed(ids, sizes.__getitem__, DOCUMENT_CHARACTERS):
            translations.add("TRANSLATION", document, subject=language)

    readings = Plan(run, files, "embed", "analyse")
    limit = min(BATCH_CHARACTERS, max(SMALLEST_BATCH_CHARACTERS, sum(sizes.values()) // FEWEST_BATCHES))
    ordered = (key for _, ids in sorted(by_language.items()) for key in ids)
    readings.add_all("TEXT_BY_LANGUAGE", weighed(ordered, sizes.__getitem__, limit))
    return Grouped(translations=translations.publish(), texts=readings.publish(), timeout=timeout)
