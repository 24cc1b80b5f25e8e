"""The command's processes, its failures and its package. tests/drills has the other faults."""

import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
from uv import find_uv_bin

from cli.local.opensearch import LARGE_EXPORT_BYTES
from tests.command import EXAMPLE, ROOT, Command
from tests.standins.comprehend import Comprehend


def start_and_reach(hemicycle, step):
    process = hemicycle.start("analyse", EXAMPLE, "--out", "out")
    assert any(line.startswith(step) for line in process.stderr)
    return process


def results(hemicycle):
    return [json.loads(line)["result"] for line in hemicycle("runs", "--json").stdout.splitlines()]


@pytest.mark.parametrize(("padding", "level"), [(0, 1), (LARGE_EXPORT_BYTES, 4)])
@pytest.mark.slow
def test_only_a_large_export_is_indexed_with_the_optimising_compiler(hemicycle, example, tmp_path, padding, level):
    export = tmp_path / "export.csv"
    export.write_bytes(EXAMPLE.read_bytes() + (b" " * 9999 + b"\n") * (padding // 10_000))
    with hemicycle.start("analyse", export, "--index", "--out", "out") as process:
        assert any(line.startswith("Languages") for line in process.stderr)
        (java,) = (child for child in psutil.Process(process.pid).children(recursive=True) if child.name() == "java")
        options = java.cmdline()
        process.communicate()
    assert process.returncode == 0
    assert f"-XX:TieredStopAtLevel={level}" in options
    assert len((tmp_path / "out/answers.jsonl").read_bytes().splitlines()) == len(example.answers)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.slow
def test_an_ended_command_leaves_no_process_and_can_be_resumed(hemicycle, example, ending):
    with start_and_reach(hemicycle, "Languages") as process:
        started = hemicycle.processes()
        assert len(started) >= 4
        sockets = [link for each in started for link in each.net_connections()]
        assert {link.laddr.ip for link in sockets if link.status == "LISTEN"} == {"127.0.0.1"}
        os.killpg(process.pid, ending)
        assert "Traceback" not in process.communicate()[1]
    deadline = time.monotonic() + (30 if ending == signal.SIGKILL else 0)
    while hemicycle.processes() and time.monotonic() < deadline:
        time.sleep(0.1)
    assert not hemicycle.processes()
    assert hemicycle("resume", out=hemicycle.folder / "out").answers == example.answers
    assert results(hemicycle) == ["INTERRUPTED", "SUCCEEDED"]


def test_a_failure_inside_a_map_fails_the_run_and_is_recorded(hemicycle, example):
    class Denying(Comprehend):
        def answer(self, *_):
            return 400, {"__type": "AccessDeniedException", "Message": "not allowed"}

    with Denying() as comprehend:
        hemicycle.environment |= comprehend.environment
        outcome = hemicycle.analyse(EXAMPLE)
    assert outcome.status == 1
    assert "AccessDeniedException" in outcome.stderr.splitlines()[-1]
    with hemicycle.database() as database:
        record = database.monitoring.find_one({"type": "ALL"})
        assert (record["result"], record["seconds"]["group"]) == ("FAILED", 0)
        assert database.consultations.find_one()["processed_revision"] == 0


def test_doctor_names_a_bad_setting(hemicycle):
    hemicycle.environment["HEMICYCLE_ANALYSER"] = "oracle"
    outcome = hemicycle("doctor")
    assert outcome.status == 1
    assert "FAULT settings    HEMICYCLE_ANALYSER: Input should be 'local' or 'comprehend'" in outcome.stdout


@pytest.mark.slow
def test_the_built_wheel_works_outside_the_checkout_without_pytorch(example, tmp_path):
    uv, python = find_uv_bin(), tmp_path / "venv/bin/python"
    subprocess.run([uv, "build", "-q", "--wheel", "--python", sys.executable, "-o", tmp_path, ROOT], check=True)
    subprocess.run([uv, "venv", "-q", "--python", sys.executable, tmp_path / "venv"], check=True)
    wheel = next(tmp_path.glob("*.whl"))
    subprocess.run([uv, "pip", "install", "-q", "--python", python, "-c", ROOT / "constraints.txt", wheel], check=True)
    assert not list(tmp_path.glob("venv/lib/*/site-packages/torch*"))
    (tmp_path / "shared.py").write_text("raise SystemExit('a file of the user was imported')")
    assert Command(tmp_path, python.with_name("hemicycle")).analyse(EXAMPLE).answers == example.answers
