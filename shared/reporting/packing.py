"""The responses inside report.html: columns to count from, and texts in blocks that are inflated only when read."""

import zlib
from array import array
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import IO

import numpy as np
import orjson
from numpy.typing import NDArray

from shared.connectors.documents import Document
from shared.feedback.index_documents import attachment_problem
from shared.feedback.model import DAMAGED, HIDDEN_FILE, QuestionType
from shared.reporting.findings import Quote, file_opening
from shared.reporting.variables import Variable
from shared.text.catalogue import SHORTEST_QUOTE_WORDS

# A block inflates in a few milliseconds, so a page of answers from twenty blocks is still instant.
BLOCK_BYTES = 200_000
# Twice as fast as the default, for a twentieth more bytes.
COMPRESSION = 4


def pack(content: bytes) -> str:
    return b64encode(zlib.compress(content, COMPRESSION)).decode()


def pack_numbers(numbers: NDArray[np.unsignedinteger]) -> Document:
    return {"width": numbers.itemsize, "packed": pack(numbers.astype(numbers.dtype.newbyteorder("<")).tobytes())}


def pack_variables(variables: Mapping[str, Variable]) -> Document:
    return {key: {"sets": pack(orjson.dumps(row.sets)), **pack_numbers(row.codes)} for key, row in variables.items()}


class Texts:
    """Writes the blocks to `spool` as elements of the page. `starts` has each block's first response, and `quoted`
    the number of each response that is quoted."""

    def __init__(self, spool: IO[bytes], quotes: Iterable[Quote]) -> None:
        self._spool, self._rows, self._size = spool, 0, 0
        self._block: list[bytes] = []
        self._quotes: dict[str | None, list[Quote]] = defaultdict(list)
        self._rarity: dict[str, array[int]] = defaultdict(lambda: array("H"))
        self.starts: list[int] = []
        self.quoted: dict[str, int] = {}
        for quote in quotes:
            self._quotes[quote.feedback_id].append(quote)

    def add(self, answers: list[Document]) -> None:
        feedback_id = answers[0]["feedback_id"]
        written = [answer for answer in answers if "choices" not in answer or answer["text"] in DAMAGED]
        quotes = self._quotes.get(feedback_id, [])
        if quotes:
            self.quoted[feedback_id] = self._rows
        records = [_record(answer, quotes) for answer in written]
        self._block.append(orjson.dumps([feedback_id, answers[0]["respondent"].get("organisation"), records]))
        for answer in written:
            self._note_rarity(answer)
        self._rows += 1
        self._size += len(self._block[-1])
        if self._size >= BLOCK_BYTES:
            self.flush()

    def flush(self) -> None:
        if self._block:
            packed = pack(b"[" + b",".join(self._block) + b"]")
            self._spool.write(f'<script type="text/plain" id="block-{len(self.starts)}">{packed}</script>\n'.encode())
            self.starts.append(self._rows - len(self._block))
            self._block, self._size = [], 0

    def rarity(self) -> Document:
        """Novelty in thousandths, by question order and for each campaign's additions, where 0 is for none."""
        return {key: pack_numbers(np.asarray(scores)) for key, scores in self._rarity.items()}

    def _note_rarity(self, answer: Document) -> None:
        score, addition = round(1000 * (answer.get("novelty") or 0)), answer.get("addition")
        if score and len((addition or answer["text"]).split(None, SHORTEST_QUOTE_WORDS)) >= SHORTEST_QUOTE_WORDS:
            self._set(answer["question_order"], score)
        if addition:
            self._set(answer["campaign"]["id"], score + 1)

    def _set(self, key: str, score: int) -> None:
        scores = self._rarity[key]
        scores.frombytes(bytes(scores.itemsize * (self._rows + 1 - len(scores))))
        scores[-1] = max(scores[-1], score)


def _record(answer: Document, quotes: list[Quote]) -> Document:
    of_quotes = (
        quote.translation for quote in quotes if quote.order == answer["question_order"] and not quote.from_file
    )
    upload = answer["question_type"] == QuestionType.FILE_UPLOAD
    record = {
        "order": answer["question_order"],
        "text": None if upload and answer["text"] not in DAMAGED else answer["text"],
        "language": answer.get("language"),
        "translation": answer.get("translation") or next(of_quotes, None),
        "addition": answer.get("addition"),
        "state": "damaged" if answer["text"] in DAMAGED else answer.get("translation_status"),
        "files": [_file(file, answer["respondent"]["anonymous"]) for file in answer.get("attachments", ())],
    }
    return {name: value for name, value in record.items() if value}


def _file(file: Document, anonymous: bool) -> Document:
    return {
        "name": HIDDEN_FILE if anonymous else file["name"],
        "problem": attachment_problem(file),
        **file_opening(file),
    }
