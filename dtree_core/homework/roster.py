"""The students of a class, from a table whose first column holds their IDs."""

import re
import unicodedata
from typing import NamedTuple

from dtree_core.data.notes import Refusal
from dtree_core.data.reading.reader import read_table
from dtree_core.data.table import Table, excerpt

MAX_STUDENTS, MAX_ID, MAX_NAME = 2000, 60, 80
_NAME_COLUMN = re.compile(r"(?i)\b(first|last|full|sur)?name$|姓名|名字")
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")  # Windows has no such files


class RosterEntry(NamedTuple):
    id: str
    name: str


class Roster(NamedTuple):
    heading: str  # of the column of IDs
    students: list[RosterEntry]


def file_stem(id: str) -> str:
    """An ID as a file's name that every system allows: `CS/24/7` becomes `CS_24_7`."""
    stem = re.sub(r"[^\w@.+ -]|^[. ]|[. ]$", "_", unicodedata.normalize("NFC", id))
    return f"_{stem}" if _DEVICE.match(stem) else stem


def _ids(table: Table) -> list[str]:
    return [
        " ".join(text.split()) for text in (table.row_names or table.fields[0]).texts().tolist()
    ]


def _pattern(text: str) -> str:
    """`S2024-17` becomes `A9-9`."""
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d]+", "A", text))


def _roster_table(content: bytes, lang: str) -> Table:
    """A roster is words, often in one column, so two of the reader's guesses are checked."""
    table, separator = read_table(content, lang=lang), None
    if table.separator == " " and not all("9" in _pattern(id) for id in _ids(table)):
        separator = ","  # the spaces are inside the IDs
        table = read_table(content, lang=lang, separator=separator)
    heading = _pattern(table.names[0])
    is_named = all(note.key != "note.no_header" for note in table.notes)
    if is_named and "9" in heading and heading in map(_pattern, _ids(table)):
        return read_table(content, lang=lang, separator=separator, header=0)
    return table


def read_roster(content: bytes, lang: str) -> Roster:
    try:
        table = _roster_table(content, lang)
    except Refusal as refusal:
        raise Refusal("roster.unreadable", cause=refusal.note) from None
    if len(table) > MAX_STUDENTS:
        raise Refusal("roster.too_long", n=len(table), most=MAX_STUDENTS)
    names = [
        field.texts().tolist() for field in table.fields[1:] if _NAME_COLUMN.search(field.name)
    ]
    students, lines = [], dict[str, int]()
    for row, (id, line) in enumerate(zip(_ids(table), table.lines.tolist(), strict=True)):
        if not 0 < len(id) <= MAX_ID or not id.isprintable():
            raise Refusal("roster.bad_id", line=line, most=MAX_ID)
        first = lines.setdefault(file_stem(id).casefold(), line)
        if first != line:
            raise Refusal("roster.repeated", id=id, first=first, line=line)
        name = " ".join(" ".join(column[row] for column in names).split())
        students.append(RosterEntry(id, excerpt(name, MAX_NAME)))
    return Roster(table.names[0], students)
