"""`hemicycle novelty` beside its peers and targets: quality, agreement with OpenSearch, speed and scale."""

import json
import lzma
import random
import subprocess
import sys
import time
from argparse import ArgumentParser
from contextlib import suppress
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil
from lolvelty_peer import MoreLikeThis, opensearch
from measure import print_table
from scipy.stats import spearmanr

from cli.local.workers import cores
from shared.text.novelty.shards import METHODS

PEER_PYTHON = Path(__file__).parents[1] / ".venv-peers/bin/python"
TFIDF_PEER = Path(__file__).with_name("tfidf_peer.py")
WARM_UP_QUERIES, TIMED_QUERIES = 1500, 2000
SMALL, LARGE, EURITO = 7_000, 70_000, 1_600_000


class Run(NamedTuple):
    seconds: float
    peak_bytes: int


def report(reference: Path, seed: int, peer_python: Path = PEER_PYTHON, subjects: str | None = None) -> None:
    """`reference` holds checks/ and data/. `peer_python` must have scikit-learn."""
    with lzma.open(reference / "data/research/arxiv/abstracts.jsonl.xz", "rt", encoding="utf-8") as lines:
        papers = [json.loads(line) for line in lines]
    random.Random(seed).shuffle(papers)
    with TemporaryDirectory() as scratch:
        quality(Path(scratch), [peer_python, reference / "checks/novelty.py"], seed, subjects)
        against_opensearch(Path(scratch), papers)
        scale(Path(scratch), papers)


def quality(folder: Path, check: list[Path], seed: int, subjects: str | None) -> None:
    chosen = [f"--subjects={subjects}"] if subjects else []
    subprocess.run([*check, "make", folder, f"--seed={seed}", *chosen], check=True)
    truth = json.loads((folder / "truth.json").read_text())
    day = next(row["date"] for row in _read(folder / "records.jsonl") if row["id"] in truth)
    rows = [["Target", "0.80", "0", "under 0.01", "under 0.10"]]
    for method in "prior", "lolvelty", "TF-IDF":
        outputs = {folder / f"{name}.jsonl": folder / f"{name}.scores" for name in ("records", "control")}
        for table, out in outputs.items():
            if method == "TF-IDF":
                out.write_bytes(subprocess.check_output([check[0], TFIDF_PEER, table, day]))
            else:
                novelty(table, out, "--text=text", "--date=date", f"--method={method}")
        figures = json.loads(subprocess.check_output([*check, "score", folder, *outputs.values()]))
        rows.append([method, *(f"{figures[name]:.3f}" for name in ("auroc", "missing", "drift", "decoys_high"))])
    print(f"\nFirst papers on a subject, seed {seed}\n")
    print_table(["Method", "AUROC", "Unscored", "Drift", "Decoys high"], rows)


def against_opensearch(folder: Path, papers: list[dict]) -> None:
    run = novelty(_write(folder / "all.jsonl", papers), folder / "all.scores", "--text=abstract", "--method=lolvelty")
    ours = {row["id"]: row["novelty"] for row in _read(folder / "all.scores")}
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
    """Memory is the most that any one process was seen to hold, with the pages of the index that it had mapped."""
    command = [Path(sys.executable).with_name("hemicycle"), "novelty", table, "--id=id", *options]
    log, peak, started = out.with_suffix(".log"), 0, time.perf_counter()
    with out.open("wb") as scores, log.open("wb") as progress:
        process = psutil.Popen(command, stdout=scores, stderr=progress)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, *(each.memory_info().rss for each in (process, *process.children())))
            time.sleep(0.05)
    if process.returncode:
        raise SystemExit(log.read_text()[-2000:])
    return Run(time.perf_counter() - started, peak)


def _read(path: Path) -> list[dict]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def _write(path: Path, rows: list[dict]) -> Path:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("reference", type=Path, help="the folder with checks/ and data/")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--peer-python", type=Path, default=PEER_PYTHON, help="a Python that has scikit-learn")
    parser.add_argument("--subjects", help="phrases separated by commas, in place of the check's own")
    report(**vars(parser.parse_args()))
