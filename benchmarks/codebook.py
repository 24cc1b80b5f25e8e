"""Coding 497 German contributions against a given codebook, beside a plain classifier."""

import json
from statistics import mean

from measure import Bench, analyse, print_table

SAMPLES = 5
BANDS = (0.5, 0.7, 0.9)


def report(bench: Bench) -> None:
    folder, rows = bench.scratch / "codebook", []
    table, codebook = folder / "responses.csv", folder / "codebook.csv"
    for examples in 0, 50, 200:
        ours, theirs, seconds, judged = [], [], [], []
        for seed in range(bench.seed, bench.seed + SAMPLES):
            bench.check("codebook", "make", folder, f"--examples={examples}", f"--seed={seed}")
            run = analyse(folder, table, "--codebook", codebook)
            ours.append(bench.check("codebook", "score", folder, run.out / "answers.jsonl")["micro_f1"])
            seconds.append(run.seconds)
            bench.peer("classifier", table, codebook, folder / "peer.jsonl")
            theirs.append(bench.check("codebook", "score", folder, folder / "peer.jsonl")["micro_f1"])
            truth = json.loads((folder / "truth.json").read_text())
            judged += [
                (confidence, theme in truth[row["feedback_id"]])
                for row in run.answers()
                if row["feedback_id"] in truth
                for theme, confidence in zip(row["themes"], row["theme_confidence"], strict=True)
            ]
        target = "0.87" * (examples == 200)
        rows.append([str(examples), _spread(ours), _spread(theirs), target, f"{sorted(seconds)[SAMPLES // 2]:.1f} s"])
    print(f"\nMicro-F1: the mean and range of {SAMPLES} seeds from {bench.seed}\n")
    print_table(["Examples", "Hemicycle", "Logistic regression", "Target", "A run on stored answers"], rows)
    bands = zip(BANDS, (*BANDS[1:], 2), strict=True)
    shares = (f"{mean(right for sure, right in judged if low <= sure < high):.0%} from {low}" for low, high in bands)
    print(f"\nWith 200 examples, the themes given were right, by confidence: {', '.join(shares)}.")


def _spread(scores: list[float]) -> str:
    return f"{mean(scores):.3f} ({min(scores):.3f} to {max(scores):.3f})"
