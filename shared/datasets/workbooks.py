"""XLSX, XLS and ODS workbooks that hold one table."""

from collections.abc import Iterator
from datetime import date, datetime
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook

from shared.datasets.rows import MAX_FILE_BYTES, Row
from shared.errors import BadInput

ZIP = b"PK\x03\x04"
SIGNATURES = (ZIP, b"\xd0\xcf\x11\xe0")


class Workbook:
    def __init__(self, path: Path, name: str) -> None:
        try:
            with path.open("rb") as file:
                if file.read(4) == ZIP and sum(row.file_size for row in ZipFile(file).infolist()) > MAX_FILE_BYTES:
                    raise BadInput(f"{name} unpacks to more than 1 GiB; split it into several files.")
                file.seek(0)
                book = CalamineWorkbook.from_filelike(file)
            every = (book.get_sheet_by_name(title, load_merged_cells=False) for title in book.sheet_names)
            sheets = [sheet for sheet in every if sheet.height]
        except (CalamineError, BadZipFile):
            raise BadInput(f"{name} is a binary file, not a table in CSV, XLSX, XLS or ODS.") from None
        if len(sheets) > 1:
            names = ", ".join(sheet.name for sheet in sheets)
            raise BadInput(f"{name} has several sheets ({names}); save the one with the responses on its own.")
        self.sheets = sheets

    def __iter__(self) -> Iterator[Row]:
        for sheet in self.sheets:
            for number, values in enumerate(sheet.iter_rows(), 1):
                cells = [_as_text(value) for value in values]
                if any(map(str.strip, cells)):
                    yield Row(number, cells)


def _as_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return value.isoformat() if isinstance(value, date | datetime) else str(value)
