"""`hemicycle novelty`: a score for each record of a table."""

import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import closing
from math import isnan, nan

import orjson

from cli.inputs import check_input
from cli.local.workers import cores
from cli.novelty_shards import score_shards
from cli.terminal import say
from shared.datasets.records import Record, Records, read_records
from shared.datasets.tables import Table
from shared.errors import BadInput
from shared.research.novelty import DECIMALS
from shared.text.novelty.index import MOST_ROWS
from shared.text.novelty.records import Novelty
from shared.text.novelty.shards import cut, shard_size

NO_DATE, NO_TEXT = "no readable date", "no text"


def novelty(options: Namespace) -> int:
    records = _read(options)
    usable = records.usable
    texts, workers = [record.texts for record in usable], options.workers or cores()
    shards = cut(texts, [record.day for record in usable if record.day], shard_size(texts, options.method, workers))
    unscored = 0
    with closing(score_shards(shards, options.method, workers, _progress)) as scores:
        for record, found in zip(usable, scores, strict=True):
            _write(record, found, usable, None if any(record.texts) else NO_TEXT)
            unscored += isnan(found.score)
    for record in records.undated:
        _write(record, Novelty(nan, [], []), usable, NO_DATE)

    for row in records.unreadable:
        say(f"Line {row.line} is left out: {row.reason}.")
    for record in sorted(records.undated, key=lambda record: record.line):
        say(f"Line {record.line} has {NO_DATE}, and so no score.")
    if empty := sum(not any(record.texts) for record in usable):
        say(f"Records with {NO_TEXT}: {empty:,}.")
    total = len(usable) + len(records.undated) + len(records.unreadable)
    say(f"Scored {len(usable) - unscored:,} of {total:,} records.")
    return 3 if records.unreadable or records.undated else 0


def _read(options: Namespace) -> Records:
    path, date_column = options.file, options.date
    check_input(path)
    if date_column and options.method == "lolvelty":
        say("lolvelty takes no account of time, so --date is not used.")
        date_column = None
    table = Table(path, path.name)
    for note in table.notes:
        say(f"{table.name}: {note}")
    records = read_records(table, options.id, options.text, date_column, options.date_order)
    if len(records.usable) > MOST_ROWS:
        raise BadInput(f"{path.name} has more than {MOST_ROWS:,} records.")
    if not any(any(record.texts) for record in records.usable):
        raise BadInput(f"{path.name} has no text in {' or '.join(options.text)}.")
    return records


def _write(record: Record, found: Novelty, records: Sequence[Record], note: str | None) -> None:
    line = {
        "id": record.id,
        "novelty": None if isnan(found.score) else round(found.score, DECIMALS),
        "nearest": [records[row].id for row in found.nearest],
        "new_phrases": found.phrases,
        "note": note,
    }
    sys.stdout.buffer.write(orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE))


def _progress(step: str, done: int, total: int) -> None:
    """A line for each tenth of a step."""
    if total > 1 and done * 10 // total > (done - 1) * 10 // total:
        say(f"{step:8} {done}/{total} shards")
