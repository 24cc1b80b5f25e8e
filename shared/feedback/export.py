"""An export: one or more tables with a row for each response, and what their columns hold."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from shared.datasets.rows import DateOrder, Row
from shared.datasets.tables import Table
from shared.feedback.model import Column, Question
from shared.feedback.overrides import column_keys
from shared.feedback.profiles import Profile
from shared.feedback.reading import Reading, RowReader
from shared.hashing import digest
from shared.sequences import batched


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

    def read(
        self,
        columns: Sequence[Column],
        questions: Mapping[str, Question],
        date_order: DateOrder | None,
        anonymous: set[str],
    ) -> Reading:
        """`anonymous` has the ids that stay so in a file which does not say."""
        by_key = {column.key: column for column in columns}
        return Reading(
            [
                RowReader(table, [by_key[key] for key in keys], questions, self.profiles, date_order, anonymous)
                for table, keys in zip(self.tables, self.keys, strict=True)
            ]
        )
