"""Amazon Comprehend, through its batch operations."""

import time
from collections import Counter
from collections.abc import Sequence
from typing import Any

from shared.connectors import aws
from shared.sequences import batched
from shared.text.analysis import UNKNOWN, Analysis, Entity, Sentiment, overall_sentiment
from shared.text.language_rules import decide, words_of
from shared.text.sentences import split_by_bytes

BATCH = 25
DOCUMENT_BYTES = 5000
LANGUAGES = frozenset({"en", "es", "fr", "de", "it", "pt", "ar", "hi", "ja", "ko", "zh", "zh-TW"})
# Some text fails every time, so an item is not retried for ever.
ITEM_ATTEMPTS = 3

Result = dict[str, Any]


class Comprehend:
    def __init__(self, client: Any) -> None:
        self.client = client

    def detect(self, texts: Sequence[str]) -> list[str | None]:
        wordings = [words_of(text) for text in texts]
        languages: list[str | None] = []
        for words, parts in zip(wordings, self._whole("batch_detect_dominant_language", wordings), strict=True):
            if not words:
                languages.append(UNKNOWN)
            elif parts is None:
                languages.append(None)
            else:
                shares: Counter[str] = Counter()
                for piece, result in parts:
                    for guess in result["Languages"]:
                        shares[guess["LanguageCode"]] += guess["Score"] * len(piece) / len(words)
                languages.append(decide(words, *shares.most_common(1)[0]) if shares else UNKNOWN)
        return languages

    def reads(self, language: str) -> bool:
        return language in LANGUAGES

    def analyse(self, texts: Sequence[str], language: str) -> list[Analysis | None]:
        operations = "batch_detect_sentiment", "batch_detect_entities", "batch_detect_key_phrases"
        results = [self._whole(operation, texts, LanguageCode=language) for operation in operations]
        return [
            Analysis(
                sentiment=overall_sentiment([Sentiment(result["Sentiment"].lower()) for _, result in tones]),
                entities=[Entity(row["Type"], row["Text"]) for _, result in names for row in result["Entities"]],
                key_phrases=[row["Text"] for _, result in phrases for row in result["KeyPhrases"]],
            )
            if tones and names and phrases
            else None
            for tones, names, phrases in zip(*results, strict=True)
        ]

    def _whole(self, operation: str, texts: Sequence[str], **options: str) -> list[list[tuple[str, Result]] | None]:
        """For each text, its pieces with their results; None where any piece failed."""
        pieces = [split_by_bytes(text, DOCUMENT_BYTES) for text in texts]
        results = self._call(operation, list(dict.fromkeys(piece for parts in pieces for piece in parts)), options)
        return [
            [(piece, results[piece]) for piece in parts] if all(piece in results for piece in parts) else None
            for parts in pieces
        ]

    def _call(self, operation: str, pieces: list[str], options: dict[str, str]) -> dict[str, Result]:
        results: dict[str, Result] = {}
        for attempt in range(ITEM_ATTEMPTS):
            if not (missing := [piece for piece in pieces if piece not in results]):
                break
            time.sleep(0.2 * attempt)
            for batch in batched(missing, BATCH):
                with aws.passing_faults("Comprehend"):
                    reply = getattr(self.client, operation)(TextList=batch, **options)
                # Failed items are absent from the list, so a position in it means nothing.
                results.update((batch[result["Index"]], result) for result in reply["ResultList"])
        return results
