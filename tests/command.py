"""Runs the real `hemicycle` command in a workspace of its own."""

import csv
import json
import os
import subprocess
import sys
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import psutil

from cli.local.mongod import MONGOD
from cli.local.servers import Server
from cli.local.workspace import Workspace
from shared.connectors import documents
from tests.readable import readable

ROOT = Path(__file__).parents[1]
EXAMPLE = ROOT / "examples/synthetic-city-travel.csv"


def write_table(path, rows, **dialect):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def read_table(path, **dialect):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, **dialect))


def read_records(path):
    header, *rows = read_table(path)
    return [dict(zip(header, row, strict=True)) for row in rows]


@dataclass
class Outcome:
    status: int
    stdout: str
    stderr: str
    out: Path | None = None

    @cached_property
    def answers(self):
        return [json.loads(line) for line in (self.out / "answers.jsonl").read_text("utf-8").splitlines()]

    @property
    def texts(self):
        return [answer for answer in self.answers if answer["question_type"] == "FREE_TEXT"]

    @property
    def run(self):
        return json.loads((self.out / "run.json").read_text())


class Command:
    def __init__(self, folder, program=None):
        self.folder = folder
        self.home = folder / "home"
        self.program = program or Path(sys.executable).with_name("hemicycle")
        self.environment = {"HEMICYCLE_HOME": str(self.home)}
        self.runs = 0

    def start(self, *arguments):
        return subprocess.Popen(
            [self.program, *map(str, arguments)],
            env=os.environ | self.environment,
            cwd=self.folder,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )

    def __call__(self, *arguments, out=None):
        with self.start(*arguments) as process:
            try:
                stdout, stderr = process.communicate(timeout=600)
            finally:
                process.kill()
        return Outcome(process.returncode, stdout, stderr, out)

    def analyse(self, *arguments):
        self.runs += 1
        out = self.folder / f"out-{self.runs}"
        return self("analyse", *arguments, "--out", out, out=out)

    @property
    def workspace(self):
        return Workspace(self.home, Workspace.locate().cache)

    @contextmanager
    def database(self):
        self.workspace.create()
        with Server(MONGOD, self.workspace, print) as server:
            server.wait()
            with documents.connect(server.url).client as client:
                yield client[documents.DATABASE]

    def everything(self, outcome):
        """All that is stored, and all of the outputs."""
        with self.database() as database:
            stored = str([list(database[name].find()) for name in database.list_collection_names()])
        return stored + "".join(map(readable, outcome.out.iterdir()))

    @contextmanager
    def up(self):
        """The addresses of mongod and OpenSearch."""
        with self.start("up") as process:
            try:
                yield [process.stdout.readline().split()[1] for _ in range(2)]
            finally:
                process.terminate()

    def processes(self):
        """The live commands, workers and keepers of this workspace, and their children."""
        found = set()
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                ours = process.environ().get("HEMICYCLE_HOME") == str(self.home)
                if ours or str(self.home) in " ".join(process.cmdline()):
                    found |= {process, *process.children(recursive=True)}
        return found
