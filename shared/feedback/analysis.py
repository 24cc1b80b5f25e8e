"""The analyse step: sentiment, entities and key phrases."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import filterfalse

from shared.connectors import documents
from shared.feedback.model import is_attachment
from shared.feedback.store import Store
from shared.feedback.texts import Recipe, describe_answers, read_answers, result_record, results
from shared.text.analysis import Analyser, Analysis

NOT_READ = Analysis(None, None, None)


def analyse_answers(ids: Iterable[str], recipe: Recipe, analyser: Callable[[], Analyser], store: Store) -> None:
    """A text that fails gets no stored result, so the next run tries it again."""
    texts = describe_answers(store, recipe, read_answers(store, filterfalse(is_attachment, ids)))
    readings = dict(text.reading for text in texts.values())
    known = results(store.analyses, recipe.analyser, readings, ["_id"])
    by_language = defaultdict(list)
    for wording, language in readings.items():
        if wording not in known:
            by_language[language].append(wording)
    for language, wordings in by_language.items():
        found = analyser().analyse(wordings, language) if analyser().reads(language) else [NOT_READ] * len(wordings)
        documents.put(
            store.analyses,
            (
                result_record(recipe.analyser, wording) | vars(analysis)
                for wording, analysis in zip(wordings, found, strict=True)
                if analysis
            ),
        )
