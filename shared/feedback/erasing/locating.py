"""From the ids in a request to the responses that they mean."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from shared.connectors import documents
from shared.connectors.files import Files
from shared.errors import BadInput
from shared.feedback.erasing.buckets import read_set_aside
from shared.feedback.erasing.recognising import CONTENT_ID, LONG_TEXT, signs, wordings
from shared.feedback.erasing.tombstones import Tombstones, spellings
from shared.feedback.model import Consultation, Respondent, response_id
from shared.feedback.reading import stored_id
from shared.feedback.sources.etl import waiting_documents
from shared.feedback.store import Store
from shared.hashing import digest

# The marks of each response, by consultation and then by feedback id.
Located = dict[str, dict[str, set[str]]]


def locate(ids: Mapping[str, str], named: str | None, tombstones: Tombstones, files: Files) -> Located:
    """Each response, and its copies in other consultations. `ids` has, for each, what a message may call it.

    One that is already erased, withdrawn or was only set aside is found too, since traces of it may be left.
    """
    consultations = {row.id: row for row in tombstones.store.all_consultations()}
    if named is not None and named not in consultations:
        raise BadInput(f"No consultation is stored under the id {named}.")
    set_aside = {name: {row["feedback_id"] for row in read_set_aside(name, files)} for name in consultations}
    located: Located = defaultdict(dict)
    for given, called in ids.items():
        feedback_id = stored_id(given)
        places = {(name, spelling) for name in consultations for spelling in spellings(feedback_id)}
        places |= _same_words(feedback_id, consultations, tombstones.store)
        found = {
            (name, spelling): marks
            for name, spelling in sorted(places)
            if (marks := _marks(consultations[name], spelling, tombstones, set_aside[name])) is not None
        }
        near = [(name, each) for name, each in found if each in spellings(feedback_id) and named in (None, name)]
        meant = [(name, each) for name, each in near if each == feedback_id]
        # Outside Have Your Say, another spelling is another id.
        meant = meant or [(name, each) for name, each in near if consultations[name].kind == "BRP"]
        if not meant:
            raise BadInput(f"No response in {named or 'any consultation'} has {called}; nothing was erased.")
        # An e-mail address is one person, whatever they answered.
        same = _with_copies(meant if feedback_id != given else meant[:1], found)
        if not same.issuperset(meant):
            raise BadInput(
                f"Responses in {', '.join(name for name, _ in meant)} have {called}, and may be different people;"
                " name the consultation. Nothing was erased."
            )
        for name, spelling in sorted(same):
            if consultations[name].importing:
                raise BadInput(f"The last import into {name} was interrupted; finish it, and then erase.")
            located[name][spelling] = found[name, spelling]
    return dict(located)


def _same_words(feedback_id: str, consultations: Collection[str], store: Store) -> set[tuple[str, str]]:
    """Where a row with no id may stand under another one: at the only response of a consultation with its words."""
    if not CONTENT_ID.fullmatch(feedback_id):
        return set()
    own = (row["text"] for name in consultations for row in store.own(store.feedbacks, name, feedback_id))
    query = {
        "consultation_id": {"$in": list(consultations)},
        "text": {"$in": [text for text in own if len(text) >= LONG_TEXT]},
    }
    writers: dict[tuple[str, str], set[str]] = defaultdict(set)
    for row in documents.scan(store.feedbacks, query | {"format_version": {"$exists": True}}):
        writers[row["consultation_id"], row["text"]].add(row["feedback_id"])
    return {(name, ids.pop()) for (name, _), ids in writers.items() if len(ids) == 1}


def _with_copies(places: list[tuple[str, str]], found: Mapping[tuple[str, str], set[str]]) -> set[tuple[str, str]]:
    same, others = set(places), set(found).difference(places)
    while copies := {other for other in others if any(found[other] & found[place] for place in same)}:
        same, others = same | copies, others - copies
    return same


def _marks(consultation: Consultation, feedback_id: str, tombstones: Tombstones, aside: set[str]) -> set[str] | None:
    """None where the consultation has no trace of the id."""
    store, earlier = tombstones.store, tombstones.marks.get(tombstones.place(consultation.id, feedback_id))
    answers = {row["question_order"]: row["text"] for row in store.own(store.feedbacks, consultation.id, feedback_id)}
    response = store.responses.find_one(
        {"_id": response_id(consultation.id, feedback_id), "consultation_id": consultation.id}
    )
    if earlier is not None:
        return earlier
    if not (response or answers):
        withdrawn = store.withdrawn.find_one({"_id": digest(response_id(consultation.id, feedback_id))})
        traced = feedback_id in aside or withdrawn or waiting_documents(store, consultation.id, [feedback_id])
        return set() if traced else None
    respondent = Respondent.model_validate(response["respondent"] if response else {})
    questions = {question.order: question for question in consultation.questions}
    found = signs(feedback_id, respondent, answers, questions)
    if CONTENT_ID.fullmatch(feedback_id):
        common = _of_others_too(answers, consultation.id, feedback_id, store)
        found |= wordings(respondent, {order: text for order, text in answers.items() if text not in common}, questions)
    return set(map(tombstones.mark, found))


def _of_others_too(answers: Mapping[str, str], consultation_id: str, feedback_id: str, store: Store) -> list[str]:
    others = {"consultation_id": consultation_id, "feedback_id": {"$ne": feedback_id}}
    return store.feedbacks.distinct("text", others | {"text": {"$in": list(answers.values())}})
