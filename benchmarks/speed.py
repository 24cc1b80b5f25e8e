"""Hemicycle beside BERTopic on one Have Your Say contributions file. Prints a Markdown table."""

import argparse
import csv
import json
import random
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import EXAMPLE, analyse, print_table

MODEL_STEPS = ("models", "language", "translate", "embed", "analyse", "themes", "novelty")


def sample_rows(source: Path, target: Path, count: int) -> Path:
    with source.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file, delimiter=";")
    with target.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *random.Random(1).sample(rows, count)])
    return target


def main(data: Path, peer_python: Path, scratch: Path) -> None:
    analyse(scratch / "downloads", EXAMPLE, "--index")
    first = analyse(scratch / "whole", data)
    steps = first.run["seconds"]
    repeat = analyse(scratch / "whole", data)
    models = [step for step in MODEL_STEPS if repeat.run["seconds"][step]] or "none"
    indexed = analyse(scratch / "indexed", data, "--index")
    indexed_repeat = analyse(scratch / "indexed", data, "--index")
    small = analyse(scratch / "small", sample_rows(data, scratch / "fifty.csv", 50))
    command = [peer_python, Path(__file__).with_name("bertopic_peer.py"), first.out / "answers.jsonl"]
    peer = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.splitlines()[-1])

    def row(work: str, seconds: float, other: str, against: float, target: str) -> list[str]:
        return [work, f"{seconds:.1f} s", f"{other}, {against:.1f} s", f"{against / seconds:.1f}×", target]

    themes = steps["embed"] + steps["themes"]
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


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--peer-python", type=Path, required=True, help="an interpreter with the `peers` group")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        main(options.data, options.peer_python, Path(folder))
