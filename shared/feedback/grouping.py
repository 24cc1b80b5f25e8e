"""The group step: once languages are known, texts are batched again so that each batch is of one language or few."""

from collections import defaultdict

from shared.connectors import documents
from shared.connectors.files import Files
from shared.feedback.batches import Plan, read_ids, read_manifest
from shared.feedback.events import Grouped
from shared.feedback.model import answer_id, answer_of, is_attachment, response_of
from shared.feedback.monitoring import Run
from shared.feedback.store import Store
from shared.feedback.texts import Recipe, describe_answers, read_answers
from shared.hashing import digest
from shared.sequences import weighed
from shared.text.stock_replies import points_to_attachment

# About two seconds of embedding on one core. A small job is cut finer, so that every core has some.
BATCH_CHARACTERS = 80_000
FEWEST_BATCHES = 4
SMALLEST_BATCH_CHARACTERS = 20_000
# One document to translate. A 15,000-character one has been seen to take a minute.
DOCUMENT_CHARACTERS = 40_000


def group(run: Run, recipe: Recipe, timeout: int, store: Store, files: Files) -> Grouped:
    sizes: dict[str, int] = {}
    by_language: dict[str, list[str]] = defaultdict(list)
    foreign: dict[tuple[str, bool], list[str]] = defaultdict(list)
    to_translate: set[str] = set()
    for batch in read_manifest(run, files, "language"):
        for key, text in describe_answers(store, recipe, read_answers(store, read_ids(batch, files))).items():
            if text.language and not text.wordless:
                sizes[key] = len(text.original)
                if not is_attachment(key) or _stands_for_an_answer(key, store):
                    by_language[text.language].append(key)
                # Several respondents can upload one file.
                if recipe.owes_translation(text) and digest(text.original) not in to_translate:
                    to_translate.add(digest(text.original))
                    foreign[text.language, is_attachment(key)].append(key)

    translations, by_callback = Plan(run, files, "translate"), recipe.translator == "etranslation"
    store.clear_staged()
    for (language, _), ids in () if run.record().get("translator_missing") else sorted(foreign.items()):
        for document in weighed(ids, sizes.__getitem__, DOCUMENT_CHARACTERS):
            translations.add("TRANSLATION", document, subject=language)

    readings = Plan(run, files, "embed", "analyse")
    ordered = [key for _, ids in sorted(by_language.items()) for key in ids]
    readings.add_all(
        "TEXT_BY_LANGUAGE", weighed(ordered, sizes.__getitem__, batch_characters(sum(map(sizes.__getitem__, ordered))))
    )
    return Grouped(
        translations=translations.publish(), by_callback=by_callback, texts=readings.publish(), timeout=timeout
    )


def batch_characters(total: int) -> int:
    return min(BATCH_CHARACTERS, max(SMALLEST_BATCH_CHARACTERS, total // FEWEST_BATCHES))


def _stands_for_an_answer(attachment: str, store: Store) -> bool:
    """An attachment is embedded only where its respondent wrote "see attached"."""
    owner = response_of(answer_of(attachment))
    orders = documents.fetch(store.responses, [owner], ["answers"])[owner]["answers"]
    answers = read_answers(store, (answer_id(owner, order) for order in orders))
    return any(points_to_attachment(row["text"]) for row in answers.values())
