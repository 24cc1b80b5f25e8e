"""Telling an erased response from someone else's, in an export that may go under another consultation's id."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain

from shared.feedback.erasing.tombstones import Tombstones, spellings
from shared.feedback.model import Question, QuestionType, Respondent, fold, response_id
from shared.feedback.reading import Response, SetAside
from shared.feedback.store import Store
from shared.text.stock_replies import is_stock_reply

ERASED = "erased on request"
# The id of a row that had none. It changes when the export gains a column.
CONTENT_ID = re.compile(r"[0-9a-f]{16}(-\d+)?")
# In characters. Shorter ids count rows, so every consultation has them; shorter texts are written by many.
LONG_ID, LONG_TEXT = 6, 30
# With neither an id nor a date beside it, a text has to be this long to be one person's.
TELLING_TEXT = 80
ENOUGH_ANSWERS = 3
MINUTES_A_DAY = 24 * 60


def signs(
    feedback_id: str, respondent: Respondent, answers: Mapping[str, str], questions: Mapping[str, Question]
) -> set[str]:
    """Facts of which any one shows that two responses are the same. `answers` and `questions` are by order."""
    name, minute, views = spellings(feedback_id)[0], _minute(respondent), _views(answers, questions)
    long_id, timed = len(name) >= LONG_ID, bool(minute and minute % MINUTES_A_DAY)
    found: list[object] = [("text", name, fold(text)) for text in views.values() if len(text) >= LONG_TEXT]
    if long_id and timed:
        found.append(("time", name, minute))
    elif minute and (long_id or timed):
        found.append(("date", name, minute, sorted(question.key for question in questions.values())))
    if long_id or minute or views or len(answers) >= ENOUGH_ANSWERS:
        whole = sorted((questions[order].key, fold(text)) for order, text in answers.items())
        found.append(("whole", name, minute, respondent.country_code, whole))
    return set(map(json.dumps, found))


def wordings(respondent: Respondent, answers: Mapping[str, str], questions: Mapping[str, Question]) -> set[str]:
    """Signs that need no id, and so hold only for words that nobody else gave."""
    minute, shortest = _minute(respondent), LONG_TEXT if respondent.date else TELLING_TEXT
    return {
        json.dumps(("own text", minute or questions[order].key, fold(text)))
        for order, text in _views(answers, questions).items()
        if len(text) >= shortest
    }


def _minute(respondent: Respondent) -> int | None:
    """Have Your Say's files leave out the seconds that its API gives."""
    return int(respondent.date.timestamp() // 60) if respondent.date else None


def _views(answers: Mapping[str, str], questions: Mapping[str, Question]) -> dict[str, str]:
    return {
        order: text
        for order, text in answers.items()
        if questions[order].type == QuestionType.FREE_TEXT and not is_stock_reply(text)
    }


def without_erased(
    rows: Iterable[Response | SetAside], consultation_id: str, questions: Iterable[Question], store: Store
) -> Iterator[Response | SetAside]:
    """The same rows, with those of erased respondents set aside, and with no id.

    Rows with an erased wording come last, since only the whole export shows whether others gave it too.
    """
    tombstones, by_order = Tombstones(store), {question.order: question for question in questions}
    erased = set[str]().union(*tombstones.marks.values())

    def matching(found: Iterable[str]) -> set[str]:
        return erased.intersection(map(tombstones.mark, found))

    def judged(row: Response | SetAside, marks: set[str]) -> Response | SetAside:
        if marks and not tombstones.has(consultation_id, row.feedback_id):
            tombstones.add(consultation_id, row.feedback_id, marks, pending=False)
        return SetAside(row.file, row.line, ERASED) if tombstones.has(consultation_id, row.feedback_id) else row

    doubtful: list[tuple[Response, set[str], set[str]]] = []
    for row in rows:
        marks = set[str]()
        if erased and isinstance(row, Response):
            marks = matching(signs(row.feedback_id, row.respondent, row.answers, by_order))
            # The export that they were erased from may have had no dates.
            forms = (wordings(each, row.answers, by_order) for each in (row.respondent, Respondent()))
            if words := matching(chain(*forms)):
                doubtful.append((row, marks, words))
                continue
        yield judged(row, marks)
    senders = Counter(mark for *_, words in doubtful for mark in words)
    for row, marks, words in doubtful:
        own = {mark for mark in words if senders[mark] == 1}
        # One who is stored has been told apart from them before.
        stored = own and store.responses.find_one({"_id": response_id(consultation_id, row.feedback_id)}, ["_id"])
        yield judged(row, marks if stored else marks | own)
