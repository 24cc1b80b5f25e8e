"""Bringing a user's download into tier 0."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from cli.inputs import attachment_files
from cli.local.workspace import Workspace
from cli.terminal import printable
from shared.connectors.files import checksum
from shared.errors import BadInput
from shared.hashing import digest
from shared.research.store import NUTS, TIER_0


def keep(source: str, path: Path, workspace: Workspace) -> str:
    """Returns the entry, which is named after the content, so that the same download is kept once."""
    if not (path.is_file() or path.is_dir()):
        raise BadInput(f"{path} is not a file or a folder." if path.exists() else f"{path} does not exist.")
    name = printable((path.resolve() if path.is_dir() else path).name)
    files = {f"{name}/{key}": each for key, each in attachment_files(path).items()} if path.is_dir() else {name: path}
    if not files:
        raise BadInput(f"{path} holds no files.")
    try:
        if source == NUTS:
            from shared.places.regions import read_regions

            read_regions(path, name)
        # A map's name can be all that tells its edition.
        content = digest(name * (source == NUTS), *sorted(map(checksum, files.values())), size=8)
    except OSError as error:
        raise BadInput(f"{error.filename} cannot be read: {error.strerror}.") from None
    entry = f"{TIER_0}{source}/{content}"
    if not (target := workspace.research / entry).exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=workspace.research) as scratch:
            for key, each in files.items():
                (copy := Path(scratch, content, key)).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(each, copy)
            Path(scratch, content).rename(target)
    return entry
