"""The stage step: which answers need work, as batches of ids."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import ceil

from shared.connectors.documents import PAGE
from shared.connectors.files import Files
from shared.feedback.batches import Plan
from shared.feedback.events import Staged
from shared.feedback.model import AttachmentStatus, Consultation, QuestionType, answer_id
from shared.feedback.monitoring import Run
from shared.feedback.store import Store
from shared.feedback.texts import Recipe
from shared.research.relating.planning import plan_relating
from shared.sequences import batched

# Detection is quick, and on Comprehend this makes 40 full calls.
TEXTS_A_BATCH = 1000
ATTACHMENTS_A_BATCH = 50


def stage(run: Run, recipe: Recipe, store: Store, files: Files) -> Staged:
    """A run that was given files or a consultation works on that one. Any other run works on all that are behind."""
    record = run.record()
    if record["input"].get("files"):
        consultations = [store.consultation(row["consultation"]) for row in record["imports"]]
    elif "erased" in record:
        consultations = run.consultations()
    elif named := record["input"].get("consultation"):
        consultations = [store.consultation(named)]
    else:
        consultations = [consultation for consultation in store.all_consultations() if not consultation.importing]
    run.note(consultations=[consultation.id for consultation in consultations], models=recipe.model_dump())

    answers, questions = Plan(run, files, "process"), Plan(run, files, "themes", "novelty")
    wholes = Plan(run, files, "copies", "campaigns")
    texts: dict[str, str] = {}
    items: Counter[str] = Counter()
    extraction, detection = Plan(run, files, "extract"), Plan(run, files, "language")
    behind = [consultation for consultation in consultations if _is_behind(consultation, recipe, store)]
    for consultation in behind:
        items += _stage_consultation(consultation, store, answers, questions, wholes, texts)
        _stage_attachments(consultation, store, extraction, detection)
    run.note(items=dict(items))

    # Ordered by hash, so that batches do not depend on the order of the rows.
    ids = [texts[text_hash] for text_hash in sorted(texts)]
    detection.add_all("DISTINCT_TEXT", detection_batches(ids))
    return Staged(
        changed=bool(behind),
        attachments=extraction.publish(),
        texts=detection.publish(),
        answers=answers.publish(),
        consultations=wholes.publish(),
        questions=questions.publish(),
        codebooks=any(store.count(store.codebooks, consultation.id) for consultation in behind),
        research=plan_relating(run, consultations, store),
    )


def detection_batches(ids: Sequence[str]) -> list[Sequence[str]]:
    """Consecutive batches of equal size."""
    batches = ceil(len(ids) / TEXTS_A_BATCH)
    return [ids[len(ids) * number // batches : len(ids) * (number + 1) // batches] for number in range(batches)]


def _is_behind(consultation: Consultation, recipe: Recipe, store: Store) -> bool:
    """Other models, or texts that a service failed on, call for a new look at every open question."""
    if consultation.partial or consultation.recipe != recipe.key:
        consultation.revision += 1
        consultation.partial, consultation.recipe = False, recipe.key
        for question in consultation.questions:
            if question.type == QuestionType.FREE_TEXT:
                question.revision = consultation.revision
        store.save(consultation)
    return consultation.processed_revision < consultation.revision


def _stage_attachments(consultation: Consultation, store: Store, extraction: Plan, detection: Plan) -> None:
    """A file is a batch of its own, so that one which crashes its reader takes no other with it."""
    supplied = []
    for row in store.scan(store.attachments, consultation.id, ["status"]):
        if row["status"] == AttachmentStatus.WAITING:
            extraction.add("ATTACHMENT", [row["_id"]], consultation.id)
        if row["status"] in (AttachmentStatus.WAITING, AttachmentStatus.READ):
            supplied.append(row["_id"])
    detection.add_all("ATTACHMENT_TEXT", batched(supplied, ATTACHMENTS_A_BATCH))


def _stage_consultation(
    consultation: Consultation, store: Store, answers: Plan, questions: Plan, wholes: Plan, texts: dict[str, str]
) -> Counter[str]:
    """Adds one answer for each distinct new text to `texts`. Returns the number staged of each type."""
    mark = consultation.processed_revision
    by_order = {question.order: question for question in consultation.questions}
    waiting: dict[str, list[str]] = defaultdict(list)
    open_answers: dict[str, list[str]] = {
        order: [] for order, question in by_order.items() if question.type == QuestionType.FREE_TEXT
    }
    staged: Counter[str] = Counter()
    for response in store.scan(store.responses, consultation.id, ["answers", "revision"]):
        for order, text_hash in response["answers"].items():
            key, question = answer_id(response["_id"], order), by_order[order]
            if order in open_answers:
                open_answers[order].append(key)
            if max(response["revision"], question.revision) > mark:
                if order in open_answers:
                    texts.setdefault(text_hash, key)
                staged[question.type] += 1
                waiting[question.type].append(key)
                if len(waiting[question.type]) == PAGE:
                    answers.add(question.type, waiting.pop(question.type), consultation.id)
    for kind, ids in waiting.items():
        answers.add(kind, ids, consultation.id)
    # One new answer can change the themes and the novelty of all the others to its question.
    for order in sorted(open_answers, key=lambda order: -len(open_answers[order])):
        questions.add("QUESTION", open_answers[order], consultation.id, order)
    wholes.add("CONSULTATION", [key for ids in open_answers.values() for key in ids], consultation.id)
    return staged
