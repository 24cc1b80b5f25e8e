"""Scoring novelty in steps that share nothing but the files under one prefix.

Store the shards that `shared.text.novelty.shards.cut` gives, index each, join the indices, and then score each.
"""

import pickle
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from shared.connectors.files import Files
from shared.text.arrays import Keys
from shared.text.novelty.index import Index, merge
from shared.text.novelty.records import Novelty, Shard
from shared.text.novelty.shards import METHODS

DECIMALS = 4


@dataclass(frozen=True)
class Shards:
    """A shard goes by its first row."""

    files: Files
    prefix: str
    method: str = "prior"

    def store(self, shard: Shard) -> None:
        self._write(f"{shard.first}.shard", pickle.dumps(shard))

    def index(self, first: int) -> None:
        index, kept = METHODS[self.method].index(pickle.loads(self._read(f"{first}.shard")))
        self._write(f"{first}.kept", pickle.dumps(kept))
        self._write(f"{first}.keys", index.keys.data)
        self._write(f"{first}.lengths", pickle.dumps(index.lengths))

    def join(self, firsts: Sequence[int]) -> None:
        self._write("lengths", pickle.dumps(np.vstack([pickle.loads(self._read(f"{n}.lengths")) for n in firsts])))
        with ExitStack() as stack, self.files.writing(f"{self.prefix}keys") as path, path.open("wb") as file:
            parts = [_mapped(stack.enter_context(self.files.reading(f"{self.prefix}{n}.keys"))) for n in firsts]
            for keys in merge(parts):
                file.write(keys.data)

    def score(self, first: int) -> list[Novelty]:
        """In the order of the shard's rows."""
        with self.files.reading(f"{self.prefix}keys") as path:
            index = Index(_mapped(path), pickle.loads(self._read("lengths")))
            return METHODS[self.method].score(pickle.loads(self._read(f"{first}.kept")), index)

    def _read(self, name: str) -> bytes:
        with self.files.reading(self.prefix + name) as path:
            return path.read_bytes()

    def _write(self, name: str, content: bytes | memoryview) -> None:
        with self.files.writing(self.prefix + name) as path:
            path.write_bytes(content)


def _mapped(path: Path) -> Keys:
    return np.asarray(np.memmap(path, np.uint64, "r")) if path.stat().st_size else np.empty(0, np.uint64)
