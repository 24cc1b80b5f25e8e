"""`hemicycle analyse --estimate`. It stores nothing and calls no service."""

import os
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from cli.inputs import attachment_files
from shared.application import recipe_for
from shared.config import Settings
from shared.datasets.tables import Table
from shared.documents.extraction import extract_text
from shared.documents.limits import MAX_BYTES, Unreadable
from shared.feedback.attachments.matching import Supply, name_key
from shared.feedback.columns import apply_overrides, infer_columns, place_questions
from shared.feedback.estimating import estimate
from shared.feedback.export import Export
from shared.feedback.model import QuestionType
from shared.feedback.overrides import read_overrides
from shared.feedback.reading import Response
from shared.feedback.texts import Text
from shared.text.language import LocalDetector

TRANSLATORS = {"none": "With no translator", "etranslation": "With eTranslation", "amazon": "With Amazon Translate"}


def print_estimate(options: Namespace) -> int:
    detector, translatable = LocalDetector(), recipe_for(Settings.read(os.environ)).translatable
    answers, attachments = (
        [Text(text, language, texts[text]) for text, language in zip(texts, detector.detect(list(texts)), strict=True)]
        for texts in _read_texts(options)
    )
    print(
        f"{len(answers):,} distinct free-text answers and {len(attachments):,} attachments, none of them seen before."
    )
    for translator, title in TRANSLATORS.items():
        if options.translator in (translator, None, "local"):
            costs = estimate(answers, attachments, translator, translatable)
            print(f"\n{title:48}{'calls':>9}{'characters':>14}{'list price':>12}")
            rows = [(cost.service, cost.calls, cost.characters, cost.dollars) for cost in costs]
            rows.append(
                ("Total", sum(row[1] for row in rows), sum(row[2] for row in rows), sum(row[3] for row in rows))
            )
            for service, calls, characters, dollars in rows:
                print(f"  {service:46}{calls:9,}{characters:14,}{f'${dollars:,.2f}':>12}")
    print("\nLeft out: Lambda, Step Functions and the stores, the free tier, and the text of scanned pages.")
    return 0


def _read_texts(options: Namespace) -> tuple[dict[str, str | None], dict[str, str | None]]:
    """The answers and the attachments, each with the export's own translation."""
    export = Export([Table(path, path.name) for path in options.files])
    inferred = infer_columns(export.headers, export.profiles, [])
    overrides = read_overrides(Table(options.columns, options.columns.name), inferred) if options.columns else []
    columns = apply_overrides(inferred, overrides, export.keys)
    questions = place_questions(columns, export.profiles, [])
    open_ones = {question.order for question in questions.values() if question.type == QuestionType.FREE_TEXT}
    reading = export.read(columns, questions, options.date_order or "dmy", set())
    files: dict[str, Path] = attachment_files(options.attachments) if options.attachments else {}
    supply = Supply(files, ((key, list(map(name_key, names))) for key, names in reading.named_files()))
    answers: dict[str, str | None] = {}
    attachments: dict[str, str | None] = {}
    for response in reading.responses():
        if isinstance(response, Response):
            for order in open_ones.intersection(response.answers):
                text = response.answers[order]
                answers[text] = answers.get(text) or response.translations.get(order)
            for name in filter(None, supply.find(response.feedback_id, [upload.name for upload in response.uploads])):
                if files[name].stat().st_size <= MAX_BYTES:
                    with suppress(Unreadable):
                        attachments[response.mask(extract_text(files[name], None))] = None
    return answers, attachments
