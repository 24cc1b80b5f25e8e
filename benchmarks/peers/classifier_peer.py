"""Logistic regression on character TF-IDF, for each theme of a codebook: classifier_peer.py TABLE CODEBOOK OUT"""

import csv
import json
import sys
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression


def read(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def main(table: Path, codebook: Path, out: Path) -> None:
    rows = read(table)
    ids = np.array([row["id"] for row in rows])
    coded = {row["theme"]: np.isin(ids, row["examples"].split(";")) for row in read(codebook)}
    examples = np.any(list(coded.values()), axis=0)
    letters = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), min_df=2, sublinear_tf=True)
    vectors = letters.fit_transform(row["text"] for row in rows)
    model = LogisticRegression(C=10, class_weight="balanced")
    found = {
        theme: model.fit(vectors[examples], marks[examples]).predict(vectors)
        for theme, marks in coded.items()
        if 0 < marks.sum() < examples.sum()
    }
    answers = (
        {"feedback_id": key, "themes": [name for name in found if found[name][at]]} for at, key in enumerate(ids)
    )
    out.write_text("".join(json.dumps(answer) + "\n" for answer in answers))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
