"""Bringing a consultation up to date with an export."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from shared.connectors import documents
from shared.datasets.tables import Table
from shared.errors import BadInput
from shared.feedback.attachments.storing import Uploads
from shared.feedback.columns import apply_overrides, infer_columns, list_choices, place_questions
from shared.feedback.events import RunInput
from shared.feedback.export import Export
from shared.feedback.model import (
    Column,
    Consultation,
    Import,
    Metadata,
    Question,
    attachment_id,
)
from shared.feedback.overrides import read_overrides
from shared.feedback.reading import Response, SetAside
from shared.feedback.store import Store
from shared.feedback.writing import Writer
from shared.sequences import weighed

HAVE_YOUR_SAY = {"1:feedback date", "1:datefeedback"}


def import_export(
    tables: Sequence[Table],
    overrides: Table | None,
    options: RunInput,
    fingerprint: str,
    uploads: Uploads,
    store: Store,
) -> tuple[Consultation, list[SetAside]]:
    """Returns the consultation still marked as importing. Saving it without that mark completes the import."""
    export = Export(tables)
    consultation_id = options.consultation or export.content_id
    consultation = store.find_consultation({"_id": consultation_id}) or Consultation(id=consultation_id)
    columns = _settle_columns(export, overrides, consultation)
    questions = place_questions(columns, export.profiles, consultation.questions)
    stored = store.scan(store.responses, consultation_id, ["feedback_id", "respondent.anonymous"])
    anonymous = {row["feedback_id"] for row in stored if row["respondent"].get("anonymous")}
    reading = export.read(columns, questions, options.date_order, anonymous)
    set_aside: list[SetAside] = []
    responses = _usable(reading.responses(), set_aside)
    first = list(islice(responses, 1))
    if not first and not (consultation.responses and any(row.withdraws for row in set_aside)):
        raise _nothing_to_analyse(tables, bool(questions), set_aside)

    # The same content under its own hash is the whole consultation, whichever column is now its id.
    replace = options.replace or not options.consultation
    interrupted, before = consultation.importing, consultation.model_copy(deep=True)
    kept = [] if replace else [question for question in before.questions if question.key not in export.headers]
    consultation.revision += 1
    consultation.importing = True
    # An interrupted import must leave its question orders known, and whatever it changed marked as changed.
    known = {question.key for question in before.questions}
    consultation.questions += [question for key, question in questions.items() if key not in known]
    store.save(consultation)

    supply = uploads.supply(consultation.id, reading.named_files())
    writer = Writer(
        store, consultation, [*kept, *questions.values()], uploads, supply, force=interrupted, replace=replace
    )
    for page in weighed(chain(first, responses), lambda response: len(response.answers), documents.PAGE):
        writer.write(page)
    cleared = {
        row.feedback_id: None if row.withdraws else row.clears for row in set_aside if row.withdraws or row.clears
    }
    # An unreadable row may be a stored response, so its absence withdraws nothing.
    doubtful = {row.feedback_id for row in set_aside if row.unreadable and options.consultation}
    writer.sweep(cleared, doubtful if replace and "" not in doubtful else None)
    if interrupted:
        _drop_orphans(store, uploads, consultation.id)

    consultation.title = options.title or consultation.title
    if HAVE_YOUR_SAY & set(export.headers) and any(column.role == Metadata.PRIVACY for column in columns):
        consultation.kind = "BRP"
    _settle_questions(consultation, writer, None if interrupted else before)
    consultation.responses, consultation.answers = writer.responses, writer.answers
    consultation.last_import = Import(
        fingerprint=fingerprint,
        files=[table.name for table in tables],
        columns=columns,
        read=export.rows,
        analysed=len(writer.written),
        set_aside=len(set_aside),
        unreadable=sum(row.unreadable for row in set_aside),
        unclaimed_files=len(supply.unused),
        guesses=[f"{table.name}: {note}" for table in tables for note in table.notes],
    )
    return consultation, set_aside


def _nothing_to_analyse(tables: Sequence[Table], has_questions: bool, set_aside: list[SetAside]) -> BadInput:
    names = ", ".join(table.name for table in tables)
    if not has_questions:
        return BadInput(f"{names} has no column of answers, only metadata; give one a question type with --columns.")
    problem = f"on line {set_aside[0].line}, {set_aside[0].reason}" if set_aside else "it has only a header"
    return BadInput(f"{names} has no row that can be analysed: {problem}.")


def _settle_columns(export: Export, overrides: Table | None, consultation: Consultation) -> list[Column]:
    """The user's choices are stored, so that a column once marked as private stays so in later runs."""
    earlier = consultation.last_import.columns if consultation.last_import else []
    inferred = infer_columns(export.headers, export.profiles, consultation.questions, earlier)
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


def _drop_orphans(store: Store, uploads: Uploads, consultation_id: str) -> None:
    """Answers are written before their response, so an interruption can leave some that no response lists."""
    listed = set(store.answer_ids(consultation_id))
    for response in store.scan(store.responses, consultation_id, ["attachments"]):
        listed.update(attachment_id(response["_id"], label) for label in response["attachments"])
    for collection, remove in (store.feedbacks, store.delete_answers), (store.attachments, uploads.remove):
        remove([row["_id"] for row in store.scan(collection, consultation_id, ["_id"]) if row["_id"] not in listed])


def _settle_questions(consultation: Consultation, writer: Writer, before: Consultation | None) -> None:
    """Gives each question the choices that stored answers hold, and a new revision where its documents change."""
    chosen = writer.chosen()
    consultation.questions = [writer.questions[order].model_copy() for order in sorted(writer.questions, key=int)]
    for question in consultation.questions:
        question.choices = list_choices(chosen.get(question.order, Counter()), question.separator)
    earlier = {_definition(question, before): question.revision for question in before.questions} if before else {}
    for question in consultation.questions:
        question.revision = earlier.get(_definition(question, consultation), consultation.revision)


def _definition(question: Question, consultation: Consultation) -> str:
    """All that a question adds to the documents of its answers."""
    own = question.order, question.type.value, question.separator, question.choices
    return str(
        (
            own,
            consultation.question_text(question),
            consultation.group_of(question),
            consultation.title,
            consultation.kind,
        )
    )
