"""Timing the real command from an empty workspace."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

EXAMPLE = Path(__file__).parents[1] / "examples/synthetic-city-travel.csv"


@dataclass(frozen=True)
class Measured:
    seconds: float
    peak_bytes: int
    out: Path

    @property
    def run(self) -> dict:
        return json.loads((self.out / "run.json").read_text())

    def answers(self) -> list[dict]:
        with (self.out / "answers.jsonl").open(encoding="utf-8") as lines:
            return [json.loads(line) for line in lines]


def analyse(folder: Path, *arguments: object, **settings: str) -> Measured:
    """`folder` holds the workspace and the outputs. Memory is the most that any one process was seen to hold."""
    command = [Path(sys.executable).with_name("hemicycle"), "analyse", *map(str, arguments), "--out", folder / "out"]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("AWS_")}
    environment |= {"HEMICYCLE_HOME": str(folder / "home"), "HEMICYCLE_TRANSLATOR": "none", **settings}
    folder.mkdir(parents=True, exist_ok=True)
    peak, started = 0, time.perf_counter()
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(command, env=environment, stderr=log)
        while process.poll() is None:
            with suppress(psutil.Error):
                parent = psutil.Process(process.pid)
                peak = max(peak, *(each.memory_info().rss for each in (parent, *parent.children(recursive=True))))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.25)
    if process.returncode not in (0, 3):
        raise SystemExit((folder / "log").read_text()[-2000:])
    return Measured(time.perf_counter() - started, peak, folder / "out")


def print_table(header: list[str], rows: list[list[str]]) -> None:
    for row in header, ["---"] * len(header), *rows:
        print(f"| {' | '.join(row)} |")
