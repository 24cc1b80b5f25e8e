"""Writing an export into `consultations`, `responses` and `feedbacks`. Only what differs is written."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from shared.connectors import documents
from shared.connectors.documents import Document
from shared.datasets.tables import Table
from shared.errors import BadInput
from shared.feedback.columns import apply_overrides, infer_columns, list_choices, place_questions
from shared.feedback.events import RunInput
from shared.feedback.export import Export, Response, SetAside
from shared.feedback.model import (
    Column,
    Consultation,
    Import,
    Metadata,
    Question,
    QuestionType,
    answer_id,
    response_id,
)
from shared.feedback.overrides import read_overrides
from shared.feedback.store import Store
from shared.hashing import digest
from shared.sequences import weighed

HAVE_YOUR_SAY = {"1:feedback date", "1:datefeedback"}


def import_export(
    tables: Sequence[Table], overrides: Table | None, options: RunInput, fingerprint: str, store: Store
) -> tuple[Consultation, list[SetAside]]:
    """Returns the consultation still marked as importing. Saving it without that mark completes the import."""
    export = Export(tables)
    consultation_id = options.consultation or export.content_id
    consultation = store.find_consultation({"_id": consultation_id}) or Consultation(id=consultation_id)
    columns = _settle_columns(export, overrides, consultation)
    questions = place_questions(columns, export.profiles, consultation.questions)
    names = ", ".join(table.name for table in tables)
    if not questions:
        raise BadInput(f"{names} has no column of answers, only metadata; give one a question type with --columns.")
    set_aside: list[SetAside] = []
    responses = _usable(export.responses(columns, questions, options.date_order), set_aside)
    if (first := next(responses, None)) is None:
        problem = f"on line {set_aside[0].line}, {set_aside[0].reason}" if set_aside else "it has only a header"
        raise BadInput(f"{names} has no row that can be analysed: {problem}.")

    # The same content under its own hash is the whole consultation, whichever column is now its id.
    replace = options.replace or not options.consultation
    interrupted = consultation.importing
    earlier = {question.key: question for question in consultation.questions}
    kept = {} if replace else {key: question for key, question in earlier.items() if key not in export.headers}
    consultation.revision += 1
    consultation.importing = True
    # An interrupted import must leave its question orders known, and whatever it changed marked as changed.
    consultation.questions += [question for key, question in questions.items() if key not in earlier]
    store.save(consultation)

    writer = _Writer(store, consultation, questions.values(), kept.values(), force=interrupted)
    for page in weighed(chain([first], responses), lambda response: len(response.answers), documents.PAGE):
        writer.write(page)
    # An unreadable row may be a stored response, so its absence withdraws nothing.
    unreadable = sum(row.unreadable for row in set_aside)
    if options.replace and any(row.unreadable and not row.feedback_id for row in set_aside):
        replace = False
    withdrawn = {row.feedback_id for row in set_aside if row.withdraws}
    disputed = {row.feedback_id for row in set_aside if row.unreadable and options.consultation}
    writer.sweep(withdrawn, disputed, replace=replace)
    if interrupted:
        _drop_orphans(store, consultation.id)

    consultation.questions = writer.settled_questions(earlier)
    consultation.responses, consultation.answers = writer.responses, writer.answers
    if options.title and options.title != consultation.title:
        consultation.title = options.title
        for question in consultation.questions:
            question.revision = consultation.revision
    if HAVE_YOUR_SAY & set(export.headers) and any(column.role == Metadata.PRIVACY for column in columns):
        consultation.kind = "BRP"
    consultation.last_import = Import(
        fingerprint=fingerprint,
        files=[table.name for table in tables],
        columns=columns,
        read=export.rows,
        analysed=len(writer.written),
        set_aside=len(set_aside),
        unreadable=unreadable,
    )
    return consultation, set_aside


def _settle_columns(export: Export, overrides: Table | None, consultation: Consultation) -> list[Column]:
    """The user's choices are stored, so that a column once marked as private stays so in later runs."""
    inferred = infer_columns(export.headers, export.profiles, consultation.questions)
    if overrides:
        elsewhere = [column for column in consultation.overrides if column.key not in export.headers]
        consultation.overrides = elsewhere + read_overrides(overrides, inferred)
    return apply_overrides(inferred, consultation.overrides, export.keys)


def _usable(rows: Iterable[Response | SetAside], set_aside: list[SetAside]) -> Iterator[Response]:
    for row in rows:
        if isinstance(row, SetAside):
            set_aside.append(row)
        else:
            yield row


def _drop_orphans(store: Store, consultation_id: str) -> None:
    """Answers are written before their response, so an interruption can leave some that no response lists."""
    listed = set(store.answer_ids(consultation_id))
    stored = store.scan(store.feedbacks, consultation_id, ["_id"])
    store.delete_answers([row["_id"] for row in stored if row["_id"] not in listed])


class _Writer:
    def __init__(
        self,
        store: Store,
        consultation: Consultation,
        questions: Iterable[Question],
        kept: Iterable[Question],
        *,
        force: bool,
    ) -> None:
        self.store = store
        self.consultation = consultation
        self.questions = {question.order: question for question in chain(kept, questions)}
        self.closed = {order for order, question in self.questions.items() if question.type.closed}
        self.force = force
        self.written: set[str] = set()
        self.responses = self.answers = 0
        self.texts: dict[str, str] = {}
        self.chosen: dict[str, Counter[str]] = defaultdict(Counter)
        self.chosen_at: dict[tuple[str, str], str] = {}

    def write(self, page: Sequence[Response]) -> None:
        consultation_id = self.consultation.id
        keyed = {response_id(consultation_id, response.feedback_id): response for response in page}
        stored = documents.fetch(self.store.responses, keyed)
        answers, emptied, changed = [], [], []
        for key, response in keyed.items():
            before = stored.get(key, {"consultation_id": consultation_id, "answers": {}, "respondent": None})
            if before["consultation_id"] != consultation_id:
                raise BadInput(
                    f"The id {key} is taken in consultation {before['consultation_id']}; name this one otherwise."
                )
            self.written.add(response.feedback_id)
            hashes = {order: self._hash(order, text) for order, text in response.answers.items()}
            shared = {"consultation_id": consultation_id, "feedback_id": response.feedback_id}
            answers += [
                {"_id": answer_id(key, order), **shared, "question_order": order, "text": text}
                for order, text in response.answers.items()
                if self.force or before["answers"].get(order) != hashes[order]
            ]
            emptied += [answer_id(key, order) for order in before["answers"].keys() & response.asked - hashes.keys()]
            hashes |= {order: value for order, value in before["answers"].items() if order not in response.asked}
            respondent = response.respondent.model_dump(exclude_none=True)
            if self.force or (hashes, respondent) != (before["answers"], before["respondent"]):
                revision = self.consultation.revision
                changed.append(
                    {"_id": key, **shared, "respondent": respondent, "answers": hashes, "revision": revision}
                )
        self.store.delete_answers(emptied)
        documents.put(self.store.feedbacks, answers)
        documents.put(self.store.responses, changed)

    def sweep(self, withdrawn: set[str], spared: set[str], *, replace: bool) -> None:
        """Removes withdrawn responses and the answers to dropped questions, and counts what is left."""
        for response in self.store.scan(self.store.responses, self.consultation.id, ["feedback_id", "answers"]):
            feedback_id, before = response["feedback_id"], response["answers"]
            gone = feedback_id in withdrawn or (
                replace and feedback_id not in self.written and feedback_id not in spared
            )
            left = {} if gone else {order: value for order, value in before.items() if order in self.questions}
            if left != before:
                self._trim(response, left)
            self.responses += bool(left)
            self.answers += len(left)
            for order in self.closed.intersection(left):
                self.chosen[order][left[order]] += 1
                if left[order] not in self.texts:
                    self.chosen_at[order, left[order]] = answer_id(response["_id"], order)

    def settled_questions(self, earlier: dict[str, Question]) -> list[Question]:
        """Each question with the choices that stored answers hold, and a new revision where its documents change."""
        for answer in documents.fetch(self.store.feedbacks, self.chosen_at.values()).values():
            self._hash(answer["question_order"], answer["text"])
        questions = [self.questions[order].model_copy() for order in sorted(self.questions, key=int)]
        for question in questions:
            values = Counter({self.texts.get(key, ""): count for key, count in self.chosen[question.order].items()})
            question.choices = [choice for choice in list_choices(values, question.separator) if choice]
        before = Consultation(id="", questions=list(earlier.values()))
        after = Consultation(id="", questions=questions)
        for question in questions:
            old = earlier.get(question.key)
            same = old and not self.force and _definition(old, before) == _definition(question, after)
            question.revision = old.revision if old and same else self.consultation.revision
        return questions

    def _hash(self, order: str, text: str) -> str:
        value = digest(text, size=8)
        if order in self.closed:
            self.texts[value] = text
        return value

    def _trim(self, response: Document, left: dict[str, str]) -> None:
        key = response["_id"]
        self.store.delete_answers([answer_id(key, order) for order in response["answers"] if order not in left])
        if left:
            self.store.responses.update_one({"_id": key}, {"$set": {"answers": left}})
        else:
            self.store.responses.delete_one({"_id": key})


def _definition(question: Question, consultation: Consultation) -> tuple[str, QuestionType, str, list[str], str]:
    text, group = consultation.question_text(question), consultation.group_of(question)
    return text, question.type, question.separator, question.choices, group
