"""Parquet, shapefiles and SAS data sets."""

import glob
import json
import struct
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import count, islice
from typing import Any

from shared.datasets.readers.source import File, Source
from shared.datasets.rows import NULL, Row
from shared.datasets.workbooks import cell_text
from shared.errors import BadInput

BATCH_ROWS = 20_000
PARQUET_TYPES = {
    **dict.fromkeys(["tinyint", "smallint", "integer", "bigint"], "integer"),
    **dict.fromkeys(["float", "double", "decimal"], "number"),
    **{"boolean": "boolean", "date": "date", "timestamp": "datetime", "struct": "object", "list": "array"},
}
DBASE_TYPES = {"N": "number", "F": "number", "L": "boolean", "D": "date"}


def read_parquet(file: File) -> Source:
    import duckdb

    def query(columns: str) -> Iterator[Any]:
        """First the columns' description, and then the rows."""
        with _readable(file, duckdb.Error), duckdb.connect() as database:
            database.execute("SET enable_progress_bar = false")
            path = glob.escape(str(file.path.absolute()))
            result = database.execute(f"SELECT {columns} FROM read_parquet(?, hive_partitioning = false)", [path])
            yield result.description
            while batch := result.fetchmany(BATCH_ROWS):
                yield from batch

    described = next(query("*"))
    header, types = [column[0] for column in described], [PARQUET_TYPES.get(c[1].id, "string") for c in described]
    spellings = {"object": "to_json(#{})", "array": "to_json(#{})", "datetime": "replace(#{}::VARCHAR, ' ', 'T')"}
    columns = ", ".join(spellings.get(kind, "#{}").format(at) + "::VARCHAR" for at, kind in enumerate(types, 1))
    return Source(header, lambda: _rows(islice(query(columns), 1, None)), types)


def read_shapefile(file: File) -> Source:
    """The attributes, and the shape as GeoJSON in the file's own coordinates."""
    shapefile = file.library("shapefile", "geo")
    beside = {path.suffix.lower(): path for path in file.path.parent.iterdir() if path.stem == file.path.stem}
    if ".dbf" not in beside:
        raise BadInput(f"{file.name} needs its .dbf file beside it.")
    page = beside[".cpg"].read_text("latin-1").strip() if ".cpg" in beside else "utf-8"

    @contextmanager
    def opened() -> Iterator[Any]:
        # Given a name instead of open files, the library would also fetch addresses.
        with _readable(file, shapefile.ShapefileException, struct.error, LookupError, ValueError), ExitStack() as stack:
            shp, dbf = (stack.enter_context(path.open("rb")) for path in (file.path, beside[".dbf"]))
            yield shapefile.Reader(shp=shp, dbf=dbf, encoding=file.options.encoding or page)

    def records() -> Iterator[Iterable[object]]:
        with opened() as reader:
            for shape, record in zip(reader.iterShapes(), reader.iterRecords(deleted_as_None=True), strict=True):
                if record is not None:
                    yield [*record, json.dumps(shape.__geo_interface__) if shape.points else None]

    with opened() as reader:
        fields = reader.fields[1:]
    types = [DBASE_TYPES.get(field[1], "string") for field in fields]
    return Source([*(field[0] for field in fields), "geometry"], lambda: _rows(records()), [*types, "object"])


def read_sas(file: File) -> Source:
    sas = file.library("pyreadstat", "sas")
    reader = sas.read_xport if file.start().startswith(b"HEADER") else sas.read_sas7bdat

    def read(**part: object) -> Any:
        with _readable(file, sas.ReadstatError, sas.PyreadstatError, UnicodeError):
            return reader(str(file.path), output_format="dict", encoding=file.options.encoding, **part)

    def records() -> Iterator[Iterable[object]]:
        for offset in count(0, BATCH_ROWS):
            batch = list(zip(*read(row_offset=offset, row_limit=BATCH_ROWS)[0].values(), strict=True))
            yield from batch
            if len(batch) < BATCH_ROWS:
                return

    kinds = read(metadataonly=True)[1].readstat_variable_types
    return Source(
        list(kinds), lambda: _rows(records()), ["string" if k == "string" else "number" for k in kinds.values()]
    )


@contextmanager
def _readable(file: File, *errors: type[Exception]) -> Iterator[None]:
    try:
        yield
    except errors as error:
        raise BadInput(f"{file.name} is damaged, or needs another --encoding: {str(error)[:200]}") from None


def _rows(records: Iterable[Iterable[object]]) -> Iterator[Row]:
    return (Row(number, list(map(_as_text, record))) for number, record in enumerate(records, 1))


def _as_text(value: object) -> str:
    if value is None or value != value:
        return NULL
    return str(value).lower() if isinstance(value, bool) else cell_text(value)
