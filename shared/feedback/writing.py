"""Writing an export's responses over the stored ones. Only what differs is written."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from shared.connectors import documents
from shared.connectors.documents import Document
from shared.errors import BadInput
from shared.feedback.attachments.matching import Supply
from shared.feedback.attachments.storing import Uploads
from shared.feedback.export import Response
from shared.feedback.forgetting import forget
from shared.feedback.model import Consultation, Question, answer_id, answer_of, response_id
from shared.feedback.store import Store
from shared.feedback.texts import EXPORT, TRANSLATED, result_record
from shared.hashing import digest

NOTHING_STORED: Document = {"answers": {}, "attachments": {}, "respondent": {}}


class Writer:
    """With `force`, stored hashes are not trusted. With `replace`, what an export lacks is not kept from before."""

    def __init__(
        self,
        store: Store,
        consultation: Consultation,
        questions: Iterable[Question],
        uploads: Uploads,
        supply: Supply,
        *,
        force: bool,
        replace: bool,
    ) -> None:
        self.store = store
        self.consultation = consultation
        self.questions = {question.order: question for question in questions}
        self.closed = {order for order, question in self.questions.items() if question.type.closed}
        self.uploads = uploads
        self.supply = supply
        self.force = force
        self.replace = replace
        self.written: set[str] = set()
        self.responses = self.answers = 0
        self._texts: dict[str, str] = {}
        self._chosen: dict[str, Counter[str]] = defaultdict(Counter)
        self._chosen_at: dict[tuple[str, str], str] = {}
        self._outdated: set[str] = set()

    def write(self, page: Sequence[Response]) -> None:
        consultation_id = self.consultation.id
        keyed = {response_id(consultation_id, response.feedback_id): response for response in page}
        stored = documents.fetch(self.store.responses, keyed)
        answers, outdated, changed = [], [], []
        for key, response in keyed.items():
            before = stored.get(key, NOTHING_STORED)
            if (other := before.get("consultation_id", consultation_id)) != consultation_id:
                raise BadInput(f"The id {key} is taken in consultation {other}; name this one otherwise.")
            self.written.add(response.feedback_id)
            shared = {"consultation_id": consultation_id, "feedback_id": response.feedback_id}
            after = self._merged(response, before)
            answers += [
                {"_id": answer_id(key, order), **shared, "question_order": order, "text": text}
                for order, text in response.answers.items()
                if self.force or before["answers"].get(order) != after["answers"][order]
            ]
            outdated += [
                answer_id(key, order) for order, old in before["answers"].items() if after["answers"].get(order) != old
            ]
            self._remove_attachments(before["attachments"].keys() - after["attachments"].keys())
            if self.force or any(after[part] != before[part] for part in after):
                changed.append({"_id": key, **shared, **after, "revision": self.consultation.revision})
        self._remove_answers(outdated)
        documents.put(self.store.feedbacks, answers)
        self._store_translations(page)
        documents.put(self.store.responses, changed)

    def sweep(self, cleared: Mapping[str, frozenset[str] | None], spared: set[str] | None) -> None:
        """Removes answers, and counts what is left.

        `cleared` has the orders that a response has emptied, or None where all of it is withdrawn. Unless `spared` is
        None, so is every response that was neither written nor spared.
        """
        fields = ["feedback_id", "answers", "attachments"]
        for response in self.store.scan(self.store.responses, self.consultation.id, fields):
            feedback_id, before = response["feedback_id"], response["answers"]
            emptied = cleared.get(feedback_id, frozenset())
            absent = spared is not None and feedback_id not in self.written and feedback_id not in spared
            left = {}
            if emptied is not None and not absent:
                left = {
                    order: value for order, value in before.items() if order in self.questions and order not in emptied
                }
            if left != before:
                self._trim(response, left)
            self.responses += bool(left)
            self.answers += len(left)
            for order in self.closed.intersection(left):
                self._chosen[order][left[order]] += 1
                if left[order] not in self._texts:
                    self._chosen_at[order, left[order]] = answer_id(response["_id"], order)
        forget(self.store, self._outdated)

    def chosen(self) -> dict[str, Counter[str]]:
        """How often each value stands among the stored answers, by closed question. Call it after `sweep`."""
        unseen = documents.fetch(self.store.feedbacks, self._chosen_at.values())
        self._texts |= {value: unseen[key]["text"] for (_, value), key in self._chosen_at.items() if key in unseen}
        return {
            order: Counter({self._texts[value]: count for value, count in values.items() if value in self._texts})
            for order, values in self._chosen.items()
        }

    def _merged(self, response: Response, before: Document) -> Document:
        """Columns that the export lacks leave what is stored as it is."""
        answers = {order: value for order, value in before["answers"].items() if order not in response.asked}
        for order, text in response.answers.items():
            answers[order] = digest(response.translations.get(order, ""), text, size=8)
            if order in self.closed:
                self._texts[answers[order]] = text
        attachments = {key: value for key, value in before["attachments"].items() if _order(key) not in response.asked}
        if response.uploads:
            attachments |= self.uploads.attach(
                self.consultation.id, response, self.supply, before["attachments"], self.force
            )
        given = response.respondent.model_dump(exclude_unset=True)
        merged = given if self.replace else before["respondent"] | given
        respondent = {name: value for name, value in merged.items() if value is not None}
        return {"answers": answers, "attachments": attachments, "respondent": respondent}

    def _store_translations(self, page: Sequence[Response]) -> None:
        pairs = sorted((row.answers[order], english) for row in page for order, english in row.translations.items())
        fields = {"status": TRANSLATED, "target-language": "EN"}
        records = (
            result_record(EXPORT, text) | fields | {"text": text, "translated-text": english}
            for text, english in dict(pairs).items()
        )
        documents.put(self.store.answers_lane.translated, records)

    def _trim(self, response: Document, left: dict[str, str]) -> None:
        key = response["_id"]
        attachments = {name: value for name, value in response["attachments"].items() if _order(name) in left}
        self._remove_answers([answer_id(key, order) for order in response["answers"] if order not in left])
        self._remove_attachments(response["attachments"].keys() - attachments.keys())
        if left:
            change = {"answers": left, "attachments": attachments, "revision": self.consultation.revision}
            self.store.responses.update_one({"_id": key}, {"$set": change})
        else:
            self.store.responses.delete_one({"_id": key})

    def _remove_answers(self, ids: list[str]) -> None:
        found = documents.fetch(self.store.feedbacks, ids).values()
        self._outdated |= {row["text"] for row in found if row["question_order"] not in self.closed}
        self.store.delete_answers(ids)

    def _remove_attachments(self, ids: set[str]) -> None:
        if ids:
            found = documents.fetch(self.store.attachments, ids, ["text"]).values()
            self._outdated |= {row["text"] for row in found if "text" in row}
            self.uploads.remove(list(ids))


def _order(attachment: str) -> str:
    return answer_of(attachment).rpartition("_")[2]
