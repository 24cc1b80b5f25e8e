"""Amazon Translate."""

from collections.abc import Sequence
from typing import Any

from shared.connectors import aws
from shared.hashing import digest
from shared.sequences import weighed
from shared.text.packing import MARKER_BYTES, pack, unpack
from shared.text.sentences import split_by_bytes
from shared.text.translation import plausible_size

REQUEST_BYTES = 10_000
PASSING = aws.PASSING | {"ServiceUnavailableException"}
# The service's Portuguese is Brazilian unless it is told otherwise.
CODES = {"pt": "pt-PT"}


def requests_for(texts: Sequence[str]) -> list[list[str]]:
    """The texts that travel together. One that is too long for a request travels alone, in pieces."""
    return list(weighed(texts, lambda text: len(text.encode()) + MARKER_BYTES, REQUEST_BYTES - MARKER_BYTES))


class AmazonTranslate:
    def __init__(self, client: Any) -> None:
        self.client = client

    def translate(self, texts: Sequence[str], language: str) -> list[str | None]:
        return [english for group in requests_for(texts) for english in self._together(group, language)]

    def _together(self, texts: Sequence[str], language: str) -> Sequence[str | None]:
        if len(texts) == 1:
            return [self._alone(texts[0], language)]
        salt, half = digest(*texts), len(texts) // 2
        whole = unpack(self._call(pack(texts, salt), language), texts, salt)
        return whole or [*self._together(texts[:half], language), *self._together(texts[half:], language)]

    def _alone(self, text: str, language: str) -> str | None:
        english = ""
        for piece in split_by_bytes(text, REQUEST_BYTES):
            part = self._call(piece.strip(), language).strip()
            if not plausible_size(part, piece):
                return None
            english += ("\n" if "\n" in piece[: -len(piece.lstrip())] else " ") + part
        return english.strip()

    def _call(self, text: str, language: str) -> str:
        with aws.passing_faults("Amazon Translate", PASSING):
            reply = self.client.translate_text(
                Text=text, SourceLanguageCode=CODES.get(language, language), TargetLanguageCode="en"
            )
        return str(reply["TranslatedText"])
