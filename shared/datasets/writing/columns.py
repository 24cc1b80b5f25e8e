"""Parquet. A column keeps its type only if every cell fits it, and is text otherwise."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from shared.datasets.writing.cells import DATE, INTEGER, SPELLINGS, Rows, column_names, unique_names
from shared.datasets.writing.objects import write_jsonl

CASTS = {
    "integer": ("BIGINT", INTEGER),
    "year": ("BIGINT", INTEGER),
    "number": ("DOUBLE", SPELLINGS["number"].pattern),
    "boolean": ("BOOLEAN", SPELLINGS["boolean"].pattern),
    "date": ("DATE", DATE),
    "datetime": ("TIMESTAMP", DATE + r"T[0-9:]{8}(\.[0-9]{1,6})?"),
}


def write_parquet(path: Path, header: Sequence[str], rows: Rows, types: Sequence[str]) -> None:
    keys = [f"c{at}" for at in range(len(header))]
    with TemporaryDirectory() as folder, duckdb.connect(config={"temp_directory": folder}) as database:
        write_jsonl(staged := Path(folder, "rows.jsonl"), keys, rows, ["string"] * len(keys))
        database.execute("SET enable_progress_bar = false")
        table = database.read_json(str(staged), columns=dict.fromkeys(keys, "VARCHAR"), format="newline_delimited")
        typed = {key: CASTS[kind] for key, kind in zip(keys, types, strict=True) if kind in CASTS}
        checks = [
            f"count(*) FILTER ({key} <> '' AND (TRY_CAST({key} AS {cast}) IS NULL OR {key} NOT SIMILAR TO '{form}'))"
            for key, (cast, form) in typed.items()
        ]
        misfits = table.aggregate(", ".join(checks)).fetchall()[0] if checks else ()
        casts = {key: f"NULLIF({key}, '')::{typed[key][0]}" for key, bad in zip(typed, misfits, strict=True) if not bad}
        names = unique_names(column_names(header), str.lower)
        columns = [duckdb.SQLExpression(casts.get(key, key)).alias(name) for key, name in zip(keys, names, strict=True)]
        table.select(*columns).write_parquet(str(path.absolute()))
