"""Translation on one machine, a sentence at a time, by a model on CTranslate2."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import ctranslate2
from sentencepiece import SentencePieceProcessor

from shared.text.language_rules import LETTER
from shared.text.sentences import sentences, split_by_bytes
from shared.text.translation import loops, plausible_size

# Models are trained on single sentences, and drop clauses from much longer input.
PIECE_BYTES = 500
# Past this share of letters that the model has no token for, it would be guessing.
MOST_UNKNOWN = 0.1
FIRST_TRY = {"beam_size": 2}
SECOND_TRY = {"beam_size": 5, "length_penalty": 2.0, "repetition_penalty": 1.2, "no_repeat_ngram_size": 4}


class LocalTranslator:
    def __init__(self, folder: Path) -> None:
        self.tokeniser = SentencePieceProcessor(model_file=str(folder / "source.spm"))
        self.prompt: list[str] = json.loads((folder / "prompt.json").read_bytes())
        self.model = ctranslate2.Translator(str(folder), compute_type="int8", intra_threads=1)

    def translate(self, texts: Sequence[str], language: str) -> list[str | None]:
        """A text with one sentence that fails gets no translation, since a part could pass for the whole."""
        split = [[_pieces(line) for line in text.split("\n")] for text in texts]
        pieces = dict.fromkeys(piece for lines in split for line in lines for piece in line)
        done = {piece: piece for piece in pieces if not _has_words(piece)}
        waiting = [piece for piece in pieces if piece not in done and self._knows(piece)]
        for options in FIRST_TRY, SECOND_TRY:
            done |= self._attempt([piece for piece in waiting if piece not in done], options)
        return [
            "\n".join(" ".join(done[piece] for piece in line) for line in lines)
            if all(piece in done for line in lines for piece in line)
            else None
            for lines in split
        ]

    def _knows(self, piece: str) -> bool:
        tokens = self.tokeniser.encode(piece, out_type=str)
        unknown = "".join(token for token in tokens if self.tokeniser.piece_to_id(token) == self.tokeniser.unk_id())
        return len(LETTER.findall(unknown)) <= MOST_UNKNOWN * len(LETTER.findall(piece))

    def _attempt(self, pieces: list[str], options: dict[str, Any]) -> dict[str, str]:
        """The translations that pass the checks."""
        inputs = [[*self.prompt, *self.tokeniser.encode(piece, out_type=str), "</s>"] for piece in pieces]
        longest = 2 * max(map(len, inputs), default=0) + 10
        results = self.model.translate_batch(
            inputs, max_batch_size=16, max_decoding_length=longest, disable_unk=True, return_end_token=True, **options
        )
        passed = {}
        for piece, result in zip(pieces, results, strict=True):
            *tokens, last = result.hypotheses[0]
            english = "".join(tokens).replace("▁", " ").strip()
            if last == "</s>" and is_sound(english, piece):
                passed[piece] = english
        return passed


def is_sound(english: str, sentence: str) -> bool:
    return plausible_size(english, sentence) and not loops(english, sentence)


def _pieces(line: str) -> list[str]:
    return [piece.strip() for sentence in sentences(line) for piece in split_by_bytes(sentence, PIECE_BYTES)]


def _has_words(piece: str) -> bool:
    return bool(LETTER.search(piece)) and not (piece.startswith(("http://", "https://", "www.")) and " " not in piece)
