"""The process step: each answer joined with its respondent and its results, into `feedbacks_processed`."""

from collections.abc import Iterable

from shared.connectors import documents
from shared.connectors.documents import Document
from shared.feedback.model import (
    DAMAGED,
    AttachmentStatus,
    Consultation,
    Question,
    QuestionType,
    answer_of,
    attachment_id,
    fold,
    response_id,
)
from shared.feedback.monitoring import Run
from shared.feedback.store import Store
from shared.feedback.texts import Recipe, describe_answers, results
from shared.text.language_rules import MARK
from shared.text.stock_replies import points_to_attachment


def process_answers(ids: Iterable[str], consultation: Consultation, recipe: Recipe, run: Run, store: Store) -> None:
    answers = list(documents.fetch(store.feedbacks, ids).values())
    owners = [response_id(consultation.id, answer["feedback_id"]) for answer in answers]
    responses = documents.fetch(store.responses, set(owners), ["respondent", "attachments"])
    attached = {
        owner: [attachment_id(owner, label) for label in row["attachments"]] for owner, row in responses.items()
    }
    every = (key for keys in attached.values() for key in keys)
    statuses = {key: row["status"] for key, row in documents.fetch(store.attachments, every, ["status"]).items()}
    questions = {question.order: question for question in consultation.questions}
    spellings = {order: {fold(choice): choice for choice in row.choices} for order, row in questions.items()}
    free_texts = []
    for answer, owner in zip(answers, owners, strict=True):
        question = questions[answer["question_order"]]
        answer |= {"question_type": question.type.value, "respondent": responses[owner]["respondent"]}
        if question.type == QuestionType.FREE_TEXT:
            free_texts.append(answer)
            readable = [key for key in attached[owner] if statuses[key] == AttachmentStatus.READ]
            if readable and points_to_attachment(answer["text"]):
                answer |= {"attachments": readable, "stands_for": readable[0]}
        elif question.type.closed:
            answer["choices"] = _choices(answer["text"], question, spellings[question.order])
        else:
            answer["attachments"] = [key for key in attached[owner] if answer_of(key) == answer["_id"]]
    for problem in sorted(_add_text_results(free_texts, recipe, store)):
        run.leave_unfinished(consultation.id, f"answers could not be {problem}")
    documents.put(store.processed, answers)


def _choices(text: str, question: Question, spellings: dict[str, str]) -> list[str]:
    if text in DAMAGED:
        return []
    parts = question.split(text)
    return list(dict.fromkeys(spellings.get(fold(part), part) for part in parts))


def _add_text_results(answers: list[Document], recipe: Recipe, store: Store) -> set[str]:
    """Returns what a service failed to do for some of them."""
    texts = describe_answers(store, recipe, {answer["_id"]: answer for answer in answers})
    analyses = results(store.analyses, recipe.analyser, (text.reading[0] for text in texts.values()))
    problems = set()
    for answer in answers:
        text = texts[answer["_id"]]
        analysis = {} if text.wordless else analyses.get(text.reading[0])
        if text.language is None or analysis is None:
            problems.add("analysed")
        if recipe.owes_translation(text):
            problems.add("translated")
        answer |= {"language": text.language, "translation": text.translation, "translation_status": text.status.value}
        answer |= {name: (analysis or {}).get(name) for name in ("sentiment", "entities", "key_phrases")}
        _drop_marks(answer, text.reading[0])
    return problems


def _drop_marks(answer: Document, wording: str) -> None:
    """A model takes the word inside a mark such as [name] for a noun."""
    rest, marks = MARK.subn("\0", wording)
    if marks:
        answer["entities"] = answer["entities"] and [pair for pair in answer["entities"] if pair[1] in rest]
        answer["key_phrases"] = answer["key_phrases"] and [phrase for phrase in answer["key_phrases"] if phrase in rest]
