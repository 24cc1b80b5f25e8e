"""The themes step, for one open question."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from shared.connectors import documents
from shared.feedback.embedding import read_embeddings
from shared.feedback.model import answer_id
from shared.feedback.monitoring import Run
from shared.feedback.store import Store
from shared.feedback.texts import Recipe
from shared.feedback.themes.codebook import Entry, stored_entries, update_entries
from shared.feedback.themes.coded import code_views, describe_coded, given_codings
from shared.feedback.themes.describing import Theme
from shared.feedback.themes.found import Coding, Found, apply_found
from shared.feedback.themes.linking import drop_withdrawn_words, link_entries, note_borrowed_words
from shared.feedback.views import ThemeStatus, Views, annotate


def find_themes(views: Views, recipe: Recipe, run: Run, store: Store) -> None:
    key, method = answer_id(views.consultation_id, views.order), f"{recipe.themes} {recipe.encoder}"
    record, entries = store.themes.find_one({"_id": key}) or {}, stored_entries(store, key)
    kept = Found.model_validate(record["found"]) if "found" in record else None
    if kept and not kept.holds_for(views, method, in_a_codebook=bool(entries)):
        kept = None
    found, codings = apply_found(views, method, kept)
    if entries:
        earlier = [*kept.themes, *map(Theme.model_validate, record["themes"])] if kept else []
        if not entries[0].name_vector:
            _take_in(entries, views, [*found.themes, *(kept.themes if kept else ())], recipe, run, store)
            link_entries(entries, found.themes, earlier)
        elif not kept:
            link_entries(entries, found.themes, [])
        drop_withdrawn_words(entries, views)
        _drop_absent_examples(entries, views, store)
        update_entries(store, key, entries)
        themes, final = _code(entries, views, found, codings)
    else:
        final = _by_answer(views, codings)
        themes = [theme.model_copy() for theme in found.themes]
    _annotate(views, themes, final, store)
    sizes = Counter(theme for coding in final.values() for theme in coding)
    for number, theme in enumerate(themes):
        theme.size = sizes[number]
    if entries or kept:
        run.note(**{f"themes_from.{'codebook' if entries else 'earlier_run'}": True})
    record = {
        "_id": key,
        "consultation_id": views.consultation_id,
        "question_order": views.order,
        "themes": [theme.model_dump() for theme in themes if entries or theme.size],
        "found": found.model_dump(exclude={"themes": {"__all__": {"vector", "passages", "quotes"}}}),
        "coded": bool(entries),
        "novel": {"quotes": [], "passages": []},
    }
    documents.put(store.themes, [record])


def _take_in(
    entries: Sequence[Entry], views: Views, found: Sequence[Theme], recipe: Recipe, run: Run, store: Store
) -> None:
    """For a codebook that has just been given."""
    embeddings = read_embeddings(store, recipe.encoder, [entry.wording for entry in entries])
    for entry, embedding in zip(entries, embeddings, strict=True):
        entry.name_vector = embedding.whole().tolist()
    note_borrowed_words(entries, found, views)
    run.note_unknown_examples(_drop_absent_examples(entries, views, store))


def _drop_absent_examples(entries: Sequence[Entry], views: Views, store: Store) -> list[str]:
    answers = {example: views.answer_of(example) for entry in entries for example in entry.examples}
    present = documents.fetch(store.processed, answers.values(), ["_id"])
    for entry in entries:
        entry.examples = [example for example in entry.examples if answers[example] in present]
    return [example for example, answer in answers.items() if answer not in present]


def _code(
    entries: Sequence[Entry], views: Views, found: Found, codings: Sequence[Coding]
) -> tuple[list[Theme], dict[str, Coding]]:
    """The codebook's themes, and each answer's."""
    themes = [Theme(**entry.model_dump()) for entry in entries]
    by_example, untouched = given_codings(themes, found.themes)
    given = {views.answer_of(example): coding for example, coding in by_example.items()}
    as_found = set(map(views.answer_of, untouched))
    names = np.array([entry.name_vector for entry in entries], np.float32)
    codings = code_views(views, themes, names, codings, given, as_found)
    final = _by_answer(views, codings)
    for sender, coding in given.items():
        final[sender] = final.get(sender, {}) | coding if sender in as_found else coding
    describe_coded(views, themes, codings, final)
    return themes, final


def _by_answer(views: Views, codings: Sequence[Coding]) -> dict[str, Coding]:
    """A campaign's sender has the letter's themes, and then those of what they added."""
    final: dict[str, Coding] = {}
    for view, coding in sorted(zip(views.rows, codings, strict=True), key=lambda pair: pair[0].part.value):
        for sender in view.senders:
            final[sender] = final[sender] | coding | final[sender] if sender in final else coding
    return final


def _annotate(views: Views, themes: Sequence[Theme], final: Mapping[str, Coding], store: Store) -> None:
    senders = defaultdict(list)
    for sender, coding in final.items():
        status = ThemeStatus.THEMED if coding else ThemeStatus.NO_THEME
        senders[status, tuple(coding), tuple(round(sure, 2) for sure in coding.values())].append(sender)
    for status, left_out in views.left_out.items():
        senders[status, (), ()] += [sender for sender in left_out if sender not in final]
    changes = (
        (ids, {"theme_status": status, "themes": [themes[at].label for at in numbers], "theme_confidence": sure})
        for (status, numbers, sure), ids in senders.items()
    )
    annotate(store, changes)
