"""Hemicycle beside BERTopic on the AI White Paper's contributions."""

import csv
import random
from pathlib import Path
from tempfile import mkdtemp

from measure import EXAMPLE, Bench, analyse, print_table

MODEL_STEPS = ("models", "language", "translate", "embed", "analyse", "campaigns", "themes", "novelty")


def sample_rows(source: Path, target: Path, count: int) -> Path:
    with source.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file, delimiter=";")
    with target.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *random.Random(1).sample(rows, count)])
    return target


def report(bench: Bench) -> None:
    data = bench.reference / "data/consultations/ai-white-paper/contributions.csv"
    scratch = Path(mkdtemp(dir=bench.scratch))
    analyse(scratch / "downloads", EXAMPLE, "--index")
    first = analyse(scratch / "whole", data)
    steps = first.run["seconds"]
    repeat = analyse(scratch / "whole", data)
    models = [step for step in MODEL_STEPS if repeat.run["seconds"][step]] or "none"
    indexed = analyse(scratch / "indexed", data, "--index")
    indexed_repeat = analyse(scratch / "indexed", data, "--index")
    small = analyse(scratch / "small", sample_rows(data, scratch / "fifty.csv", 50))
    peer = bench.peer("bertopic", first.out / "answers.jsonl", scratch / "peer.jsonl")

    def row(work: str, seconds: float, other: str, against: float, target: str) -> list[str]:
        return [work, f"{seconds:.1f} s", f"{other}, {against:.1f} s", f"{against / seconds:.1f}×", target]

    themes = steps["embed"] + steps["themes"]
    print("\nSpeed on the AI White Paper\n")
    print_table(
        ["Work", "Hemicycle", "Compared with", "Faster by", "Target"],
        [
            row(f"Themes of {peer['answers']:,} answers", themes, "BERTopic", peer["seconds"], "4×"),
            row("The whole `analyse`", first.seconds, "BERTopic's themes", peer["seconds"], "2×"),
            row("The same command again", repeat.seconds, "the first run", first.seconds, "10×"),
            ["50 of its rows", f"{small.seconds:.1f} s", "", "", "under 10 s"],
            row("The whole `analyse --index`", indexed.seconds, "BERTopic's themes", peer["seconds"], ""),
            row("That command again", indexed_repeat.seconds, "its first run", indexed.seconds, ""),
        ],
    )
    print(f"\nLargest process: {first.peak_bytes / 1e9:.2f} GB, or {indexed.peak_bytes / 1e9:.2f} GB with --index.")
    print(f"Steps with a model or a service that ran in the repeat: {models}.")
    print("Seconds per step:", ", ".join(f"{step} {seconds:.1f}" for step, seconds in steps.items() if seconds >= 0.1))
