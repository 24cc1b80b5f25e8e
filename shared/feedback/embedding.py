"""The embed step, and the stored vectors that later steps read."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from shared.connectors import documents
from shared.connectors.documents import Document
from shared.errors import CountMismatch
from shared.feedback.store import Store
from shared.feedback.texts import Recipe, describe_answers, read_answers, result_record, results
from shared.text.catalogue import DIMENSIONS
from shared.text.vectors import Embedder, Embedding


class StoredEmbedder:
    """Embeds each text once, ever. The encoder is loaded only if some text is new."""

    def __init__(self, store: Store, name: str, encoder: Callable[[], Embedder]) -> None:
        self.store = store
        self.name = name
        self.encoder = encoder

    def embed(self, texts: Sequence[str]) -> list[Embedding]:
        known = stored_embeddings(self.store, self.name, texts)
        if new := list(dict.fromkeys(text for text in texts if text not in known)):
            known |= zip(new, self.encoder().embed(new), strict=True)
            documents.put(self.store.embeddings, (self._document(text, known[text]) for text in new))
        return [known[text] for text in texts]

    def _document(self, text: str, embedding: Embedding) -> Document:
        vectors = embedding.vectors.astype("<f2").tobytes()
        return result_record(self.name, text) | {"vectors": vectors, "lengths": embedding.lengths}


def stored_embeddings(store: Store, name: str, texts: Iterable[str]) -> dict[str, Embedding]:
    return {
        text: Embedding(np.frombuffer(found["vectors"], "<f2").reshape(-1, DIMENSIONS), found["lengths"])
        for text, found in results(store.embeddings, name, texts).items()
    }


def read_embeddings(store: Store, name: str, texts: Sequence[str]) -> list[Embedding]:
    """For texts that an earlier step embedded."""
    found = stored_embeddings(store, name, texts)
    if not found.keys() >= set(texts):
        raise CountMismatch("A text has no stored embedding.")
    return [found[text] for text in texts]


def embed_answers(ids: Iterable[str], recipe: Recipe, embedder: Embedder, store: Store) -> None:
    texts = describe_answers(store, recipe, read_answers(store, ids))
    embedder.embed([text.encodable for text in texts.values() if text.encodable])
