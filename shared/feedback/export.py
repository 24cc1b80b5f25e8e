"""An export: one or more sources with a row for each response, and what their columns hold."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from shared.datasets.rows import DateOrder, Row
from shared.feedback.model import CONSULTATION_ID, About, Column, Question
from shared.feedback.overrides import column_keys
from shared.feedback.profiles import Profile
from shared.feedback.reading import Reading, RowReader
from shared.feedback.sources.source import Declared, Source
from shared.hashing import digest
from shared.sequences import batched


class Export:
    """`declared` is by column key, and has a parent as a position in `headers`."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self.sources = sources
        self.keys = [column_keys(source.header) for source in sources]
        self.headers: dict[str, str] = {}
        self.declared: dict[str, Declared] = {}
        self.profiles: dict[str, Profile] = defaultdict(Profile)
        self.rows = 0
        total = 0
        for source, keys in zip(sources, self.keys, strict=True):
            self._add_columns(source, keys)
            total += int(digest(*keys), 16)
            for page in batched(source, 2000):
                self.rows += len(page)
                rows = [row.cells for row in page if isinstance(row, Row)]
                total += sum(int(digest(*cells), 16) for cells in rows)
                for key, cells in zip(keys, zip(*rows, strict=True), strict=False):
                    self.profiles[key].add(Counter(cells))
        # A sum, so that the order of rows and files makes no difference.
        self.content_id = digest(str(total), size=6)
        self.kind = max((source.kind for source in sources), key=lambda kind: (kind != "TABLE", kind))
        # A page of an API may lack the field.
        first = next((source.about for source in sources if source.about.id), About())
        agreed = all(source.about.id in (first.id, None) and source.kind == self.kind for source in sources)
        self.about = first if agreed and CONSULTATION_ID.fullmatch(first.id or "") else About()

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
                RowReader(source, [by_key[key] for key in keys], questions, self.profiles, date_order, anonymous)
                for source, keys in zip(self.sources, self.keys, strict=True)
            ]
        )

    def notes(self) -> list[str]:
        notes = [f"{source.name}: {note}" for source in self.sources for note in source.notes]
        if len(ids := {source.about.id for source in self.sources if source.about.id}) > 1:
            notes.append(f"These files belong to {', '.join(sorted(ids))}, and are analysed as one consultation.")
        return notes

    def _add_columns(self, source: Source, keys: list[str]) -> None:
        for key, header in zip(keys, source.header, strict=True):
            self.headers.setdefault(key, header)
        places = {key: at for at, key in enumerate(self.headers)}
        for at, declared in source.declared.items():
            parent = None if declared.parent is None else places[keys[declared.parent]]
            earlier = self.declared.setdefault(keys[at], replace(declared, parent=parent))
            # One part of an export may show choices that another does not, or several in a cell.
            if declared.choices and not earlier.listed:
                earlier.choices = sorted({*earlier.choices, *declared.choices})
                earlier.role = min(filter(None, (earlier.role, declared.role)), default=None)
