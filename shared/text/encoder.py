"""The multilingual sentence encoder, run by CTranslate2."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import ctranslate2
import numpy as np
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

from shared.sequences import batched
from shared.text.catalogue import DIMENSIONS
from shared.text.recent import Recent
from shared.text.sentences import sentences
from shared.text.vectors import Embedding, Matrix, unit

# The model was trained on 128 tokens, two of which mark the start and the end.
WINDOW = 126
START, END, UNKNOWN_TOKEN = 0, 2, 3
# Larger batches fall out of the processor's cache and are no faster.
BATCH_TOKENS = 1024
# This many take about 30 MB.
RECENT_SENTENCES = 25_000


class Encoder:
    def __init__(self, folder: Path) -> None:
        self.tokeniser = SentencePieceProcessor(model_file=str(folder / "sentencepiece.model"))
        self.model = ctranslate2.Encoder(str(folder), compute_type="int8", intra_threads=1)
        self.recent: Recent[NDArray[np.float16]] = Recent(RECENT_SENTENCES)

    def embed(self, texts: Sequence[str]) -> list[Embedding]:
        split = [sentences(text) or [""] for text in texts]
        pieces = (sentence.strip() for parts in split for sentence in parts)
        vectors = self.recent.results(pieces, lambda new: self.encode(new).astype(np.float16))
        return [
            Embedding(np.array([vectors[part.strip()] for part in parts]), [len(part) for part in parts])
            for parts in split
        ]

    def encode(self, pieces: Sequence[str]) -> Matrix:
        """One unit vector for each piece. A piece longer than the model reads is encoded in parts and pooled."""
        by_length: dict[int, list[tuple[int, list[int]]]] = defaultdict(list)
        for row, piece in enumerate(pieces):
            # The model's vocabulary is SentencePiece's, moved up by one to make room for padding.
            tokens = [token + 1 if token else UNKNOWN_TOKEN for token in self.tokeniser.encode(piece)]
            for window in list(batched(tokens, WINDOW)) or [[]]:
                by_length[len(window) + 2].append((row, [START, *window, END]))
        sums = np.zeros((len(pieces), DIMENSIONS), np.float32)
        # Padding would shift the int8 rounding, and make a vector depend on its neighbours in the batch.
        for length, windows in sorted(by_length.items()):
            for batch in batched(windows, BATCH_TOKENS // length):
                states = self.model.forward_batch([tokens for _, tokens in batch]).last_hidden_state
                np.add.at(sums, [row for row, _ in batch], np.asarray(states).sum(axis=1))
        return unit(sums)
