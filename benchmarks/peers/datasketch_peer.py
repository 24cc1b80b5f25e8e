"""MinHashLSH with 128 permutations and a threshold of 0.5, on runs of three words: datasketch_peer.py TABLE OUT

Its groups are the connected components of the candidates. Reading the table is left off its clock.
"""

import csv
import json
import re
import sys
import time
from collections import Counter
from pathlib import Path

from datasketch import MinHash, MinHashLSH
from scipy.cluster.hierarchy import DisjointSet

PERMUTATIONS, THRESHOLD, WIDTH, FEWEST_SENDERS, FEWEST_WORDS = 128, 0.5, 3, 10, 10


def main(table: Path, out: Path) -> None:
    with table.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    started = time.perf_counter()
    words = {row["id"]: found for row in rows if len(found := re.findall(r"\w+", row["text"].lower())) >= FEWEST_WORDS}
    shingles = (
        [" ".join(text[at : at + WIDTH]).encode() for at in range(len(text) - WIDTH + 1)] for text in words.values()
    )
    index = MinHashLSH(THRESHOLD, PERMUTATIONS)
    for key, sketch in zip(words, MinHash.generator(shingles, num_perm=PERMUTATIONS), strict=True):
        index.insert(key, sketch)
    # Joining each bucket gives the same groups as a query for each text, and is far quicker in a large campaign.
    groups = DisjointSet(words)
    for band in index.hashtables:
        for first, *others in map(band.get, band.keys()):
            for other in others:
                groups.merge(first, other)
    sizes = Counter(groups[key] for key in words)
    seconds = time.perf_counter() - started
    found = ({"feedback_id": key, "campaign_id": groups[key]} for key in words if sizes[groups[key]] >= FEWEST_SENDERS)
    out.write_text("".join(json.dumps(row) + "\n" for row in found))
    print(json.dumps({"seconds": seconds}))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
