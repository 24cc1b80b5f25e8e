"""A downloaded ZIP: the tables of responses in it, and the uploads beside them."""

import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import NamedTuple
from zipfile import ZipFile, ZipInfo, is_zipfile

from shared.datasets.readers.archives import BROKEN, WORKBOOK_PARTS
from shared.datasets.readers.source import BLOCK
from shared.datasets.rows import MAX_ARCHIVE_BYTES
from shared.datasets.workbooks import ZIP
from shared.errors import BadInput
from shared.feedback.sources.eusurvey_columns import UUID

MAX_UNPACKED_BYTES = 4 * MAX_ARCHIVE_BYTES
TABLE = re.compile(r"\.(csv|tsv|xlsx?|ods|xml|jsonl?)$", re.I)
HIDDEN = re.compile(r"(^|/)(__MACOSX/|\.[^./]|~\$)")
# EUSurvey's XML export puts an id of its own before each file's name.
FILE_ID = re.compile(rf"(?<=/)({UUID})_")

Opener = Callable[[], AbstractContextManager[Path]]


class Member(NamedTuple):
    """`open` unpacks just over `most` bytes of a larger file, which is enough to refuse it."""

    size: int
    open: Callable[[int], AbstractContextManager[Path]]


def is_archive(path: Path) -> bool:
    """A workbook is a ZIP too."""
    with path.open("rb") as file:
        if file.read(4) != ZIP or not is_zipfile(file):
            return False
        try:
            return not WORKBOOK_PARTS.intersection(ZipFile(file).namelist())
        except BROKEN:
            return False


def list_members(path: Path, name: str, stack: ExitStack) -> dict[str, Member]:
    """By a path that is only ever a label. A ZIP that lies beside the tables is opened too, but none within that."""
    members = _members(path, name, stack)
    depth = _table_depth(members)
    for inner in [each for each in members if each.lower().endswith(".zip") and _depth(each) <= depth]:
        unpacked = stack.enter_context(members[inner].open(MAX_ARCHIVE_BYTES))
        if is_archive(unpacked) and not is_named_as_upload(inner):
            del members[inner]
            members |= {f"{inner}/{each}": member for each, member in _members(unpacked, name, stack).items()}
    return members


def table_names(members: dict[str, Member]) -> list[str]:
    """Those that may hold responses, in the order of their numbers. Uploads lie in folders below them."""
    depth = _table_depth(members)
    names = (name for name in members if TABLE.search(name) and _depth(name) == depth)
    return sorted(names, key=lambda name: (len(name), name))


def is_named_as_upload(name: str) -> bool:
    """Have Your Say starts an upload's name with its response's id."""
    return bool(re.match(r"F\d+\W|\d{5,}\W", PurePosixPath(name).name))


def _members(path: Path, name: str, stack: ExitStack) -> dict[str, Member]:
    archive = stack.enter_context(ZipFile(path))
    files = [each for each in archive.infolist() if not each.is_dir() and not HIDDEN.search(each.filename)]
    if sum(each.file_size for each in files) > MAX_UNPACKED_BYTES:
        raise BadInput(f"{name} unpacks to more than {MAX_UNPACKED_BYTES // 2**30} GiB; split it into several files.")
    return {
        FILE_ID.sub(r"\1/", each.filename.replace("\\", "/")): Member(
            each.file_size, partial(_unpack, archive, each, name)
        )
        for each in files
    }


@contextmanager
def _unpack(archive: ZipFile, member: ZipInfo, name: str, most: int) -> Iterator[Path]:
    with TemporaryDirectory() as scratch:
        path = Path(scratch, "member")
        try:
            with archive.open(member) as packed, path.open("wb") as unpacked:
                while unpacked.tell() <= most and (block := packed.read(BLOCK)):
                    unpacked.write(block)
        except BROKEN:
            raise BadInput(f"{name} cannot be unpacked: it is damaged, or needs a password.") from None
        yield path


def _table_depth(members: dict[str, Member]) -> int:
    return min((_depth(name) for name in members if TABLE.search(name)), default=0)


def _depth(name: str) -> int:
    return name.count("/")
