"""The report step: one of a consultation's output files."""

from pathlib import Path

import orjson

from shared.connectors.files import Files
from shared.datasets.writers import write_csv
from shared.feedback import keys
from shared.feedback.index_documents import IndexDocuments
from shared.feedback.model import Consultation
from shared.feedback.store import Store
from shared.feedback.texts import Recipe
from shared.reporting.page import write_page
from shared.reporting.summary import Findings, read_findings, summarise
from shared.reporting.workbook import write_workbook


def write_output(name: str, consultation: Consultation, recipe: Recipe, store: Store, files: Files) -> None:
    with files.writing(keys.output(consultation.id, name)) as path:
        match name:
            case "answers.jsonl":
                _write_answers(path, consultation, store)
            case "answers.xlsx":
                write_workbook(path, consultation, store.processed_responses(consultation.id))
            case "codebook.csv":
                _write_codebook(path, consultation, read_findings(consultation, recipe, store))
            case "attachments.csv":
                _write_attachments(path, consultation, store)
            case "report.html":
                summary = summarise(consultation, store.processed_responses(consultation.id))
                write_page(path, consultation, summary, read_findings(consultation, recipe, store), recipe)
            case _:
                raise ValueError(f"{name} is not one of {keys.FROM_REPORT}")


def _write_answers(path: Path, consultation: Consultation, store: Store) -> None:
    build = IndexDocuments(consultation)
    with path.open("wb") as file:
        for answers in store.processed_responses(consultation.id):
            lines = b"".join(orjson.dumps(build(answer), option=orjson.OPT_APPEND_NEWLINE) for answer in answers)
            file.write(lines if lines.isascii() else _escape_line_breaks(lines))


def _escape_line_breaks(lines: bytes) -> bytes:
    """JSON allows these three unescaped, but many readers of JSON Lines would end a line at them."""
    for character in "\u0085\u2028\u2029":
        lines = lines.replace(character.encode(), b"\\u%04x" % ord(character))
    return lines


def _write_codebook(path: Path, consultation: Consultation, findings: dict[str, Findings]) -> None:
    rows = (
        (
            consultation.question_text(question),
            theme.label,
            ", ".join(theme.terms),
            ";".join(quote["feedback_id"] for quote in theme.quotes),
        )
        for question in consultation.questions
        if question.order in findings
        for theme in findings[question.order].themes
    )
    write_csv(path, ["question", "theme", "description", "examples"], rows)


def _write_attachments(path: Path, consultation: Consultation, store: Store) -> None:
    fields = ["feedback_id", "name", "status", "problem", "language", "topics"]
    rows = (
        [*(row.get(name) for name in fields[:-1]), ", ".join(row.get("topics", []))]
        for row in store.scan(store.attachments, consultation.id, fields)
    )
    write_csv(path, fields, rows)
