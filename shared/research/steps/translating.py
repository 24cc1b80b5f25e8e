"""Putting records into English, through a translator that answers at once."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from shared.connectors import documents
from shared.connectors.documents import Collection
from shared.hashing import digest
from shared.research.model import Record, Written
from shared.text.analysis import UNKNOWN, LanguageDetector
from shared.text.translation import Translator

# eTranslation answers by callback, which this machine does not wait for.
DIRECT = ("local", "amazon")
Text = tuple[str, str | None]


@dataclass(frozen=True)
class English:
    """`name` is the translator's, and `languages` those that it reads. Each text is detected and translated once."""

    name: str
    languages: Sequence[str]
    translator: Callable[[], Translator]
    detector: Callable[[], LanguageDetector]
    stored: Collection

    def __call__(self, records: list[Record]) -> list[Record]:
        """A record with a text that cannot be translated stays as it is."""
        texts = (text for record in records if isinstance(record, Written) for text in record.foreign().values())
        keys = {text: digest(self.name, text[1] or "", text[0]) for text in texts}
        known = documents.fetch(self.stored, keys.values())
        for language, group in self._by_language([text for text, key in keys.items() if key not in known]).items():
            readable = language != "en" and language in self.languages
            found = self.translator().translate([text for text, _ in group], language) if readable else None
            rows = [
                {"_id": keys[text], "language": language, "english": english}
                for text, english in zip(group, found or [None] * len(group), strict=True)
            ]
            known |= {str(row["_id"]): row for row in rows}
            if readable or language in ("en", UNKNOWN):
                documents.put(self.stored, rows)

        def rendered(record: Written) -> Written:
            rows = {name: known[keys[text]] for name, text in record.foreign().items()}
            languages = {name: row["language"] for name, row in rows.items() if row["language"] != UNKNOWN}
            english = {name: rows[name]["english"] for name, language in languages.items() if language != "en"}
            record = record.model_copy(update={"languages": record.languages | languages})
            return record.in_english(english) if all(english.values()) else record

        return [rendered(record) if isinstance(record, Written) else record for record in records]

    def _by_language(self, texts: list[Text]) -> dict[str, list[Text]]:
        unstated = [text for text, language in texts if not language]
        detected = dict(zip(unstated, self.detector().detect(unstated), strict=True)) if unstated else {}
        groups = defaultdict(list)
        for text, language in texts:
            groups[language or detected[text] or UNKNOWN].append((text, language))
        return groups
