"""`hemicycle analyse` and `hemicycle resume`."""

import json
import os
import shutil
from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cli import inputs, terminal
from cli.conclusion import conclude
from cli.local.stack import Stack, local_stack
from cli.local.workers import cores
from cli.local.workspace import Workspace
from cli.terminal import say
from shared.connectors.files import Folder, replacing_all, write_json
from shared.errors import BadInput
from shared.feedback import keys
from shared.run_records import RUN_FILE, summarise, write_record

if TYPE_CHECKING:
    from shared.feedback.store import Store

# What `resume` needs of a run that did not finish. It lies beside the uploads, and goes with them.
UNFINISHED = f"{keys.UPLOADS}unfinished.json"


def analyse(options: Namespace) -> int:
    for path in *options.files, *inputs.edited_files(options).values():
        inputs.check_input(path)
    if not options.files and (not options.consultation or options.dry_run or options.estimate or options.columns):
        raise BadInput("Give the export's FILE, or only --consultation ID for one that is stored.")
    if options.dry_run:
        from cli.preview import preview

        return preview(options)
    if options.estimate:
        from cli.estimate import print_estimate

        return print_estimate(options)
    inputs.prepare_output(options.out, options.files)
    if options.aws:
        from cli.aws import analysing

        return analysing.analyse(options)
    request = inputs.make_request(options, keys.UPLOADS)
    with locked_workspace() as workspace:
        inputs.clear_uploads(workspace)
        inputs.upload(request, workspace)
        job = {
            "input": request.given,
            "out": str(options.out.resolve()),
            "index": options.index,
            "settings": _settings(options),
        }
        write_json(Folder(workspace.files), UNFINISHED, job)
        return _execute(workspace, job, options.out, options.workers)


def resume(options: Namespace) -> int:
    if options.aws:
        from cli.aws import analysing

        return analysing.resume(options)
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
    exports = (workspace.files / key for key in job["input"]["files"])
    size = sum(path.stat().st_size for path in exports if path.exists())
    stack_with = partial(
        local_stack, workspace, job["settings"], workers=workers or cores(), say=say, export_bytes=size
    )

    with stack_with(index=job["index"]) as stack:
        record = follow(stack, job["input"], workspace, show_columns=True)
        consultation = stack.store.consultation(record["consultations"][0])
        summary = copy_outputs(record["run_id"], stack.store, workspace, out)
    if 0 < consultation.indexed.revision < consultation.revision:
        say("This consultation is in the search index, which is brought up to date too.")
        with stack_with(index=True) as stack:
            follow(stack, job["input"], workspace, show_columns=False)
    inputs.clear_uploads(workspace)
    if job["index"]:
        say("The index is stored. `hemicycle up` serves it.")
    return conclude(summary, out, to_translate="--translate all translates them here")


def copy_outputs(run_id: str, store: Store, workspace: Workspace, out: Path) -> dict[str, Any]:
    """Returns what run.json holds."""
    from shared.feedback.monitoring import Run

    summary = summarise(Run(store, run_id))
    with replacing_all(out, inputs.OUTPUTS) as drafts:
        write_record(drafts.pop(RUN_FILE), summary)
        for name, draft in drafts.items():
            shutil.copyfile(workspace.files / keys.output(summary["consultations"][0], name), draft)
    return summary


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
