"""Synthetic source files, and reading them."""

import zipfile

from shared.research.model import SetAside
from shared.research.sources.catalogue import read
from shared.research.sources.joining import complete


def write(folder, contents):
    folder.mkdir(exist_ok=True)
    for name, content in contents.items():
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def zipped(path, contents):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return path


def load(source, path, **options):
    """The records, and the rows set aside."""
    items = list(read(source, path, path.name, **options))
    return [each for each in items if not isinstance(each, SetAside)], [e for e in items if isinstance(e, SetAside)]


def projects(records):
    additions = [each for each in records if each.kind == "additions"]
    return [complete(p, [a for a in additions if a.grant == p.grant]) for p in records if p.kind == "projects"]
