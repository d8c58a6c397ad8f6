"""Refuses a sheet that is past a limit, before the library holds its cells.

The library holds a sheet as one rectangle, with a copy of its text in every cell. So a file of a
few kilobytes can ask for gigabytes.
"""

import re
from collections.abc import Collection
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

from dtree_core.data import limits
from dtree_core.data.limits import HEAD, MAX_CELL_BYTES, MEGABYTE, check_size
from dtree_core.data.notes import Refusal
from dtree_core.data.reading.cell_names import cell_name, column_number

SHARED_STRINGS = "xl/sharedStrings.xml"
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>')
_SHARED_CELL = re.compile(rb't="s"[^>]*>\s*<(?:\w+:)?v>(\d+)')
_SHARED_STRING = re.compile(rb"<(?:\w+:)?si\b[^>]*?(?:/>|>(.*?)</(?:\w+:)?si>)", re.DOTALL)
_TAG = re.compile(rb"<[^>]*>")


def check_text(sheet: str, cell: str, size: int, total: int) -> None:
    """Check the size of a cell's text, and that of all the sheet's text up to that cell."""
    if size > MAX_CELL_BYTES:
        limit = limits.MAX_CELL_MEGABYTES
        raise Refusal("refusal.long_sheet_cell", sheet=sheet, cell=cell, limit=limit)
    if total > limits.MAX_SHEET_TEXT_MEGABYTES * MEGABYTE:
        limit = limits.MAX_SHEET_TEXT_MEGABYTES
        raise Refusal("refusal.sheet_text", sheet=sheet, cell=cell, limit=limit)


def _check_area(
    sheet: str, lowest: tuple[int, int], rightmost: tuple[int, int], rows: int, columns: int
) -> None:
    """The two cells are a row and a column, from 1. `rows` and `columns` count those in use."""
    height, width = lowest[0], rightmost[1]
    if height * width - rows * columns > limits.MAX_UNUSED_CELLS:
        stray = lowest if height / rows >= width / columns else rightmost
        raise Refusal("refusal.stray_cell", sheet=sheet, cell=cell_name(*stray))
    if height * width > limits.MAX_SHEET_CELLS:
        check_size(rows=height - HEAD, columns=width)
        corner, limit = cell_name(height, width), limits.MAX_SHEET_CELLS
        raise Refusal("refusal.sheet_area", sheet=sheet, cell=corner, limit=limit)


def check_xlsx_sheet(archive: ZipFile, sheet: str) -> None:
    lengths = _shared_lengths(archive)
    for member in _members_of(archive, sheet):
        xml = archive.read(member)
        _check_xlsx_area(sheet, xml)
        _check_inline_text(sheet, xml)
        _check_shared_text(sheet, xml, lengths)


def _members_of(archive: ZipFile, sheet: str) -> Collection[str]:
    """The archive's members that hold the sheet of that name."""
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    ids = [
        value
        for element in book.iterfind(".//{*}sheet")
        if element.get("name") == sheet
        for attribute, value in element.items()
        if attribute.endswith("}id")
    ]
    targets = tuple(link.attrib["Target"].lstrip("/") for link in links if link.get("Id") in ids)
    return [name for name in archive.namelist() if name.endswith(targets)]


def _check_xlsx_area(sheet: str, xml: bytes) -> None:
    last_column: dict[bytes, bytes] = {}  # of each row that is in use
    last_row: dict[bytes, bytes] = {}
    for cell in _FILLED_CELL.finditer(xml):
        column, row = cell.groups()
        last_column[row], last_row[column] = column, row
    if not last_row:
        return
    bottom = max(last_column, key=int)
    right = max(last_row, key=lambda letters: column_number(letters.decode()))
    lowest = int(bottom), column_number(last_column[bottom].decode())
    rightmost = int(last_row[right]), column_number(right.decode())
    _check_area(sheet, lowest, rightmost, len(last_column), len(last_row))


def _cell_at(position: int, xml: bytes) -> str:
    """The name of the cell whose XML holds that position."""
    name = "?"  # a cell need not state its place
    for cell in _FILLED_CELL.finditer(xml, max(position - 1000, 0), xml.find(b">", position) + 1):
        name = (cell[1] + cell[2]).decode()
    return name


def _check_inline_text(sheet: str, xml: bytes) -> None:
    for position in range(0, len(xml), MAX_CELL_BYTES):  # every long text holds one of these
        tag = xml.rfind(b"<", 0, position + 1)
        size = xml.find(b"<", position + 1) - xml.find(b">", max(tag, 0)) - 1
        if size > MAX_CELL_BYTES:
            check_text(sheet, _cell_at(tag, xml), size, size)


def _shared_lengths(archive: ZipFile) -> list[int]:
    """The size of each text that the workbook stores once, for cells to refer to by number."""
    if SHARED_STRINGS not in archive.namelist():
        return []
    items = _SHARED_STRING.split(archive.read(SHARED_STRINGS))[1::2]
    return [len(_TAG.sub(b"", item or b"")) for item in items]


def _check_shared_text(sheet: str, xml: bytes, lengths: list[int]) -> None:
    longest, most = max(lengths, default=0), limits.MAX_SHEET_TEXT_MEGABYTES * MEGABYTE
    if longest <= MAX_CELL_BYTES and longest * xml.count(b't="s"') <= most:
        return
    total = 0
    for cell in _SHARED_CELL.finditer(xml):
        size = lengths[int(cell[1])]
        total += size
        if size > MAX_CELL_BYTES or total > most:
            check_text(sheet, _cell_at(cell.start(), xml), size, total)


def check_ods(archive: ZipFile) -> None:
    """Check every sheet, since the library reads them all when it opens the file."""
    parser, scan = expat.ParserCreate(), _OdsScan()
    parser.buffer_text = True
    parser.StartElementHandler = scan.opened
    parser.CharacterDataHandler = scan.text
    with archive.open("content.xml") as content:
        while chunk := content.read(MEGABYTE):
            parser.Parse(chunk)
    parser.Parse(b"", True)


class _OdsScan:
    """Follows an ods file's XML, in which a number can repeat a row, a cell or a space."""

    def __init__(self) -> None:
        self.total = 0  # the size of the text so far, with its repeats
        self.size = 0  # of this cell's text
        self.height = self.width = 0  # how often this row, and this cell, are repeated
        self._start_sheet("")

    def _start_sheet(self, name: str) -> None:
        self.sheet = name
        self.row = self.column = self.used_rows = 0
        self.used_columns: set[int] = set()
        self.lowest = self.rightmost = (0, 0)
        self.has_value = False

    def opened(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self._start_sheet(attributes.get("table:name", ""))
        elif tag == "table:table-row":
            self.height = max(int(attributes.get("table:number-rows-repeated", 1)), 1)
            self.row, self.column = self.row + self.height, 0
        elif tag.endswith("table-cell"):
            self.width = max(int(attributes.get("table:number-columns-repeated", 1)), 1)
            self.column, self.size = self.column + self.width, 0
            self.has_value = any(name.startswith("office:") for name in attributes)
            if self.has_value and self.row:
                self._use_cell()
                self.text(attributes.get("office:string-value", ""))
        elif tag == "text:s":
            self._add_text(int(attributes.get("text:c", 1)))

    def text(self, text: str) -> None:
        self._add_text(len(text))

    def _use_cell(self) -> None:
        check_size(columns=self.width)
        if self.row > self.lowest[0]:
            self.used_rows += self.height
        self.used_columns.update(range(self.column - self.width, self.column))
        self.lowest = self.row, self.column
        if self.column > self.rightmost[1]:
            self.rightmost = self.lowest
        if self.row * self.rightmost[1] > limits.MAX_UNUSED_CELLS:
            used = self.used_rows, len(self.used_columns)
            _check_area(self.sheet, self.lowest, self.rightmost, *used)

    def _add_text(self, size: int) -> None:
        if not self.has_value:
            return
        self.size += size
        self.total += size * self.height * self.width
        if self.size > MAX_CELL_BYTES or self.total > limits.MAX_SHEET_TEXT_MEGABYTES * MEGABYTE:
            check_text(self.sheet, cell_name(self.row, self.column), self.size, self.total)
