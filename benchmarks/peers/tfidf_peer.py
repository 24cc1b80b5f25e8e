"""A plain baseline for novelty: one minus the mean TF-IDF cosine of the nearest earlier texts.

Runs in the peers' environment, and scores the records of one day: tfidf_peer.py RECORDS.jsonl DAY SCORES.jsonl
"""

import json
import sys
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

NEIGHBOURS = 5


def main(records: Path, day: str, out: Path) -> None:
    with records.open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    vectors = TfidfVectorizer(stop_words="english", sublinear_tf=True).fit_transform(row["text"] for row in rows)
    dates = np.array([row["date"] for row in rows])
    cosines = np.sort((vectors[dates == day] @ vectors[dates < day].T).toarray())
    scores = zip(np.flatnonzero(dates == day), 1 - cosines[:, -NEIGHBOURS:].mean(axis=1), strict=True)
    out.write_text("".join(json.dumps({"id": rows[at]["id"], "novelty": score}) + "\n" for at, score in scores))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))
