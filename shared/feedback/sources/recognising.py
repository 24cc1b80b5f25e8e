"""From the files as they were downloaded to their sources. A source is told by its content, never by a file's name."""

import re
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath

from shared.datasets.exports import Grid, only_grid, open_grids
from shared.datasets.headers import find_header
from shared.datasets.options import ReadOptions
from shared.datasets.readers.archives import STREAMS, unpack
from shared.datasets.readers.source import File
from shared.datasets.rows import MAX_ARCHIVE_BYTES, MAX_FILE_BYTES, check_size
from shared.documents.limits import MAX_BYTES
from shared.errors import BadInput
from shared.feedback.model import Metadata
from shared.feedback.profiles import Profile
from shared.feedback.roles import metadata_role
from shared.feedback.sources import have_your_say, packed, regulations_gov, survey_tools
from shared.feedback.sources.eusurvey_sheets import read_eusurvey_sheets
from shared.feedback.sources.source import Source

# Those whose header has two rows, and then those that any table's header shows. The first that fits is used.
LAYOUTS = (survey_tools.read_qualtrics, survey_tools.read_survey_monkey)
MAPPINGS = (
    have_your_say.map_records,
    have_your_say.map_contributions,
    regulations_gov.map_docket,
    survey_tools.map_citizen_space,
    survey_tools.map_microsoft_forms,
)
XML = re.compile(rb"(\xef\xbb\xbf)?\s*<(\?xml|Results\b)")


@dataclass
class Download:
    """`uploads` are the files that came in the same archives, by their paths there."""

    sources: list[Source] = field(default_factory=list)
    uploads: dict[str, packed.Opener] = field(default_factory=dict)


def open_download(files: Iterable[tuple[Path, str]], stack: ExitStack) -> Download:
    """Each file comes with its name. The uploads can be opened for as long as `stack` lasts."""
    download, without_table = Download(), []
    # Tables come first, since they show what else in an archive is one of their kind.
    for path, name in sorted(files, key=lambda file: packed.is_archive(file[0])):
        if not packed.is_archive(path):
            download.sources.append(read_source(path, name))
            continue
        check_size(path, name, MAX_ARCHIVE_BYTES)
        members = packed.list_members(path, name, stack)
        tables = _read_packed(members, name, download.sources)
        without_table += [] if tables else [name]
        download.sources += tables.values()
        download.uploads |= {key: partial(members[key].open, MAX_BYTES) for key in members if key not in tables}
    if not download.sources:
        raise BadInput(f"{', '.join(without_table)} holds no table of responses in CSV, XLSX, XLS, ODS, XML or JSON.")
    return download


def read_source(path: Path, name: str) -> Source:
    check_size(path, name)
    file = File(path, name, ReadOptions(), "")
    if any(re.match(mark, file.start()) for mark in STREAMS):
        file = unpack(path, name, file.options)
    if XML.match(file.start()):
        # Its parser takes a while to load.
        from shared.feedback.sources.eusurvey_xml import read_eusurvey_xml

        return read_eusurvey_xml(file)
    grids = open_grids(file.path, name, have_your_say.page_records)
    if source := read_eusurvey_sheets(grids, name):
        return source
    grid = _responses_sheet(grids, name)
    if not (source := next(filter(None, (read(grid, name) for read in LAYOUTS)), None)):
        source = Source.of(grid, name)
        any(mapping(source) for mapping in MAPPINGS)
    if others := [each.title for each in grids if each is not grid]:
        source.notes.append(f"The sheet {grid.title} was read, and not {', '.join(others)}.")
    return source


def _responses_sheet(grids: Sequence[Grid], name: str) -> Grid:
    """Beside notes, charts or a pivot table, it is the only one whose rows have an id or a date."""
    return only_grid([grid for grid in grids if len(grids) > 1 and _has_responses(grid)] or grids, name)


def _has_responses(grid: Grid) -> bool:
    rows = grid.top(20)
    roles = {metadata_role(header, Profile()) for header in find_header(rows).cells} if len(rows) > 1 else set()
    return bool({Metadata.ID, Metadata.DATE} & roles)


def _read_packed(members: dict[str, packed.Member], name: str, known: Sequence[Source]) -> dict[str, Source]:
    """A spreadsheet that a respondent uploaded may lie beside the results, but it does not have their columns."""
    found: dict[str, Source] = {}
    names, errors = packed.table_names(members), dict[str, BadInput]()
    for key in names:
        with members[key].open(MAX_FILE_BYTES) as path:
            try:
                found[key] = read_source(path, f"{name}/{PurePosixPath(key).name}")
            except BadInput as error:
                errors[key] = error
    ranked = sorted(found, key=lambda key: (found[key].kind == "TABLE", -members[key].size))
    main = next(iter([*known, *(found[key] for key in ranked)]), None)
    tables = {key: each for key, each in found.items() if main and _alike(each, main)}
    # A part of the results that cannot be read is no upload.
    stems = {re.sub(r"[\W_]*\d*\.\w+$", "", key) for key in tables}
    for key, problem in errors.items():
        if not main or re.sub(r"[\W_]*\d*\.\w+$", "", key) in stems:
            raise problem
    return tables


def _alike(one: Source, other: Source) -> bool:
    return 2 * len(one.places().keys() & other.places().keys()) > len(other.places())
