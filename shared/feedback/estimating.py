"""What a first run on AWS would ask of the paid services, worked out on this machine with the run's own batching."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import ceil

from shared.connectors.comprehend import BATCH, DOCUMENT_BYTES, LANGUAGES
from shared.connectors.translate import REQUEST_BYTES, requests_for
from shared.feedback.grouping import DOCUMENT_CHARACTERS, batch_characters
from shared.feedback.staging import detection_batches
from shared.feedback.texts import Text, TranslationStatus
from shared.sequences import weighed
from shared.text.language_rules import words_of
from shared.text.packing import pack
from shared.text.sentences import split_by_bytes

# List prices in US dollars. Comprehend bills units of 100 characters, and at least three for each text.
UNIT_PRICE, UNIT_CHARACTERS, LEAST_UNITS = 0.0001, 100, 3
TRANSLATE_PRICE = 15 / 1_000_000
ANALYSES = 3


@dataclass(frozen=True)
class Cost:
    service: str
    calls: int
    characters: int
    dollars: float


def estimate(
    answers: Sequence[Text], attachments: Sequence[Text], translator: str, translatable: Sequence[str]
) -> list[Cost]:
    """Each list holds distinct texts. A translation not yet made is taken to be as long as its source."""
    worded = [words for text in [*answers, *attachments] if not text.wordless and (words := words_of(text.original))]
    costs = [_comprehend("language", detection_batches(worded), 1)]
    foreign: dict[tuple[bool, str], list[str]] = defaultdict(list)
    for of_files, texts in enumerate([answers, attachments]):
        for text in texts if translator != "none" else ():
            if text.status == TranslationStatus.UNTRANSLATED and text.language and text.language in translatable:
                foreign[bool(of_files), text.language].append(text.original)
    documents = [group for texts in foreign.values() for group in weighed(texts, len, DOCUMENT_CHARACTERS)]
    if translator == "etranslation":
        costs.append(Cost("eTranslation", len(documents), sum(len(pack(group, "")) for group in documents), 0))
    elif translator == "amazon":
        groups = [group for document in documents for group in requests_for(document)]
        sent = [
            piece
            for group in groups
            for piece in (split_by_bytes(group[0], REQUEST_BYTES) if len(group) == 1 else [pack(group, "")])
        ]
        costs.append(Cost("Amazon Translate", len(sent), sum(map(len, sent)), TRANSLATE_PRICE * sum(map(len, sent))))

    translated = {original for texts in foreign.values() for original in texts}
    ordered = sorted((text for text in answers if not text.wordless), key=lambda text: text.language or "")
    batches: dict[tuple[int, str], list[str]] = defaultdict(list)
    limit = batch_characters(sum(len(text.original) for text in ordered))
    for number, batch in enumerate(weighed(ordered, lambda text: len(text.original), limit)):
        for text in batch:
            wording, language = (text.original, "en") if text.original in translated else text.reading
            if language in LANGUAGES:
                batches[number, language].append(wording)
    return [*costs, _comprehend("sentiment, entities, key phrases", batches.values(), ANALYSES)]


def _comprehend(what: str, batches: Iterable[Sequence[str]], analyses: int) -> Cost:
    sizes = [[len(piece) for text in batch for piece in split_by_bytes(text, DOCUMENT_BYTES)] for batch in batches]
    units = sum(max(LEAST_UNITS, ceil(size / UNIT_CHARACTERS)) for batch in sizes for size in batch)
    calls, characters = sum(ceil(len(batch) / BATCH) for batch in sizes), sum(map(sum, sizes))
    return Cost(f"Comprehend: {what}", analyses * calls, analyses * characters, analyses * units * UNIT_PRICE)
