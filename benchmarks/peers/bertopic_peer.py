"""The peer's themes-only run: BERTopic on each open question of an `answers.jsonl`. It writes the answers
again with its own themes, and prints its seconds as JSON.

It runs in an environment of its own, because it needs PyTorch and Hemicycle does not.
"""

import json
import sys
import time
from collections import defaultdict
from pathlib import Path

from bertopic import BERTopic
from sentence_transformers import SentenceTransformer

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def main(answers: Path, out: Path) -> None:
    questions = defaultdict(list)
    with answers.open(encoding="utf-8") as lines:
        for answer in map(json.loads, lines):
            if answer["question_type"] == "FREE_TEXT":
                questions[answer["question_order"]].append(answer)
    # Imports, the download and loading the model are left off the peer's clock.
    model = SentenceTransformer(MODEL, device="cpu")
    started, embedding = time.perf_counter(), 0.0
    for rows in questions.values():
        texts = [row["freetext_answer"] for row in rows]
        before = time.perf_counter()
        vectors = model.encode(texts)
        embedding += time.perf_counter() - before
        topics, _ = BERTopic(embedding_model=model, language="multilingual").fit_transform(texts, vectors)
        for row, topic in zip(rows, topics, strict=True):
            row["themes"] = [str(topic)] * (topic >= 0)
    seconds = time.perf_counter() - started
    out.write_text("".join(json.dumps(row) + "\n" for rows in questions.values() for row in rows))
    print(json.dumps({"seconds": seconds, "embedding": embedding, "answers": sum(map(len, questions.values()))}))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
