"""The language step."""

from collections.abc import Callable, Iterable

from shared.connectors import documents
from shared.feedback.model import DAMAGED
from shared.feedback.store import Store
from shared.feedback.texts import Recipe, read_answers, result_record, results
from shared.text.analysis import LanguageDetector


def detect_languages(
    ids: Iterable[str], recipe: Recipe, detector: Callable[[], LanguageDetector], store: Store
) -> None:
    """The detector is loaded only if some text is new."""
    texts = list(dict.fromkeys(row["text"] for row in read_answers(store, ids).values()))
    known = results(store.languages, recipe.detector, texts)
    if new := [text for text in texts if text not in known]:
        found = detector().detect(["" if text in DAMAGED else text for text in new])
        documents.put(
            store.languages,
            (
                result_record(recipe.detector, text) | {"language": language}
                for text, language in zip(new, found, strict=True)
                if language
            ),
        )
