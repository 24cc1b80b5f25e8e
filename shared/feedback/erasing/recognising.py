"""Telling an erased response from someone else's, in an export that may go under another consultation's id."""

import json
import re
from collections.abc import Container, Iterable, Iterator, Mapping

from shared.feedback.erasing.tombstones import Tombstones, spellings
from shared.feedback.model import Question, QuestionType, Respondent, fold
from shared.feedback.reading import Response, SetAside
from shared.feedback.store import Store
from shared.text.stock_replies import is_stock_reply

ERASED = "erased on request"
# The id of a row that had none. It changes when the export gains a column.
CONTENT_ID = re.compile(r"[0-9a-f]{16}(-\d+)?")
# In characters. Shorter ids count rows, so every consultation has them; shorter texts are written by many.
LONG_ID, LONG_TEXT = 6, 30
ENOUGH_ANSWERS = 3
MINUTES_A_DAY = 24 * 60


def signs(
    feedback_id: str,
    respondent: Respondent,
    answers: Mapping[str, str],
    questions: Mapping[str, Question],
    of_others_too: Container[str] = (),
) -> set[str]:
    """Facts of which any one shows that two responses are the same. `answers` and `questions` are by order."""
    name = spellings(feedback_id)[0]
    # Have Your Say's files leave out the seconds that its API gives.
    minute = int(respondent.date.timestamp() // 60) if respondent.date else None
    long_id, timed = len(name) >= LONG_ID, bool(minute and minute % MINUTES_A_DAY)
    written = (text for order, text in answers.items() if questions[order].type == QuestionType.FREE_TEXT)
    views = [text for text in written if not is_stock_reply(text)]
    long_texts = [text for text in views if len(text) >= LONG_TEXT]

    found: list[object] = [("text", name, fold(text)) for text in long_texts]
    if long_id and timed:
        found.append(("time", name, minute))
    elif minute and (long_id or timed):
        found.append(("date", name, minute, sorted(question.key for question in questions.values())))
    if long_id or minute or views or len(answers) >= ENOUGH_ANSWERS:
        whole = sorted((questions[order].key, fold(text)) for order, text in answers.items())
        found.append(("whole", name, minute, respondent.country_code, whole))
    if minute and CONTENT_ID.fullmatch(name):
        found += [("own text", minute, fold(text)) for text in long_texts if text not in of_others_too]
    return set(map(json.dumps, found))


def without_erased(
    rows: Iterable[Response | SetAside], consultation_id: str, questions: Iterable[Question], store: Store
) -> Iterator[Response | SetAside]:
    """The same rows, with those of erased respondents set aside, and with no id."""
    tombstones, by_order = Tombstones(store), {question.order: question for question in questions}
    erased = set[str]().union(*tombstones.marks.values())
    for row in rows:
        if erased and isinstance(row, Response) and not tombstones.has(consultation_id, row.feedback_id):
            marks = set(map(tombstones.mark, signs(row.feedback_id, row.respondent, row.answers, by_order)))
            if marks & erased:
                tombstones.add(consultation_id, row.feedback_id, marks & erased, pending=False)
        yield SetAside(row.file, row.line, ERASED) if tombstones.has(consultation_id, row.feedback_id) else row
