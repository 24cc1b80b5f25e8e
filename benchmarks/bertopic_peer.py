"""The peer's themes-only run: BERTopic on each open question of an `answers.jsonl`. Prints its seconds as JSON.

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


def main(answers: Path) -> None:
    questions = defaultdict(list)
    with answers.open(encoding="utf-8") as lines:
        for answer in map(json.loads, lines):
            if answer["question_type"] == "FREE_TEXT":
                questions[answer["question_order"]].append(answer["freetext_answer"])
    # Imports, the download and loading the model are left off the peer's clock.
    model = SentenceTransformer(MODEL, device="cpu")
    started, embedding = time.perf_counter(), 0.0
    for texts in questions.values():
        before = time.perf_counter()
        vectors = model.encode(texts)
        embedding += time.perf_counter() - before
        BERTopic(embedding_model=model, language="multilingual").fit_transform(texts, vectors)
    seconds = time.perf_counter() - started
    print(json.dumps({"seconds": seconds, "embedding": embedding, "answers": sum(map(len, questions.values()))}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
