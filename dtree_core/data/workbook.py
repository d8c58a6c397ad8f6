"""An xlsx, xls or ods workbook to grids of cells."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from xml.parsers import expat

import numpy as np
import pyarrow as pa
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from dtree_core.data.delimited import BATCH, ROW
from dtree_core.data.grid import Grid
from dtree_core.data.limits import HEAD, check_size
from dtree_core.data.notes import Note, Refusal

ZIP, OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # how the files start
ODS = b"mimetype"  # the name of an OpenDocument archive's first member
MOST_CELLS = 25_000_000  # a sheet is held as one rectangle, empty cells and all
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>')
Range = tuple[tuple[int, int], tuple[int, int]]  # the row and column of two corners


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP, OLD_OFFICE))


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**i for i, letter in enumerate(reversed(letters)))


def _check_archive(data: bytes) -> None:
    """Refuse a workbook that is too large, before any of its cells are held."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_size(size=sum(member.file_size for member in archive.infolist()))
        if not {"xl/workbook.xml", "content.xml"} & set(archive.namelist()):
            raise Refusal("refusal.not_workbook")
        for name in archive.namelist():
            if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                letters, last = set(), b"0"
                for cell in _FILLED_CELL.finditer(archive.read(name)):
                    column, last = cell.groups()
                    letters.add(column)
                _check_area(int(last), max(map(_column_number, letters), default=0))
            elif name == "content.xml":
                _check_ods(archive.read(name))


def _check_area(rows: int, columns: int) -> None:
    if rows * columns > MOST_CELLS:
        check_size(rows=rows - HEAD, columns=columns)
        raise Refusal("refusal.stray_cell", rows=rows, columns=columns)


def _check_ods(content: bytes) -> None:
    """A few bytes can repeat a row or a cell a million times."""
    row = column = width = 0

    def opened(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, width
        if tag == "table:table":
            row = width = 0
        elif tag == "table:table-row":
            row, column = row + int(attributes.get("table:number-rows-repeated", 1)), 0
        elif tag.endswith("table-cell"):
            column += int(attributes.get("table:number-columns-repeated", 1))
            if any(name.startswith("office:") for name in attributes):  # it has a value
                _check_area(row, width := max(width, column))

    parser = expat.ParserCreate()
    parser.StartElementHandler = opened
    parser.Parse(content, True)


@contextmanager
def _opened(data: bytes) -> Iterator[CalamineWorkbook]:
    try:
        if data.startswith(ZIP):
            _check_archive(data)
        yield CalamineWorkbook.from_filelike(io.BytesIO(data))
    except Refusal:
        raise
    except (CalamineError, zipfile.BadZipFile, zlib.error, expat.error, RuntimeError, ValueError):
        raise Refusal("refusal.not_workbook") from None


def _names(book: CalamineWorkbook) -> tuple[str, ...]:
    sheets = book.sheets_metadata
    return tuple(
        s.name
        for s in sheets
        if s.typ == SheetTypeEnum.WorkSheet and s.visible == SheetVisibleEnum.Visible
    )


def sheet_names(data: bytes) -> tuple[str, ...]:
    with _opened(data) as book:
        return _names(book)


def read_sheet(data: bytes, wanted: str | None) -> tuple[Grid, str, tuple[str, ...]]:
    """The cells of a sheet, its name, and every sheet's. By default, the first with a table."""
    with _opened(data) as book:
        names = _names(book)
        if wanted is not None and wanted not in names:
            raise Refusal("refusal.no_sheet", sheet=wanted, sheets=names)
        best, merges = None, not data.startswith(ODS, 30)  # the library finds none in ods
        for name in names if wanted is None else [wanted]:
            sheet = book.get_sheet_by_name(name, load_merged_cells=merges)
            grid = _grid(
                sheet,
                (merges and sheet.merged_cell_ranges) or [],
                [Note("note.sheet", {"sheet": name})] if names[1:] else [],
            )
            if best is None or len(grid) > len(best[0]):
                best = grid, name, names
            if np.count_nonzero(grid.filled > 1) > 2:
                return grid, name, names
    if best is None:
        raise Refusal("refusal.empty")
    return best


def _text(cell: object) -> str:
    """As a spreadsheet shows it: to its 15 digits, with no .0, and TRUE in capitals."""
    if isinstance(cell, float):
        return f"{cell:.15g}" if abs(cell) < 1e15 else repr(cell)
    return str(cell).upper() if isinstance(cell, bool) else str(cell)


def _grid(sheet: CalamineSheet, ranges: list[Range], notes: list[Note]) -> Grid:
    check_size(rows=sheet.height - HEAD, columns=sheet.width)
    rows = sheet.to_python(skip_empty_area=False)
    # A cell that is merged down a column holds the value of each of its rows.
    merged = [(top, bottom, j) for (top, j), (bottom, k) in ranges if j == k and top < bottom]
    for top, bottom, j in merged:
        for row in rows[top + 1 : bottom + 1]:
            row[j : j + 1] = rows[top][j : j + 1]
    if merged:
        notes.append(Note("note.merged_cells", {"line": merged[0][0] + 1}))
    left = sheet.start[1] if sheet.start else 0
    batches = [
        pa.array([list(map(_text, row[left:])) for row in rows[i : i + BATCH]], ROW)
        for i in range(0, len(rows), BATCH)
    ]
    return Grid.of(
        pa.concat_arrays([pa.array([], ROW), *batches]), np.arange(1, len(rows) + 1), tuple(notes)
    )
