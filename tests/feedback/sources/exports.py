"""Synthetic exports, laid out as their portals write them."""

import io
import zipfile
from datetime import datetime
from xml.sax.saxutils import escape

import xlsxwriter
import xlwt

LONGEST_CELL = 32767


def uuid(number):
    return f"{number:08x}-0000-4000-8000-00000000abcd"


def eusurvey_sheets(header, rows, alias="CityTravel", width=254):
    """Cells by sheet, line and column, placed as EUSurvey's writer places them."""
    sheets = {}
    for number in range(0, len(header), width):
        cells = sheets[f"Content{number // width or ''}"] = {(0, 0): "Alias", (0, 1): alias, (1, 0): "Export Date"}
        cells[1, 1] = datetime(2026, 3, 1, 12, 0)  # noqa: DTZ001
        cells |= {(3, at): text for at, text in enumerate(header[number : number + width])}
    names, line = list(sheets), 3
    for row in rows:
        line += 1
        spills = []
        for at, value in enumerate(row):
            if at % width == 0:
                cells, own = sheets[names[at // width]], line
            long = isinstance(value, str) and len(value) > LONGEST_CELL
            first, *rest = (
                [value[n : n + LONGEST_CELL] for n in range(0, len(value), LONGEST_CELL)] if long else [value]
            )
            cells[own, at % width] = first
            for number, piece in enumerate(rest):
                if number == len(spills):
                    spills.append((cells, line := line + 1))
                spills[number][0][spills[number][1], (at + 1) % 255] = piece
    return sheets


def as_cells(rows):
    return {(line, at): value for line, row in enumerate(rows) for at, value in enumerate(row)}


def xlsx(sheets, hidden=()):
    with xlsxwriter.Workbook(content := io.BytesIO(), {"default_date_format": "dd/mm/yyyy hh:mm"}) as book:
        for name, cells in sheets.items():
            sheet = book.add_worksheet(name)
            for (line, at), value in cells.items():
                (sheet.write_string if isinstance(value, str) else sheet.write)(line, at, value)
            if name in hidden:
                sheet.hide()
    return content.getvalue()


def xls(sheets):
    book, dated = xlwt.Workbook(), xlwt.easyxf(num_format_str="DD/MM/YYYY")
    for name, cells in sheets.items():
        sheet = book.add_sheet(name)
        for (line, at), value in cells.items():
            sheet.write(line, at, value, *[dated] * isinstance(value, datetime))
    book.save(content := io.BytesIO())
    return content.getvalue()


def ods(sheets):
    def cell(value):
        if isinstance(value, datetime):
            return f'<table:table-cell office:value-type="date" office:date-value="{value.isoformat()}"/>'
        text = escape(str(value)).replace("  ", " <text:s/>")
        return f'<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>'

    def table(name, cells):
        lines, columns = (range(max(place[axis] for place in cells) + 1) for axis in (0, 1))
        rows = ("".join(cell(cells.get((line, at), "")) for at in columns) for line in lines)
        body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
        return f'<table:table table:name="{name}">{body}</table:table>'

    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    tables = "".join(table(name, cells) for name, cells in sheets.items())
    body = f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {spaces}>{body}</office:document-content>",
        }
    )


def zipped(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()
