"""Sentiment from sentence vectors: a classifier fitted to English examples, which the encoder makes multilingual."""

from collections.abc import Callable, Sequence
from importlib.resources import files

import numpy as np

from shared.text.analysis import Sentiment, overall_sentiment
from shared.text.vectors import Embedding, Matrix

SIDES = (Sentiment.POSITIVE, Sentiment.NEGATIVE)
RIDGE = 3.0
THRESHOLD = 0.45


def fit(encode: Callable[[Sequence[str]], Matrix]) -> Matrix:
    """Ridge regression of each side on the bundled examples. The last row holds the intercepts."""
    texts, labels, label = [], [], ""
    for line in (files("shared.text") / "data/sentiment-examples.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            label = line.strip("[]")
        elif line and not line.startswith("#"):
            texts.append(line)
            labels.append([label == side for side in SIDES])
    vectors, targets = encode(texts), np.array(labels, np.float32)
    centred = vectors - vectors.mean(axis=0)
    weights = centred.T @ np.linalg.solve(centred @ centred.T + RIDGE * np.eye(len(texts)), targets - targets.mean(0))
    return np.vstack([weights, targets.mean(axis=0) - vectors.mean(axis=0) @ weights]).astype(np.float32)


def classify(embedding: Embedding, weights: Matrix) -> Sentiment:
    scores = embedding.vectors.astype(np.float32) @ weights[:-1] + weights[-1]
    return overall_sentiment([SIDES[row.argmax()] if row.max() > THRESHOLD else Sentiment.NEUTRAL for row in scores])
