"""Reads a sheet of an xlsx, xls or ods workbook into a grid of cells."""

import io
import math
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from xml.etree import ElementTree
from xml.parsers import expat

import numpy as np
import python_calamine as calamine

from dtree_core.data.limits import HEAD, check_size
from dtree_core.data.notes import Note, Refusal
from dtree_core.data.reading.cell_names import cell_name
from dtree_core.data.reading.grid import Grid, to_arrow
from dtree_core.data.reading.sheet_limits import check_ods, check_text, check_xlsx_sheet

ZIP, OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # how the files start
ODS, NAME_OFFSET = b"mimetype", 30  # an OpenDocument archive's first member, and where it is named
_ODS_DURATION = re.compile(r"(-?)PT(\d+)H(\d+)M(\d+(?:\.\d+)?)S")
_READ_ERRORS = (calamine.CalamineError, zipfile.BadZipFile, zlib.error, expat.error)


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP, OLD_OFFICE))


def _check_archive(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_size(size=sum(member.file_size for member in archive.infolist()))
        if "content.xml" in archive.namelist():
            check_ods(archive)
        elif "xl/workbook.xml" not in archive.namelist():
            raise Refusal("refusal.not_workbook")


def _check_sheet(data: bytes, name: str) -> None:
    """An xlsx file's sheets are read one by one, so those that are not read are not checked."""
    if data.startswith(ZIP):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if "xl/workbook.xml" in archive.namelist():
                check_xlsx_sheet(archive, name)


@contextmanager
def _opened(data: bytes) -> Iterator[calamine.CalamineWorkbook]:
    try:
        if data.startswith(ZIP):
            _check_archive(data)
        yield calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
    except Refusal:
        raise
    except (*_READ_ERRORS, ElementTree.ParseError, LookupError, RuntimeError, ValueError):
        raise Refusal("refusal.not_workbook") from None


def _names(book: calamine.CalamineWorkbook) -> tuple[str, ...]:
    worksheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
    return tuple(s.name for s in worksheets if s.visible == calamine.SheetVisibleEnum.Visible)


def sheet_names(data: bytes) -> tuple[str, ...]:
    with _opened(data) as book:
        return _names(book)


def read_sheet(data: bytes, wanted: str | None) -> tuple[Grid, str, tuple[str, ...]]:
    """The cells of a sheet, its name, and every sheet's. By default, the first with a table."""
    with _opened(data) as book:
        names = _names(book)
        if wanted is not None and wanted not in names:
            raise Refusal("refusal.no_sheet", sheet=wanted, sheets=names)
        best = None
        is_ods = data.startswith(ODS, NAME_OFFSET)
        for name in names if wanted is None else [wanted]:
            _check_sheet(data, name)
            # The library finds no merged cells in ods.
            sheet = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
            notes = [Note("note.sheet", {"sheet": name})] if len(names) > 1 else []
            grid = _grid(sheet, is_ods, notes)
            if best is None or len(grid) > len(best[0]):
                best = grid, name, names
            if np.count_nonzero(grid.filled > 1) > 2:
                return grid, name, names
    if best is None:
        raise Refusal("refusal.empty")
    return best


def _read_rows(sheet: calamine.CalamineSheet, is_ods: bool) -> list[list[object]]:
    """The cells from line 1 down, and from the first column that is used."""
    check_size(rows=sheet.height - HEAD, columns=sheet.width)
    rows: list[list[object]] = []
    try:
        for row in sheet.iter_rows():
            rows.append([_ods_cell(cell) for cell in row] if is_ods else list(row))
    except BaseException as error:
        # Far below zero the library panics. That is no Exception, and cannot be imported.
        if isinstance(error, OverflowError) or type(error).__name__ == "PanicException":
            raise Refusal("refusal.time_range", sheet=sheet.name, line=len(rows) + 1) from None
        raise
    return rows


def _ods_cell(cell: object) -> object:
    """The library leaves a duration that is no time of day as stored, such as PT36H00M00S."""
    if isinstance(cell, str) and (duration := _ODS_DURATION.fullmatch(cell)):
        hours, minutes, seconds = map(float, duration.groups()[1:])
        length = timedelta(hours=hours, minutes=minutes, seconds=seconds)
        return -length if duration[1] else length
    return cell


def _duration_text(duration: timedelta) -> str:
    """Hours, minutes and seconds, as in 36:00:00 or -00:01:30.5."""
    minutes, rest = divmod(abs(duration), timedelta(minutes=1))
    seconds = f"{rest.total_seconds():09.6f}".rstrip("0").removesuffix(".")
    sign = "-" if duration < timedelta(0) else ""
    return f"{sign}{minutes // 60:02}:{minutes % 60:02}:{seconds}"


def _time_notes(rows: list[list[object]]) -> list[Note]:
    """Times stay text. The library also gives a date before 1900 as a time, without its day."""
    times: list[tuple[int, str]] = []
    among_dates: list[tuple[int, str]] = []
    for column in zip(*rows, strict=True):
        types = set(map(type, column))
        if types & {time, timedelta}:
            for line, cell in enumerate(column, 1):
                if isinstance(cell, time) and types & {date, datetime}:
                    among_dates.append((line, _text(cell)))
                elif isinstance(cell, time | timedelta):
                    times.append((line, _text(cell)))
    notes = []
    for key, cells in (("note.times", times), ("note.time_among_dates", among_dates)):
        if cells:
            line, text = min(cells)
            notes.append(Note(key, {"n": len(cells), "line": line, "text": text}))
    return notes


def _text(cell: object) -> str:
    """As a spreadsheet shows it: to its 15 digits, with no .0, and TRUE in capitals."""
    if isinstance(cell, float):
        return f"{cell:.15g}" if abs(cell) < 1e15 else repr(cell)
    if isinstance(cell, str):
        return cell
    if isinstance(cell, time):
        return _duration_text(datetime.combine(date.min, cell) - datetime.min)
    if isinstance(cell, timedelta):
        return _duration_text(cell)
    return str(cell).upper() if isinstance(cell, bool) else str(cell)


def _fill_merged(
    sheet: calamine.CalamineSheet, rows: list[list[object]], left: int, notes: list[Note]
) -> None:
    """Give the value of a cell that is merged down a column to each of its rows."""
    merged = [
        (j - left, top, bottom)
        for (top, j), (bottom, k) in sheet.merged_cell_ranges or ()
        if j == k >= left and top < bottom
    ]
    if merged:
        notes.append(Note("note.merged_cells", {"line": merged[0][1] + 1}))
    filled_to: dict[int, int] = {}  # by column, so that ranges that overlap fill a cell only once
    total = 0
    for j, top, bottom in sorted(merged):
        if top >= len(rows) or j >= len(rows[top]):
            continue
        value = rows[top][j]
        below = rows[max(top, filled_to.get(j, 0)) + 1 : bottom + 1]
        filled_to[j] = max(bottom, filled_to.get(j, 0))
        size = len(_text(value).encode())
        total += size * len(below)
        check_text(sheet.name, cell_name(top + 1, left + j + 1), size, total)
        for row in below:
            row[j] = value


def _grid(sheet: calamine.CalamineSheet, is_ods: bool, notes: list[Note]) -> Grid:
    rows = _read_rows(sheet, is_ods)
    left = sheet.start[1] if sheet.start else 0  # the sheet's column at which the rows start
    if not is_ods:
        _fill_merged(sheet, rows, left, notes)
    notes += _time_notes(rows)
    cells = to_arrow(list(map(_text, row)) for row in rows)
    return replace(Grid.of(cells, np.arange(1, len(rows) + 1), tuple(notes)), columns_before=left)


def unpacked_size(data: bytes) -> float:
    """How many bytes a file stands for. In xls and ods, a few can stand for millions of cells."""
    if data.startswith(OLD_OFFICE) or data.startswith(ODS, NAME_OFFSET):
        return math.inf
    with suppress(*_READ_ERRORS), zipfile.ZipFile(io.BytesIO(data)) as archive:
        return sum(member.file_size for member in archive.infolist())
    return len(data)
