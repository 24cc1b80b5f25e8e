"""`hemicycle novelty` beside its peers and targets: quality, agreement with OpenSearch, speed and scale."""

import json
import lzma
import random
import time
from math import ceil
from pathlib import Path
from tempfile import mkdtemp

from measure import Bench, Run, hemicycle, print_table, read_lines
from peers.lolvelty_peer import MoreLikeThis, opensearch
from scipy.stats import spearmanr

from cli.local.workers import cores
from shared.text.novelty.shards import METHODS

WARM_UP_QUERIES, TIMED_QUERIES = 1500, 2000
SMALL, LARGE, EURITO = 7_000, 70_000, 1_600_000
SAMPLES = 3
TARGETS = ["Target", "0.80", "0", "under 0.01", "under 0.10"]


def report(bench: Bench) -> None:
    with lzma.open(bench.reference / "data/research/arxiv/abstracts.jsonl.xz", "rt", encoding="utf-8") as lines:
        papers = [json.loads(line) for line in lines]
    random.Random(bench.seed).shuffle(papers)
    # Never one that was kept: documents that are indexed twice would skew the engine's statistics.
    folder = Path(mkdtemp(dir=bench.scratch))
    quality(bench, folder)
    against_opensearch(folder, papers)
    scale(folder, papers)


def quality(bench: Bench, folder: Path) -> None:
    found: dict[str, list[dict]] = {"prior": [], "lolvelty": [], "TF-IDF": []}
    for seed in range(bench.seed, bench.seed + SAMPLES):
        bench.check("novelty", "make", folder, f"--seed={seed}")
        truth = json.loads((folder / "truth.json").read_text())
        day = next(row["date"] for row in read_lines(folder / "records.jsonl") if row["id"] in truth)
        outputs = {folder / f"{name}.jsonl": folder / f"{name}.scores" for name in ("records", "control")}
        for method, figures in found.items():
            for table, out in outputs.items():
                if method == "TF-IDF":
                    bench.peer("tfidf", table, day, out)
                else:
                    novelty(table, out, "--text=text", "--date=date", f"--method={method}")
            figures.append(bench.check("novelty", "score", folder, *outputs.values()))
    rows = [
        [method, ", ".join(f"{row['auroc']:.3f}" for row in figures)]
        + [f"{max(row[name] for row in figures):.3f}" for name in ("missing", "drift", "decoys_high")]
        for method, figures in found.items()
    ]
    print(f"\nFirst papers on a subject, {SAMPLES} seeds from {bench.seed}. The last three columns are the worst\n")
    print_table(["Method", "AUROC", "Unscored", "Drift", "Decoys high"], [*rows, TARGETS])


def against_opensearch(folder: Path, papers: list[dict]) -> None:
    run = novelty(_write(folder / "all.jsonl", papers), folder / "all.scores", "--text=abstract", "--method=lolvelty")
    ours = {row["id"]: row["novelty"] for row in read_lines(folder / "all.scores")}
    ids = [paper["id"] for paper in papers]
    with opensearch(folder / "home") as client:
        peer = MoreLikeThis(client, "papers", papers, ["abstract"])
        peer.scores(ids[-WARM_UP_QUERIES:])
        started = time.perf_counter()
        theirs = peer.scores(ids[:TIMED_QUERIES])
        their_rate = len(theirs) / (time.perf_counter() - started)
    both = [(ours[key], score) for key, score in theirs.items() if score is not None and ours[key] is not None]
    differing = sum((score is None) != (ours[key] is None) for key, score in theirs.items())
    rate = len(papers) / run.seconds
    print(f"\nLolvelty of {len(papers):,} abstracts. OpenSearch ran {len(theirs):,} searches, indexing not counted\n")
    print_table(
        ["Figure", "Hemicycle", "OpenSearch", "Target"],
        [
            ["Documents a second", f"{rate:,.0f} ({rate / their_rate:.1f}×)", f"{their_rate:,.0f}", "10×"],
            ["Spearman", f"{spearmanr(both).statistic:.4f}", "", "0.99"],
            ["Scored by only one of them", f"{differing / len(theirs):.1%}", "", ""],
        ],
    )


def scale(folder: Path, papers: list[dict]) -> None:
    tables = [_write(folder / f"{size}.jsonl", papers[:size]) for size in (SMALL, LARGE)]
    characters = sum(len(paper["abstract"]) for paper in papers) * EURITO / len(papers)
    rows = [["Target", "", "", "12×", "", "900 s"]]
    # Work for one record is bounded under prior. Under lolvelty it grows with the table, at most in proportion.
    for method, power in ("prior", 1), ("lolvelty", 2):
        options = "--text=abstract", "--date=listed", f"--method={method}"
        small, large = (novelty(table, folder / "scores", *options) for table in tables)
        work = large.seconds * cores() * (EURITO / LARGE) ** power
        shards = ceil(characters / METHODS[method].characters)
        measured = [f"{run.seconds:.1f} s, {run.peak_bytes / 1e6:,.0f} MB" for run in (small, large)]
        ratio, bound = f"{large.seconds / small.seconds:.1f}×", "at most " * (power > 1)
        expected = f"{bound}{work / 3600:.1f} core hours", f"{shards} of {bound}{work / shards:.0f} s"
        rows.append([method, *measured, ratio, *expected])
    print(f"\nScale on {cores()} cores. The last two columns are extrapolated\n")
    print_table(["Method", f"{SMALL:,}", f"{LARGE:,}", "Ratio", f"{EURITO:,}", "Its shards"], rows)


def novelty(table: Path, out: Path, *options: str) -> Run:
    return hemicycle(["novelty", table, "--id=id", *options], out)


def _write(path: Path, rows: list[dict]) -> Path:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path
