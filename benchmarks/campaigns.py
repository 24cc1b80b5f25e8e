"""Planted campaigns beside datasketch, and the form letters of three real dockets."""

import csv
from collections import Counter

from measure import Bench, analyse, print_table, read_lines

SMALL, LARGE = 5000, 100_000
KINDS = ("exact", "signed", "personalised", "reworded", "shortened", "translated")
FIGURES = ("precision", *(f"recall_{kind}" for kind in KINDS), "independent_flagged")
TARGETS = ["Target", "", "0.97", *["0.98"] * 5, "0.85", "under 0.005"]


def report(bench: Bench) -> None:
    dockets(bench)
    rows = []
    for size, seed in (SMALL, bench.seed), (SMALL, bench.seed + 1), (LARGE, bench.seed):
        folder = bench.scratch / f"campaigns-{size}-{seed}"
        bench.check("campaigns", "make", folder, f"--size={size}", f"--seed={seed}")
        # In a workspace that was kept, --rediscover makes the steps run again.
        ours = analyse(folder, folder / "responses.csv", "--rediscover")
        peer = bench.peer("datasketch", folder / "responses.csv", folder / "peer.jsonl")
        for name, answers in ("Hemicycle", ours.out / "answers.jsonl"), ("datasketch", folder / "peer.jsonl"):
            figures = bench.check("campaigns", "score", folder, answers)
            rows.append([name, f"{size:,}, seed {seed}", *(f"{figures[figure]:.3f}" for figure in FIGURES)])
    print("\nPlanted campaigns: the worst campaign's precision, and the recall of each kind\n")
    print_table(["Method", "Rows", "Precision", *map(str.capitalize, KINDS), "Independent flagged"], [*rows, TARGETS])
    steps = ours.run["seconds"]
    print(
        f"\nAt {LARGE:,} rows the `copies` step took {steps['copies']:.1f} s and datasketch {peer['seconds']:.1f} s:"
        f" {peer['seconds'] / steps['copies']:.1f}×, where the target is 5×."
    )
    print(f"The whole run took {ours.seconds:.0f} s, and its largest process {ours.peak_bytes / 1e9:.2f} GB.")
    print("Seconds per step:", ", ".join(f"{step} {seconds:.1f}" for step, seconds in steps.items() if seconds >= 0.5))


def dockets(bench: Bench) -> None:
    rows = []
    for path in sorted(bench.reference.glob("data/consultations/regulations-gov/*.csv")):
        folder = bench.scratch / path.stem
        ours = analyse(folder, path)
        answers = ours.answers()
        bench.peer("datasketch", path, folder / "peer.jsonl")
        with (ours.out / "campaigns.csv").open(encoding="utf-8", newline="") as file:
            sizes = {row["campaign_id"]: row["size"] for row in csv.DictReader(file)}
        theirs = Counter(row["campaign_id"] for row in read_lines(folder / "peer.jsonl"))
        added = sum(answer["campaign_addition"] is not None for answer in answers)
        peer_sizes = ", ".join(str(size) for _, size in theirs.most_common())
        rows.append([path.stem, str(len(answers)), ", ".join(sizes.values()), str(added), peer_sizes])
    print("\nReal dockets\n")
    print_table(["Docket", "Comments", "Campaigns' sizes", "With an addition", "datasketch's groups"], rows)
