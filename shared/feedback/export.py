"""An export, which is one or more tables with a row for each response, read as responses."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from shared.datasets.dates import AmbiguousDate, find_order, parse_date
from shared.datasets.rows import BadRow, DateOrder, Row
from shared.datasets.tables import Table
from shared.errors import BadInput
from shared.feedback.model import HIDDEN_FILE, Column, Metadata, Question, QuestionType, Respondent, fold
from shared.feedback.overrides import column_keys
from shared.feedback.privacy import EMAIL, Mask
from shared.feedback.profiles import Profile
from shared.feedback.respondents import is_anonymous, read_respondent
from shared.hashing import digest
from shared.sequences import batched

# OpenSearch takes an `_id` of 512 bytes, of which this is one part.
LONGEST_ID_BYTES = 300
WITHDRAWN = re.compile(r"rejected|withdrawn|unpublished", re.I)


@dataclass(frozen=True)
class Response:
    """`answers` has the masked text by question order, and `asked` every order that the row had a cell for."""

    feedback_id: str
    respondent: Respondent
    answers: dict[str, str]
    asked: frozenset[str]


class SetAside(NamedTuple):
    """`unreadable` rows might have held a response. A row that `withdraws` removes the one stored under its id."""

    file: str
    line: int
    reason: str
    feedback_id: str = ""
    unreadable: bool = False
    withdraws: bool = False


class Export:
    def __init__(self, tables: Sequence[Table]) -> None:
        self.tables = tables
        self.keys = [column_keys(table.header) for table in tables]
        self.headers: dict[str, str] = {}
        self.profiles: dict[str, Profile] = defaultdict(Profile)
        self.rows = 0
        total = 0
        for table, keys in zip(tables, self.keys, strict=True):
            for key, header in zip(keys, table.header, strict=True):
                self.headers.setdefault(key, header)
            total += int(digest(*keys), 16)
            for page in batched(table, 2000):
                self.rows += len(page)
                rows = [row.cells for row in page if isinstance(row, Row)]
                total += sum(int(digest(*cells), 16) for cells in rows)
                for key, cells in zip(keys, zip(*rows, strict=True), strict=False):
                    self.profiles[key].add(Counter(cells))
        # A sum, so that the order of rows and files makes no difference.
        self.content_id = digest(str(total), size=6)

    def responses(
        self, columns: Sequence[Column], questions: Mapping[str, Question], date_order: DateOrder | None
    ) -> Iterator[Response | SetAside]:
        """One item for each row. Whatever makes the whole export unusable is raised before the first."""
        by_key = {column.key: column for column in columns}
        readers = [
            _Reader(table, [by_key[key] for key in keys], questions, self.profiles, date_order)
            for table, keys in zip(self.tables, self.keys, strict=True)
        ]
        contents: dict[str, str] = {}
        disputed = set()
        for reader in readers:
            for feedback_id, content in reader.identified_rows():
                if contents.setdefault(feedback_id, content) != content:
                    disputed.add(feedback_id)
        return _read(readers, disputed)


def _read(readers: Sequence["_Reader"], disputed: set[str]) -> Iterator[Response | SetAside]:
    seen: Counter[str] = Counter()
    for reader in readers:
        name = reader.table.name
        for row in reader.table:
            if isinstance(row, BadRow):
                yield SetAside(name, row.line, row.reason, unreadable=True)
                continue
            given = reader.given_id(row)
            # Without ids, equal rows are different people who gave the same answers.
            feedback_id = given or digest(*row.cells, size=8)
            seen[feedback_id] += 1
            if not given and seen[feedback_id] > 1:
                feedback_id = f"{feedback_id}-{seen[feedback_id]}"
            if len(given.encode()) > LONGEST_ID_BYTES:
                yield SetAside(name, row.line, f"the id is longer than {LONGEST_ID_BYTES} bytes", unreadable=True)
            elif given in disputed:
                yield SetAside(name, row.line, "another row has the same id and other content", given, unreadable=True)
            elif given and seen[given] > 1:
                yield SetAside(name, row.line, "an exact repeat of another row", given)
            else:
                yield reader.read(row, feedback_id)


class _Reader:
    """Reads the rows of one table."""

    def __init__(
        self,
        table: Table,
        columns: Sequence[Column],
        questions: Mapping[str, Question],
        profiles: Mapping[str, Profile],
        date_order: DateOrder | None,
    ) -> None:
        self.table = table
        self.metadata = {column.role: at for at, column in enumerate(columns) if isinstance(column.role, Metadata)}
        self.names = [at for at, column in enumerate(columns) if column.role == Metadata.NAME]
        self.contacts = [at for at, column in enumerate(columns) if column.role == Metadata.CONTACT]
        self.questions = [
            (at, questions[column.key], _shared_choices(questions[column.key], profiles[column.key]))
            for at, column in enumerate(columns)
            if column.key in questions
        ]
        self.asked = frozenset(question.order for _, question, _ in self.questions)
        self.date_order = date_order or self._find_date_order()

    def given_id(self, row: Row) -> str:
        value = row.cells[self.metadata[Metadata.ID]] if Metadata.ID in self.metadata else ""
        return digest(value.lower(), size=8) if EMAIL.search(value) else value

    def identified_rows(self) -> Iterator[tuple[str, str]]:
        if Metadata.ID in self.metadata:
            for row in self.table:
                if isinstance(row, Row) and (given := self.given_id(row)):
                    yield given, digest(*row.cells, size=8)

    def read(self, row: Row, feedback_id: str) -> Response | SetAside:
        cells = {role: row.cells[at] for role, at in self.metadata.items()}
        status = cells.get(Metadata.STATUS, "")
        if found := WITHDRAWN.search(status):
            reason = f"{found[0].lower()} at its source"
            return SetAside(self.table.name, row.line, reason, feedback_id, withdraws=True)
        anonymous = "anonym" in status.lower() or (
            Metadata.PRIVACY in cells
            and is_anonymous(self.table.header[self.metadata[Metadata.PRIVACY]], cells[Metadata.PRIVACY])
        )
        details = [(row.cells[at], "[contact]") for at in self.contacts if len(row.cells[at]) > 5]
        if anonymous:
            hidden = Metadata.ORGANISATION, Metadata.REGISTER_NUMBER
            details += [(cells.get(role, ""), "[organisation]") for role in hidden]
        mask = Mask([row.cells[at] for at in self.names], details)
        answers = {}
        for at, question, shared in self.questions:
            if text := row.cells[at]:
                if question.type != QuestionType.FILE_UPLOAD:
                    answers[question.order] = text if text in shared else mask(text)
                elif text != "[]":
                    answers[question.order] = HIDDEN_FILE if anonymous else mask(_file_names(text))
        if not answers:
            return SetAside(self.table.name, row.line, "no question is answered", feedback_id, withdraws=True)
        return Response(feedback_id, read_respondent(cells, anonymous, self.date_order, mask), answers, self.asked)

    def _find_date_order(self) -> DateOrder:
        if Metadata.DATE not in self.metadata:
            return "dmy"
        at = self.metadata[Metadata.DATE]
        lines = {row.cells[at]: row.line for row in self.table if isinstance(row, Row)}
        try:
            return find_order(lines)
        except AmbiguousDate as error:
            readings = " or ".join(
                f"{date:%d %B}" for order in ("dmy", "mdy") if (date := parse_date(error.value, order))
            )
            raise BadInput(
                f"{self.table.name}, line {lines[error.value]}: the date {error.value[:40]} could be {readings};"
                " say which with --date-order dmy or --date-order mdy."
            ) from None


def _shared_choices(question: Question, profile: Profile) -> frozenset[str]:
    """Choices are the questionnaire's words, so they need no mask. A value given just once may have been typed."""
    if not question.type.closed:
        return frozenset()
    folded: Counter[str] = Counter()
    for value, count in profile.values.items():
        folded[fold(value)] += count
    return frozenset(value for value in profile.values if folded[fold(value)] > 1 and not EMAIL.search(value))


def _file_names(cell: str) -> str:
    """Have Your Say's API lists attachments as JSON."""
    return ";".join(re.findall(r"""["']fileName["']: ?["'](.*?)["'][,}]""", cell)) or cell
