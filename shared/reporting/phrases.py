"""Each question's commonest key phrases and names, as variables."""

import marshal
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import IO

from shared.connectors.documents import Document
from shared.feedback.model import DAMAGED, QuestionType
from shared.reporting.scales import Choice
from shared.reporting.variables import Collector, Variable
from shared.sequences import ranked

SHOWN = 12
# Most phrases occur once. When a question has this many, the rarer half is dropped from the running.
MOST_CANDIDATES = 50_000


class Phrases:
    """The answers' phrases wait in `spool` until the commonest are known, and those are then counted exactly."""

    def __init__(self, spool: IO[bytes]) -> None:
        self._spool, self._rows = spool, 0
        self._candidates: dict[str, Counter[str]] = defaultdict(Counter)

    def add(self, answers: list[Document]) -> None:
        found = dict(pair for answer in answers for pair in _phrases(answer))
        self._rows += 1
        packed = marshal.dumps(found)
        self._spool.write(len(packed).to_bytes(4) + packed)
        for key, phrases in found.items():
            self._candidates[key].update(phrases)
            if len(self._candidates[key]) > MOST_CANDIDATES:
                self._candidates[key] = Counter(dict(ranked(self._candidates[key], MOST_CANDIDATES // 2)))

    def variables(self) -> dict[str, Variable]:
        """`<order>.phrases` and `<order>.entities`, answered by those whose answer a model read."""
        shown = {
            key: {phrase for phrase, count in ranked(counts, SHOWN) if count > 1}
            for key, counts in self._candidates.items()
        }
        collectors = {key: Collector() for key in shown}
        self._spool.seek(0)
        for row in range(self._rows):
            for key, phrases in marshal.loads(self._spool.read(int.from_bytes(self._spool.read(4)))).items():
                collectors[key].add(row, sorted(phrases & shown[key]))
        return {
            key: collector.variable(self._rows, [Choice(phrase) for phrase, _ in ranked(collector.counts())])
            for key, collector in collectors.items()
        }


def _phrases(answer: Document) -> Iterator[tuple[str, set[str]]]:
    order = answer["question_order"]
    if answer["question_type"] == QuestionType.FILE_UPLOAD:
        if read := [file["topics"] for file in answer["attachments"] if "topics" in file]:
            yield f"{order}.phrases", set().union(*read)
    elif answer.get("key_phrases") is not None and answer["text"] not in DAMAGED:
        yield f"{order}.phrases", {" ".join(text.lower().split()) for text in answer["key_phrases"] if " " in text}
        names = (name for kind, name in answer["entities"] or () if kind not in ("QUANTITY", "DATE"))
        yield f"{order}.entities", {" ".join(name.split()) for name in names}
