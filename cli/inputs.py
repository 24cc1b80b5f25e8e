"""The files that `analyse` is given: checked, and brought into the workspace."""

import os
import shutil
from pathlib import Path
from tempfile import TemporaryFile

from cli.local.workspace import Workspace
from cli.terminal import printable
from shared.datasets.rows import MAX_ARCHIVE_BYTES, MAX_FILE_BYTES, check_size
from shared.errors import BadInput
from shared.feedback import keys

OUTPUTS = (*keys.FROM_IMPORT, *keys.FROM_REPORT, "run.json")
ATTACHMENTS = f"{keys.UPLOADS}attachments/"


def check_input(path: Path) -> None:
    if not path.exists():
        raise BadInput(f"{path} does not exist.")
    if path.is_dir():
        raise BadInput(f"{path} is a folder, not a file.")
    check_size(path, str(path), MAX_ARCHIVE_BYTES if path.suffix.lower() == ".zip" else MAX_FILE_BYTES)


def prepare_output(out: Path, data: list[Path]) -> None:
    for path in data:
        if any((out / name).exists() and (out / name).samefile(path) for name in OUTPUTS):
            raise BadInput(f"{path} would be overwritten by the output of that name; choose another --out.")
    try:
        out.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=out).close()
    except OSError as error:
        raise BadInput(f"{out} cannot be used as the output folder: {error.strerror}.") from None


def attachment_files(folder: Path) -> dict[str, Path]:
    """By path within the folder. Hidden files, and links that lead out of it, are left out."""
    if not folder.is_dir():
        raise BadInput(f"{folder} is not a folder of attachments.")
    root = folder.resolve()
    found = (path for path in root.rglob("*") if path.is_file() and "/." not in f"/{path.relative_to(root)}")
    return {printable(path.relative_to(root).as_posix()): path for path in found if path.resolve().is_relative_to(root)}


def upload(path: Path, number: int, workspace: Workspace) -> str:
    key = f"{keys.UPLOADS}{number}/{printable(path.name)}"
    (workspace.files / key).parent.mkdir(parents=True)
    try:
        source = path.open("rb")
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}.") from None
    with source, (workspace.files / key).open("wb") as target:
        shutil.copyfileobj(source, target)
    return key


def upload_attachments(files: dict[str, Path], workspace: Workspace) -> str:
    """Returns their prefix. Dates are kept, so that an unchanged folder is recognised without being read."""
    for name, path in files.items():
        (target := workspace.files / ATTACHMENTS / name).parent.mkdir(parents=True, exist_ok=True)
        try:
            os.link(path.resolve(), target)
        except OSError:
            shutil.copy2(path, target)
    return ATTACHMENTS


def clear_uploads(workspace: Workspace) -> None:
    """The raw files hold names, so they are kept only for as long as a run may need them."""
    for prefix in keys.UPLOADS, keys.BATCHES:
        shutil.rmtree(workspace.files / prefix, ignore_errors=True)
