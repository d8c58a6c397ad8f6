"""The students of a class, from a table whose first column holds their IDs."""

import re
import unicodedata
from typing import NamedTuple

from dtree_core.data.notes import Note, Refusal
from dtree_core.data.reading.reader import read_table
from dtree_core.data.table import Field, Table, excerpt

MAX_STUDENTS, MAX_ID, MAX_NAME = 2000, 60, 80
# Headings, in lower case and without their spaces and punctuation:
_NAME = re.compile(r"(first|last|full|sur|given|family|student)?name|student|(学生)?姓名|名字")
_STUDENT_ID = re.compile(r"(student|sisuser)?id(number)?|student(number|no)|(学生)?学号|学籍号")
_NOT_AN_ID = re.compile(r"|no|nr|sn|row|序号|编号")  # if another column is headed as one
_ANY_HEADING = re.compile(r"id$|name$|^(student|user|login|email|pupil|number|code|roll)|[号名]")
_NOT_A_STUDENT = re.compile(r"合计|总计|总人数|制表|(total|points possible)\b", re.IGNORECASE)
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


def _letters(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.lower())


def _cells(field: Field) -> list[str]:
    return [" ".join(text.split()) for text in field.texts().tolist()]


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _is_student(heading: str, ids: list[str]) -> bool:
    """Whether what was read as the heading is the first ID. If in doubt it is, so none is lost."""
    if _has_digit(heading) != (2 * sum(map(_has_digit, ids)) >= len(ids)):
        return False
    is_code = "@" in heading or (_has_digit(heading) and heading.isascii())
    return is_code or not _ANY_HEADING.search(_letters(heading))


def _id_column(table: Table) -> Field:
    """The first, unless that holds row numbers or names, and another is headed as the IDs."""
    first = table.row_names or table.fields[0]
    if table.row_names or any(x.fullmatch(_letters(first.name)) for x in (_NOT_AN_ID, _NAME)):
        return next((x for x in table.fields if _STUDENT_ID.fullmatch(_letters(x.name))), first)
    return first


def _roster_table(content: bytes, lang: str) -> Table:
    """A roster is words, often in one column, so two of the reader's guesses are checked."""
    table, separator = read_table(content, lang=lang), None
    if table.separator == " " and not all(map(_has_digit, _cells(table.fields[0]))):
        separator = ","  # the spaces are inside the IDs
        table = read_table(content, lang=lang, separator=separator)
    ids = _id_column(table)
    has_heading = ids.name and all(note.key != "note.no_header" for note in table.notes)
    if has_heading and _is_student(ids.name, _cells(ids)):
        return read_table(content, lang=lang, separator=separator, header=0)
    return table


def read_roster(content: bytes, lang: str) -> Roster:
    try:
        table = _roster_table(content, lang)
    except Refusal as refusal:
        raise Refusal("roster.unreadable", cause=refusal.note) from None
    if len(table) > MAX_STUDENTS:
        raise Refusal("roster.too_long", n=len(table), most=MAX_STUDENTS)
    ids, firsts = _id_column(table), _cells(table.fields[0])
    names = [_cells(x) for x in table.fields if x is not ids and _NAME.fullmatch(_letters(x.name))]
    students, lines = [], dict[str, int]()
    for row, (id, line) in enumerate(zip(_cells(ids), table.lines.tolist(), strict=True)):
        if _NOT_A_STUDENT.match(id or firsts[row]):
            continue
        if not 0 < len(id) <= MAX_ID or not id.isprintable():
            raise Refusal("roster.bad_id", line=line, most=MAX_ID)
        first = lines.setdefault(file_stem(id).casefold(), line)
        if first != line:
            raise Refusal("roster.repeated", id=id, first=first, line=line)
        name = " ".join(column[row] for column in names).strip()
        students.append(RosterEntry(id, excerpt(name, MAX_NAME)))
    if not students:
        raise Refusal("roster.unreadable", cause=Note("refusal.no_rows"))
    return Roster(ids.name, students)
