"""Decides whether a column holds numbers or categories, and reads it."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow.compute as pc

from dtree_core.data.dataset import Bools, Column, Ints
from dtree_core.data.limits import HEAD, LISTED
from dtree_core.data.notes import Note, Refusal
from dtree_core.data.preprocessing.categorical import read_labels
from dtree_core.data.preprocessing.identifiers import why_numbers_are_off, why_text_is_off
from dtree_core.data.preprocessing.numeric import Numbers, read_numbers
from dtree_core.data.preprocessing.units import BOUND, WITH_UNIT, mixed_signs
from dtree_core.data.table import ColumnKind, Field, Table, Texts, excerpt, first_few, matches

MONTHS = 12  # 01 to 12 are codes; more two-digit values than that are quantities


@dataclass(frozen=True, eq=False)
class Reading:
    """The result of reading one column."""

    column: Column | None  # None if it starts switched off
    off: str | None = None  # why: id, near_id, text, date or empty
    notes: list[Note] = field(default_factory=list)


def read_column(
    table: Table, whole: Field, rows: Ints, kind: ColumnKind | None, keep_on: bool = False
) -> Reading:
    """Read some rows of a column, as the given kind or else as the kind they seem to be."""
    part = whole if len(rows) == len(table) else whole.take(rows)
    notes: list[Note] = []
    if kind == "categorical":
        return Reading(read_labels(table, part, table.is_missing(part), notes), None, notes)
    guessing = kind is None and not keep_on
    if guessing and whole.off:
        return Reading(None, whole.off)
    numbers = read_numbers(table, whole)  # every row has a say in the decimal mark
    pick = slice(None) if part is whole else rows
    missing, words = numbers.missing[pick], numbers.words[pick]
    if missing.all():
        empty = Column(whole.name, numbers.values[pick])
        return Reading(empty) if keep_on else Reading(None, "empty")

    signs = mixed_signs(numbers.format.units)
    if kind == "numeric" or (is_numeric(part, missing, words) and not signs):
        if guessing and (off := why_numbers_are_off(whole, numbers.values[pick])):
            return Reading(None, off)
        return Reading(numeric_column(table, whole, numbers, pick, notes), None, notes)

    mostly_numbers = 2 * words.sum() < (~missing).sum()
    missing = table.is_missing(part)  # among categories, a word such as None is a value
    if guessing and (off := why_text_is_off(part, missing, words)):
        return Reading(None, off)
    column = read_labels(table, part, missing, notes)
    if signs:
        notes.append(Note("note.unit", {"column": whole.name, "units": signs}))
    elif not words.any():
        notes.append(Note("note.codes", {"column": whole.name, "text": _padded_code(part)}))
    elif mostly_numbers:
        notes.append(_cells_note("note.mostly_numbers", table, whole, rows[words]))
    elif units := _mixed_units(part.texts().filter(words).unique()[:HEAD]):
        notes.append(Note("note.unit", {"column": whole.name, "units": first_few(units)}))
    return Reading(column, None, notes)


def _mixed_units(cells: Texts) -> list[str]:
    """The units, if each cell is a number with one. 1st, 2nd and 3rd are not measurements."""
    found = pc.extract_regex(cells, WITH_UNIT)
    if len(cells) < 3 or found.null_count:
        return []
    units: list[str] = pc.unique(found.field("unit")).to_pylist()
    return [] if set(units) <= {"st", "nd", "rd", "th"} else units


def is_numeric(field: Field, missing: Bools, words: Bools) -> bool:
    """At least nine in ten filled cells are numbers, and none is a bound or a code like 00417."""
    if 10 * words.sum() > (~missing).sum():
        return False
    if words.any() and matches(field.texts().filter(words), BOUND).any():
        return False
    return not _padded_code(field)


def _padded_code(field: Field) -> str | None:
    """A cell with leading zeros, if the column's numbers are all whole and at least as wide."""
    if isinstance(field.cells, np.ndarray):
        return None
    if matches(field.cells[:HEAD], r"[+-]?\d*[.,]\d+").any():
        return None
    zeros = field.cells.filter(pc.starts_with(field.cells, "0")).unique()
    padded = zeros.filter(matches(zeros, r"0\d+"))
    if not len(padded):
        return None
    width = pc.min(pc.binary_length(padded)).as_py()
    if width == 2 and len(field.coded[0]) > MONTHS:
        return None  # hours, days or minutes
    narrower = rf"\d{{1,{min(width, 100) - 1}}}"
    if matches(field.coded[0], rf"{narrower}|[+-]?\d*[.,]\d+").any():
        return None
    return excerpt(padded[0].as_py())


def numeric_column(
    table: Table, field: Field, numbers: Numbers, rows: Ints | slice, notes: list[Note]
) -> Column:
    """Note the cells that are not finite numbers, which become missing. Refuse if all are."""
    values = numbers.values[rows]
    notes += numbers.notes
    lost = np.isnan(values) & ~numbers.missing[rows]
    if lost.any():
        note = _cells_note("note.slips", table, field, np.arange(len(table))[rows][lost])
        if np.isnan(values).all():
            raise Refusal("refusal.not_numeric", **note.args)
        notes.append(note)
    return Column(field.name, values, format=numbers.format)


def _cells_note(key: str, table: Table, field: Field, rows: Ints) -> Note:
    """A note that quotes the first few of these rows' cells, with their lines."""
    few = rows[: LISTED + 1]
    texts = field.take(few).texts().to_pylist()
    lines = [str(line) for line in table.lines[few]]
    first = {"line": int(lines[0]), "text": excerpt(texts[0])}
    listed = {"lines": first_few(lines), "texts": first_few(texts)}
    return Note(key, {"column": field.name, "n": len(rows), **first, **listed})
