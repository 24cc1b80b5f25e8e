"""`hemicycle analyse` and `hemicycle resume`."""

import json
import secrets
import shutil
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from cli import terminal
from cli.local.stack import Stack, local_stack
from cli.local.workers import cores
from cli.local.workspace import Workspace
from cli.terminal import say
from shared.datasets.rows import MAX_FILE_BYTES
from shared.errors import BadInput, TryAgain
from shared.feedback import keys

# What `resume` needs of a run that did not finish. It lies beside the uploads, and goes with them.
UNFINISHED = f"{keys.UPLOADS}unfinished.json"


def analyse(options: Namespace) -> int:
    inputs = [*options.files, *filter(None, [options.columns])]
    for path in inputs:
        _check_input(path)
    with _workspace() as workspace:
        _prepare_folder(options.out)
        _clear(workspace)
        uploaded = [_upload(path, number, workspace) for number, path in enumerate(inputs)]
        given = {name: vars(options)[name] for name in ("consultation", "title", "date_order", "replace")}
        given |= {"files": uploaded[: len(options.files)], "columns": uploaded[-1] if options.columns else None}
        job = {"input": given, "out": str(options.out.resolve()), "index": options.index}
        (workspace.files / UNFINISHED).write_text(json.dumps(job))
        return _execute(workspace, given, options.out, options.index, options.workers)


def resume(options: Namespace) -> int:
    with _workspace() as workspace:
        if not (workspace.files / UNFINISHED).exists():
            say("No run is left unfinished in this workspace.")
            return 0
        job = json.loads((workspace.files / UNFINISHED).read_text())
        _prepare_folder(out := options.out or Path(job["out"]))
        return _execute(workspace, job["input"], out, job["index"], options.workers)


@contextmanager
def _workspace() -> Iterator[Workspace]:
    workspace = Workspace.locate()
    workspace.create()
    with workspace.running(lambda: say(f"Waiting for another run in {workspace.home} to finish.")):
        yield workspace


def _check_input(path: Path) -> None:
    if not path.exists():
        raise BadInput(f"{path} does not exist.")
    if path.is_dir():
        raise BadInput(f"{path} is a folder, not a file.")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise BadInput(f"{path} is larger than 1 GiB; split it into several files.")


def _prepare_folder(out: Path) -> None:
    try:
        out.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=out).close()
    except OSError as error:
        raise BadInput(f"{out} cannot be used as the output folder: {error.strerror}.") from None


def _upload(path: Path, number: int, workspace: Workspace) -> str:
    key = f"{keys.UPLOADS}{number}/{terminal.printable(path.name)}"
    (workspace.files / key).parent.mkdir(parents=True)
    try:
        source = path.open("rb")
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}.") from None
    with source, (workspace.files / key).open("wb") as target:
        shutil.copyfileobj(source, target)
    return key


def _clear(workspace: Workspace) -> None:
    """The raw files hold names, so they are kept only for as long as a run may need them."""
    for prefix in keys.UPLOADS, keys.BATCHES:
        shutil.rmtree(workspace.files / prefix, ignore_errors=True)


def _execute(workspace: Workspace, given: dict[str, Any], out: Path, index: bool, workers: int | None) -> int:
    run_id = f"{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}-{secrets.token_hex(3)}"
    with local_stack(workspace, index=index, workers=workers or cores(), say=say) as stack:
        record = _follow(stack, run_id, given, workspace)
        if error := record.get("error"):
            if error["type"] == "BadInput":
                _clear(workspace)
                raise BadInput(error["message"])
            raise TryAgain(
                f"The run failed: {error['message']} ({error['type']}; details in {workspace.logs})."
                " `hemicycle resume` goes on from what is stored."
            )
        others = stack.store.monitoring.find({"run_id": run_id, "type": {"$ne": record["type"]}}, sort=[("type", 1)])
        records = [_public(row) for row in (record, *others)]
        for name in *keys.FROM_IMPORT, *keys.FROM_REPORT:
            shutil.copyfile(workspace.files / keys.output(record["consultations"][0], name), out / name)
        summary = json.dumps(records[0] | {"records": records}, indent=2, default=lambda date: date.isoformat())
        (out / "run.json").write_text(summary + "\n")
        _clear(workspace)
    _conclude(record, out, index)
    return 3 if record["result"] == "PARTIAL" else 0


def _follow(stack: Stack, run_id: str, given: dict[str, Any], workspace: Workspace) -> dict[str, Any]:
    shown = False
    with closing(terminal.Progress()) as progress:

        def watch(record: dict[str, Any]) -> None:
            nonlocal shown
            if not shown and record.get("consultations"):
                shown = True
                found = stack.store.consultation(record["consultations"][0]).last_import
                terminal.show_columns(found.columns if found else [])
                if not (workspace.cache / "models").exists():
                    say(f"Models are downloaded on first use (500 MB), and kept in {workspace.cache}.")
            progress.update(record.get("progress", {}))

        return stack.run(run_id, given, watch)


def _public(record: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in record.items() if name not in ("progress", "input")}


def _conclude(record: dict[str, Any], out: Path, index: bool) -> None:
    say(
        f"Consultation {record['consultations'][0]}: {record['responses_read']:,} responses read,"
        f" {record['responses_analysed']:,} analysed, {record['responses_set_aside']:,} set aside;"
        f" {record['answers']:,} answers, {record['number_items']:,} of them new or changed."
    )
    if unreadable := sum(found["unreadable"] for found in record["imports"]):
        say(f"Rows that could not be read: {unreadable:,}. {out / 'set-aside.csv'} has each one's line and reason.")
    for problem in record.get("problems", []):
        say(problem)
    if not record["models"]["translator"]:
        say("No translator is configured, so answers in other languages than English are marked untranslated.")
    if index:
        say("The index is stored. `hemicycle up` serves it.")
    say(f"Report: {out / 'report.html'}")
