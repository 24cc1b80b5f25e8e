"""`hemicycle analyse --dry-run`: how the files would be read. It stores nothing."""

import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from cli import inputs
from cli.local.database import open_database
from cli.local.mongod import MONGOD
from cli.local.workspace import Workspace
from cli.terminal import column_lines, printable, say
from shared.datasets.tables import Table
from shared.feedback.events import RunInput
from shared.feedback.export import Export
from shared.feedback.overrides import write_columns
from shared.feedback.preparing import Find, Prepared, prepare
from shared.feedback.reading import SetAside
from shared.feedback.sources.recognising import Download, open_download
from shared.feedback.store import Store

MOST_NAMED = 5


@contextmanager
def prepared_files(options: Namespace, find: Find) -> Iterator[tuple[Download, Export, Prepared]]:
    with ExitStack() as stack:
        download = open_download([(path, path.name) for path in options.files], stack)
        export = Export(download.sources)
        overrides = Table(options.columns, options.columns.name) if options.columns else None
        yield download, export, prepare(export, overrides, RunInput(consultation=options.consultation), find)


def preview(options: Namespace) -> int:
    if options.out:
        inputs.prepare_output(options.out, options.files)
    with _stored() as find, prepared_files(options, find) as (download, export, prepared):
        for source in export.sources:
            _show(f"{source.name} is {source.label}.")
        _show(
            f"Consultation {prepared.consultation.id}"
            + (", which is stored." if prepared.consultation.revision else ".")
        )
        filled = {key: profile.answers for key, profile in export.profiles.items()}
        for line in column_lines(prepared.columns, filled):
            _show(line)
        _write_roles(options, prepared)
        # An ambiguous date is refused here, after the roles that may be its cause are shown.
        rows = export.read(prepared.columns, prepared.questions, options.date_order, set()).responses()
        set_aside = [row for row in rows if isinstance(row, SetAside)]
    _show(
        f"{export.rows:,} responses: {export.rows - len(set_aside):,} would be analysed, {len(set_aside):,} set aside."
    )
    for reason, count in Counter(row.reason for row in set_aside).most_common():
        named = [f"{row.file} line {row.line}" for row in set_aside if row.reason == reason][:MOST_NAMED]
        _show(f"Set aside, {count:,}: {reason} ({', '.join(named)}{', …' * (count > MOST_NAMED)}).")
    if download.uploads:
        _show(f"Other files in the archives, to be matched with uploads: {len(download.uploads):,}.")
    for note in export.notes():
        _show(note)
    return 0


def _write_roles(options: Namespace, prepared: Prepared) -> None:
    """Outside an output folder, a file of that name may be the user's own."""
    target = (options.out or Path()) / "columns.csv"
    if options.out or not target.exists():
        write_columns(target, prepared.columns)
        say(f"To change a role, edit {target} and pass it to --columns.")
    else:
        say(f"{target} exists, and is left as it is. With --out DIR, the roles are written there.")


@contextmanager
def _stored() -> Iterator[Find]:
    """A stored consultation has a say in the roles, through its questions and the user's earlier choices."""
    workspace = Workspace.locate()
    if not (workspace.home / MONGOD.name).exists():
        yield lambda _: None
        return
    with open_database(workspace) as database:
        yield lambda key: Store(database).find_consultation({"_id": key})


def _show(line: str) -> None:
    sys.stdout.buffer.write(f"{printable(line)}\n".encode())
    sys.stdout.flush()
