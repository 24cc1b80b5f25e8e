"""What an export means for its consultation, worked out before anything is stored."""

from collections.abc import Callable
from dataclasses import dataclass

from shared.datasets.tables import Table
from shared.feedback.columns import apply_overrides, infer_columns, place_questions
from shared.feedback.events import RunInput
from shared.feedback.export import Export
from shared.feedback.model import Column, Consultation, Metadata, Question
from shared.feedback.overrides import read_overrides
from shared.hashing import digest

Find = Callable[[str], Consultation | None]


@dataclass
class Prepared:
    """With `whole`, the export stands for the entire consultation. With `by_content`, it does so if it repeats any
    stored response, since an edited one could not be told from a new one."""

    consultation: Consultation
    columns: list[Column]
    questions: dict[str, Question]
    whole: bool
    by_content: bool


def prepare(export: Export, overrides: Table | None, options: RunInput, find: Find) -> Prepared:
    """The user's choices of roles are stored, so that a column once marked as private stays so in later runs."""
    consultation = _consultation(export, options.consultation, find)
    earlier = consultation.last_import.columns if consultation.last_import else []
    inferred = infer_columns(export.headers, export.profiles, consultation.questions, earlier, export.declared)
    if overrides:
        elsewhere = [column for column in consultation.overrides if column.key not in export.headers]
        consultation.overrides = elsewhere + read_overrides(overrides, inferred)
    columns = apply_overrides(inferred, consultation.overrides, export.keys)
    questions = place_questions(columns, export.profiles, consultation.questions, export.declared)
    has_ids, had_ids = (any(column.role == Metadata.ID for column in each) for each in (columns, earlier or columns))
    # The same content under its own hash is the whole consultation, whichever column is now its id.
    whole = not options.consultation and (not export.about.id or has_ids != had_ids)
    return Prepared(consultation, columns, questions, whole, by_content=not (options.consultation or has_ids))


def _consultation(export: Export, named: str | None, find: Find) -> Consultation:
    key, reference = named or export.about.id or export.content_id, export.about.reference
    stored = find(key)
    if stored and not named and export.about.id:
        other = reference and stored.about.reference not in (None, reference)
        # Unrelated consultations never merge, even where their portals gave them one id.
        if other or stored.kind != export.kind:
            stored = find(key := f"{key[:90]}-{digest(export.kind, reference or '', size=3)}")
    return stored or Consultation(id=key)
