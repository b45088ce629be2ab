"""An Excel or OpenDocument workbook -> the grid of one sheet."""

import datetime
import io
import re
import zipfile
from collections.abc import Iterator
from typing import IO, Any

import pyarrow as pa

from explorer.errors import InputError
from explorer.tables import grid
from explorer.tables.reading import Overrides, listed, quoted
from explorer.tables.source import ZIP, check_unpacked, parsing

_FILLED_CELL = re.compile(rb"""r=["']([A-Za-z]{1,9})(\d{1,12})["'][^<>]*(?<!/)>""")


def read_workbook(data: bytes, given: Overrides, notes: list[str]) -> tuple[pa.Table, tuple[str, ...], str]:
    """The grid, the names of all sheets, and the name of the one read."""
    import python_calamine as calamine

    with parsing("workbook"):
        if data.startswith(ZIP):
            _check_package(data)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
        names = tuple(s.name for s in sheets)
        if given.sheet is not None and given.sheet not in names:
            raise InputError(f"There is no sheet {quoted(given.sheet)}. Choose from: {', '.join(names)}.")
        visible = [s.name for s in sheets if s.visible == calamine.SheetVisibleEnum.Visible]
        merges = b"opendocument" not in data[:200]
        sheet = _first_table(book, [given.sheet] if given.sheet else visible or list(names), merges)
        if len(names) > 1 and given.sheet is None:
            others = listed([quoted(name) for name in names if name != sheet.name])
            notes.append(f"The sheet {quoted(sheet.name)} was read. The workbook also has {others}.")
        height, width = sheet.end or (0, 0)
        grid.check_size(height + 1, width + 1)
        rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        if merges and _fill_merged(rows, sheet.merged_cell_ranges):
            notes.append("Cells merged down several rows give their value to each of those rows.")
        cells = grid.from_rows([_as_text(cell, given.decimal or ".") for cell in row] for row in rows)
    return cells, names, sheet.name


def _first_table(book: Any, names: list[str], merges: bool) -> Any:
    """The first sheet with two rows and two columns, which passes over covers; else the first in use."""
    lesser = []
    for name in names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=merges)
        if sheet.height > 1 and sheet.width > 1:
            return sheet
        lesser.append(sheet)
    if not lesser:
        raise InputError("This workbook has no sheet of cells. Choose one that holds a table.")
    return max(lesser, key=lambda sheet: sheet.height > 0)


def _check_package(data: bytes) -> None:
    """The parser sets memory aside for a sheet's whole rectangle, so one far-off cell must be seen first."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_unpacked(sum(member.file_size for member in archive.infolist()))
        if not {"xl/workbook.xml", "content.xml"} & set(archive.namelist()):
            raise InputError("This Office file is not an .xlsx workbook. Save the table as .xlsx or CSV.")
        for name in archive.namelist():
            if name.startswith("xl/") and name.endswith(".xml") and "sheet" in name.lower():
                with archive.open(name) as stream:
                    for rows, columns in _extents(stream):
                        grid.check_size(rows, columns)


def _extents(stream: IO[bytes]) -> Iterator[tuple[int, int]]:
    """The last row and column in use so far, a block of a sheet's XML at a time."""
    rows, columns, tail = 0, 0, b""
    while block := stream.read(1 << 22):
        if cells := _FILLED_CELL.findall(tail + block):
            letters, numbers = zip(*cells, strict=True)
            last = max(set(letters), key=lambda name: (len(name), name)).upper()
            columns = max(columns, sum((code - 64) * 26**i for i, code in enumerate(reversed(last))))
            rows = max(rows, *map(int, set(numbers)))
            yield rows, columns
        tail = block[-200:]


def _fill_merged(rows: list[list[Any]], ranges: list[tuple[tuple[int, int], tuple[int, int]]]) -> bool:
    """Copy each merged cell down its rows. Says whether there was any."""
    filled = False
    for (top, left), (bottom, right) in ranges:
        if left == right and top < min(bottom, len(rows)) and left < len(rows[top]):
            filled = True
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
    return filled


def _as_text(cell: Any, decimal: str) -> str:
    """Text that parses back to the exact value, so that sheets and CSV files follow one set of rules."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, int | datetime.date | datetime.time | datetime.timedelta):
        return str(cell)
    return cell.value  # an error, such as #DIV/0!
