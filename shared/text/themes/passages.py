"""A long answer makes several points, so it is themed in passages of a few sentences."""

from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from shared.text.vectors import Embedding, Matrix, unit

# In characters. A passage ends with its paragraph once it has the first length, and with a sentence at the second.
SHORTEST, LONGEST = 120, 350


class Passage(NamedTuple):
    text: str
    language: str
    vector: Matrix


def split_passages(text: str, language: str, embedding: Embedding) -> list[Passage]:
    """They join to the text again."""
    ends = [0, *accumulate(embedding.lengths)]
    cuts = [0]
    for sentence, end in enumerate(ends[1:-1], 1):
        paragraph_ends = "\n" in text[end : end + 3]
        if end - ends[cuts[-1]] >= (SHORTEST if paragraph_ends else LONGEST) and len(text) - end >= SHORTEST:
            cuts.append(sentence)
    weighted = embedding.vectors.astype(np.float32) * np.asarray(embedding.lengths, np.float32)[:, None]
    vectors = unit(np.add.reduceat(weighted, cuts))
    spans = pairwise([*cuts, len(embedding.lengths)])
    return [
        Passage(text[ends[start] : ends[end]], language, vector)
        for (start, end), vector in zip(spans, vectors, strict=True)
    ]
