"""`hemicycle analyse` and `hemicycle resume`."""

import json
import os
import shutil
from argparse import Namespace
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cli import inputs, terminal
from cli.conclusion import conclude
from cli.local.stack import Stack, local_stack
from cli.local.workers import cores
from cli.local.workspace import Workspace
from cli.terminal import say
from shared.errors import BadInput
from shared.feedback import keys

if TYPE_CHECKING:
    from shared.feedback.store import Store

# What `resume` needs of a run that did not finish. It lies beside the uploads, and goes with them.
UNFINISHED = f"{keys.UPLOADS}unfinished.json"


def analyse(options: Namespace) -> int:
    edited = {name: vars(options)[name] for name in ("columns", "codebook") if vars(options)[name]}
    tables = [*options.files, *edited.values()]
    for path in tables:
        inputs.check_input(path)
    if not options.files and (not options.consultation or options.dry_run or options.estimate or options.columns):
        raise BadInput("Give the export's FILE, or only --consultation ID for one that is stored.")
    if options.dry_run:
        from cli.preview import preview

        return preview(options)
    if options.estimate:
        from cli.estimate import print_estimate

        return print_estimate(options)
    if not options.out:
        raise BadInput("--out DIR is needed, to say where the outputs go.")
    attachments = inputs.attachment_files(options.attachments) if options.attachments else {}
    inputs.prepare_output(options.out, options.files)
    with locked_workspace() as workspace:
        inputs.clear_uploads(workspace)
        uploaded = [inputs.upload(path, number, workspace) for number, path in enumerate(tables)]
        given = {name: vars(options)[name] for name in ("consultation", "title", "date_order", "replace", "rediscover")}
        given |= {
            "files": uploaded[: len(options.files)],
            **dict(zip(edited, uploaded[len(options.files) :], strict=True)),
        }
        given["attachments"] = inputs.upload_attachments(attachments, workspace) if attachments else None
        job = {
            "input": given,
            "out": str(options.out.resolve()),
            "index": options.index,
            "settings": _settings(options),
        }
        (workspace.files / keys.UPLOADS).mkdir(exist_ok=True)
        (workspace.files / UNFINISHED).write_text(json.dumps(job))
        return _execute(workspace, job, options.out, options.workers)


def resume(options: Namespace) -> int:
    with locked_workspace() as workspace:
        if workspace.erasure.exists():
            from cli.erase import resume_erasure

            return resume_erasure(workspace)
        if not (workspace.files / UNFINISHED).exists():
            say("No run is left unfinished in this workspace.")
            return 0
        job = json.loads((workspace.files / UNFINISHED).read_text())
        inputs.prepare_output(out := options.out or Path(job["out"]), [])
        return _execute(workspace, job, out, options.workers)


def _settings(options: Namespace) -> dict[str, str]:
    """The options that stand for settings. On one machine the default translator is the local one."""
    fallback = "local" if options.translate or options.translation_model else os.environ.get("HEMICYCLE_TRANSLATOR")
    model = options.translation_model or os.environ.get("HEMICYCLE_TRANSLATION_MODEL")
    chosen = {
        "HEMICYCLE_TRANSLATOR": options.translator or fallback or "local",
        "HEMICYCLE_TRANSLATE": options.translate,
        "HEMICYCLE_TRANSLATION_MODEL": str(Path(model).resolve()) if model and Path(model).is_dir() else model,
        "HEMICYCLE_CAMPAIGN_SIZE": options.campaign_size and str(options.campaign_size),
    }
    return {name: value for name, value in chosen.items() if value}


@contextmanager
def locked_workspace() -> Iterator[Workspace]:
    workspace = Workspace.locate()
    workspace.create()
    with workspace.running(lambda: say(f"Waiting for another run in {workspace.home} to finish.")):
        yield workspace


def _execute(workspace: Workspace, job: dict[str, Any], out: Path, workers: int | None) -> int:
    def stack_with(*, index: bool) -> AbstractContextManager[Stack]:
        return local_stack(workspace, job["settings"], index=index, workers=workers or cores(), say=say)

    with stack_with(index=job["index"]) as stack:
        record = follow(stack, job["input"], workspace, show_columns=True)
        consultation = stack.store.consultation(record["consultations"][0])
        copy_outputs(record, stack.store, workspace, out)
    if 0 < consultation.indexed.revision < consultation.revision:
        say("This consultation is in the search index, which is brought up to date too.")
        with stack_with(index=True) as stack:
            follow(stack, job["input"], workspace, show_columns=False)
    inputs.clear_uploads(workspace)
    if job["index"]:
        say("The index is stored. `hemicycle up` serves it.")
    conclude(record, consultation.responses, out)
    return 3 if record["result"] == "PARTIAL" else 0


def copy_outputs(record: dict[str, Any], store: "Store", workspace: Workspace, out: Path) -> None:
    others = {"run_id": record["run_id"], "type": {"$ne": record["type"]}}
    records = [_public(row) for row in (record, *store.monitoring.find(others, sort=[("type", 1)]))]
    for name in *keys.FROM_IMPORT, *keys.FROM_REPORT:
        shutil.copyfile(workspace.files / keys.output(record["consultations"][0], name), out / name)
    summary = json.dumps(records[0] | {"records": records}, indent=2, default=lambda date: date.isoformat())
    (out / "run.json").write_text(summary + "\n")


def follow(stack: Stack, given: dict[str, Any], workspace: Workspace, *, show_columns: bool) -> dict[str, Any]:
    """Runs the feedback machine, and shows how far it is."""
    with closing(terminal.Progress()) as progress:

        def watch(record: dict[str, Any]) -> None:
            nonlocal show_columns
            if show_columns and record.get("consultations"):
                show_columns = False
                found = stack.store.consultation(record["consultations"][0]).last_import
                terminal.show_columns(found.columns if found else [])
                if not (workspace.cache / "models").exists():
                    say(f"Models are downloaded on first use (up to 1.5 GB), and kept in {workspace.cache}.")
            progress.update(record.get("progress", {}))

        from shared.feedback.monitoring import Run

        try:
            return stack.follow(Run, given, watch)
        except BadInput:
            inputs.clear_uploads(workspace)
            raise


def _public(record: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in record.items() if name not in ("progress", "input", "last_error")}
