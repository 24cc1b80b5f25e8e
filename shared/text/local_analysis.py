"""Sentiment, entities and key phrases on one machine."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import NumpyOps, set_current_ops

from shared.text import sentiment
from shared.text.analysis import Analysis, Entity
from shared.text.catalogue import ENCODER_LANGUAGES
from shared.text.recent import Recent
from shared.text.sentences import split_by_bytes
from shared.text.vectors import Embedder, Matrix

# spaCy's labels as Comprehend's types. Any other label is OTHER.
ENTITY_TYPES = {
    label: kind
    for kind, labels in {
        "PERSON": "PERSON PER",
        "ORGANIZATION": "ORG",
        "LOCATION": "GPE LOC FAC",
        "COMMERCIAL_ITEM": "PRODUCT",
        "EVENT": "EVENT",
        "DATE": "DATE TIME",
        "QUANTITY": "CARDINAL ORDINAL PERCENT MONEY QUANTITY",
        "TITLE": "WORK_OF_ART LAW",
    }.items()
    for label in labels.split()
}
# The German model puts many ordinary nouns under this label.
NOISE = "MISC"
# Penn Treebank tags for English and STTS tags for German. Mapping them to universal tags would cost a fifth more time.
ADJECTIVES = {"JJ", "JJR", "JJS", "ADJA"}
NOUNS = {"NN", "NNS", "NNP", "NNPS", "NE"}
UNUSED = ["attribute_ruler", "lemmatizer", "morphologizer", "parser", "senter"]
# Keeps spaCy's memory flat however long an answer is.
PIECE_BYTES = 10_000
LETTER_CHARACTERS, RECENT_PIECES = 600, 5000

Parsed = tuple[list[Entity], list[str]]


class LocalAnalyser:
    def __init__(self, embedder: Embedder, sentiment_weights: Matrix, spacy_models: Mapping[str, Path]) -> None:
        self.embedder = embedder
        self.sentiment_weights = sentiment_weights
        self.spacy_models = spacy_models
        self.loaded: dict[str, Language] = {}
        self.recent = {language: Recent[Parsed](RECENT_PIECES) for language in spacy_models}

    def reads(self, language: str) -> bool:
        return language in ENCODER_LANGUAGES

    def analyse(self, texts: Sequence[str], language: str) -> list[Analysis | None]:
        tones = [sentiment.classify(embedding, self.sentiment_weights) for embedding in self.embedder.embed(texts)]
        if language not in self.spacy_models:
            return [Analysis(tone, None, None) for tone in tones]
        split = list(map(_pieces, texts))
        parsed = self.recent[language].results(chain(*split), partial(self._parse, language))
        return [
            Analysis(
                tone,
                [entity for piece in pieces for entity in parsed[piece][0]],
                [phrase for piece in pieces for phrase in parsed[piece][1]],
            )
            for tone, pieces in zip(tones, split, strict=True)
        ]

    def _parse(self, language: str, pieces: Sequence[str]) -> Iterator[Parsed]:
        for parsed in self._model(language).pipe(pieces, batch_size=32):
            names = [name for name in parsed.ents if name.label_ != NOISE]
            entities = [Entity(ENTITY_TYPES.get(name.label_, "OTHER"), name.text) for name in names]
            yield entities, list(_noun_phrases(parsed))

    def _model(self, language: str) -> Language:
        if language not in self.loaded:
            # NumPy's BLAS knows newer processors than spaCy's own does, and is up to twice as fast on them.
            set_current_ops(NumpyOps(use_blis=False))
            self.loaded[language] = spacy.load(self.spacy_models[language], exclude=UNUSED)
        return self.loaded[language]


def _pieces(text: str) -> list[str]:
    """A long text is read by paragraphs, so that those of a campaign's letter are read once."""
    paragraphs = text.split("\n\n") if len(text) > LETTER_CHARACTERS else [text]
    return [piece for paragraph in paragraphs for piece in split_by_bytes(paragraph.strip(), PIECE_BYTES)]


def _noun_phrases(parsed: Doc) -> Iterator[str]:
    """Runs of adjectives and nouns that end in a noun. Tags suffice for this, at half the cost of parsing."""
    start = end = None
    for token in parsed:
        hyphen = token.text == "-" and not token.whitespace_ and start is not None and not token.nbor(-1).whitespace_
        if (token.tag_ in NOUNS or token.tag_ in ADJECTIVES) and token.text[0].isalnum() and not token.like_url:
            start = token.i if start is None else start
            end = end if token.tag_ in ADJECTIVES else token.i + 1
        elif not hyphen:
            if start is not None and end is not None:
                yield parsed[start:end].text
            start = end = None
    if start is not None and end is not None:
        yield parsed[start:end].text
