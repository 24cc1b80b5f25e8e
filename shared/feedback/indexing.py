"""Keeping the `feedbacks` index equal to `feedbacks_processed`."""

from collections.abc import Iterable, Iterator

from shared.connectors import documents
from shared.connectors.search import Index
from shared.errors import CountMismatch
from shared.feedback.batches import Plan
from shared.feedback.index_documents import IndexDocuments
from shared.feedback.index_mapping import DEFINITION
from shared.feedback.model import Consultation, IndexMark, answer_id
from shared.feedback.store import Store
from shared.sequences import batched

OWNER = "consultation_id"


def plan_indexing(consultations: Iterable[Consultation], plan: Plan, index: Index, store: Store) -> None:
    """Adds what changed since each consultation's mark; everything where the index is new or has lost documents."""
    uuid = index.ensure(DEFINITION)
    for consultation in consultations:
        mark = consultation.indexed.revision if consultation.indexed.uuid == uuid else 0
        if mark == consultation.revision:
            if index.count(OWNER, consultation.id) == consultation.answers:
                continue
            mark = 0
        plan.add_all("INDEX", batched(_changed_since(mark, consultation, store), documents.PAGE), consultation.id)


def index_answers(ids: Iterable[str], consultation: Consultation, index: Index, store: Store) -> None:
    index.put(map(IndexDocuments(consultation), store.read_processed(ids)))


def verify_index(consultations: Iterable[Consultation], index: Index, store: Store) -> None:
    """Removes withdrawn answers, checks the count, and only then moves the mark."""
    uuid = index.ensure(DEFINITION)
    for consultation in consultations:
        found = index.count(OWNER, consultation.id)
        if found != consultation.answers:
            current = set(store.answer_ids(consultation.id))
            index.delete([key for key in index.ids(OWNER, consultation.id) if key not in current])
            found = index.count(OWNER, consultation.id)
        mark = IndexMark(uuid=uuid, revision=consultation.revision) if found == consultation.answers else IndexMark()
        store.consultations.update_one({"_id": consultation.id}, {"$set": {"indexed": mark.model_dump()}})
        if found != consultation.answers:
            raise CountMismatch(f"The index holds {found} answers of {consultation.id}, not {consultation.answers}.")


def _changed_since(mark: int, consultation: Consultation, store: Store) -> Iterator[str]:
    """Any change can move themes, novelty and topics, so every free text and upload counts as changed."""
    whole = {row.order for row in consultation.questions if row.revision > mark or not row.type.closed}
    for response in store.scan(store.responses, consultation.id, ["answers", "revision"]):
        for order in response["answers"]:
            if response["revision"] > mark or order in whole:
                yield answer_id(response["_id"], order)
