"""`hemicycle analyse --estimate`. It stores nothing and calls no service."""

import os
from argparse import Namespace
from contextlib import nullcontext, suppress

from cli.inputs import attachment_files
from cli.preview import prepared_files
from shared.application import recipe_for
from shared.config import Settings
from shared.documents.extraction import extract_text
from shared.documents.limits import MAX_BYTES, Unreadable
from shared.feedback.attachments.matching import Supply, name_key
from shared.feedback.estimating import estimate
from shared.feedback.model import QuestionType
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
    answers: dict[str, str | None] = {}
    attachments: dict[str, str | None] = {}
    folder = attachment_files(options.attachments) if options.attachments else {}
    with prepared_files(options, lambda _: None) as (download, export, prepared):
        open_ones = {row.order for row in prepared.questions.values() if row.type == QuestionType.FREE_TEXT}
        reading = export.read(prepared.columns, prepared.questions, options.date_order or "dmy", set())
        claims = ((key, list(map(name_key, names))) for key, names in reading.named_files())
        supply = Supply({*folder, *download.uploads}, claims)
        for response in (row for row in reading.responses() if isinstance(row, Response)):
            for order in open_ones.intersection(response.answers):
                text = response.answers[order]
                answers[text] = answers.get(text) or response.translations.get(order)
            for name in filter(None, supply.find(response.feedback_id, [upload.name for upload in response.uploads])):
                with (
                    suppress(Unreadable),
                    nullcontext(folder[name]) if name in folder else download.uploads[name]() as path,
                ):
                    if path.stat().st_size <= MAX_BYTES:
                        attachments[response.mask(extract_text(path, None))] = None
    return answers, attachments
