"""What a column holds: numbers, categories, IDs or dates."""

import re
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pyarrow.compute as pc

from dtree_core.data.dataset import Bools, Column, Ints
from dtree_core.data.labels import read_labels
from dtree_core.data.notes import Note, Refusal
from dtree_core.data.numbers import Numbers, read_numbers
from dtree_core.data.table import Field, Kind, Table, excerpt, first_few, matches

ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|no|nr)\.?$|^id[\W_]|^(#|№|rid|uid|index|row|rownames|unnamed: 0)$)"
    r"|[a-z]I[dD]$|[^\x00-\x7f](?i:id)$|[编編序学學工][号號]|番号"
)
BOUND = (
    r"(?:[<>≤≥＜＞]=?|(?i:over|under|above|below)) ?\p{Sc}?-?\d.*"
    r"|.*\d ?(?:[+＋]|\pL?以[上下]|(?i:or (?:more|less)))"
    r"|\d[\d.]* ?[-–~～] ?\d[\d.]*"
)
MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE = (
    r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[/.]\d\d?[/.](?:\d\d){1,2}|\d\d?-\d\d?-(?:\d\d){1,2}"
    rf"|(?:\d+年)?\d\d?月\d\d?日|\d\d?[- ]{MONTH}(?:[- ]\d+)?|{MONTH} \d\d?,? \d{{4}})"
    r"(?:[ T,]+\d\d?:\d\d.*)?"
)
WITH_UNIT = r"^[+-]?\d[\d.,]* ?(?P<unit>[^\d.,]{1,8})$"


@dataclass(frozen=True, eq=False)
class Reading:
    column: Column
    off: Literal["id", "date", "empty"] | None = None  # why it should start switched off
    notes: list[Note] = field(default_factory=list)


def read_column(table: Table, whole: Field, rows: Ints, kind: Kind | None) -> Reading:
    """Some rows of a column, as the given kind or else as the kind they seem to be."""
    part = whole if len(rows) == len(table) else whole.take(rows)
    notes: list[Note] = []
    if kind == "categorical":
        return Reading(read_labels(table, part, notes), None, notes)
    numbers = read_numbers(table, whole)  # every row has a say in the decimal mark
    pick = slice(None) if part is whole else rows
    gaps, words = numbers.gaps[pick], numbers.words[pick]
    filled, wordy = len(rows) - np.count_nonzero(gaps), np.count_nonzero(words)
    if not filled:
        return Reading(Column(whole.name, numbers.values[pick]), "empty")
    named_id = kind is None and ID_NAME.search(whole.name) is not None

    if kind == "numeric" or is_numeric(part, gaps, words):
        column = numeric_column(table, whole, numbers, pick, notes)
        if named_id and not np.any(column.values % 1 > 0):
            as_id = read_labels(table, part, [])
            if len(as_id.labels or ()) == filled:
                return Reading(as_id, "id")
        return Reading(column, None, notes)

    column = read_labels(table, part, notes)
    all_differ = len(column.labels or ()) == filled > 1
    distinct, codes = part.coded
    counts = np.bincount(codes[~gaps], minlength=len(distinct))
    cells = distinct.filter(counts > 0)
    if 10 * counts[matches(distinct, DATE)].sum() >= 9 * filled:
        return Reading(column, "date")
    if 2 * wordy < filled:
        notes.append(_cells_note("note.mostly_numbers", table, whole, rows[words]))
        return Reading(column, None, notes)
    units = pc.extract_regex(cells, WITH_UNIT)
    if len(units) > 2 and not units.null_count and len(pc.unique(units.field("unit"))) == 1:
        notes.append(Note("note.unit", {"column": whole.name, "text": cells[0].as_py()}))
    return Reading(
        column, "id" if all_differ and (named_id or 2 * filled > len(rows)) else None, notes
    )


def is_numeric(field: Field, gaps: Bools, words: Bools) -> bool:
    """At least nine in ten filled cells are numbers, and none of the rest is a bound."""
    if not words.any():
        return True
    if 10 * words.sum() > (~gaps).sum():
        return False
    return not matches(field.texts().filter(words), BOUND).any()


def numeric_column(
    table: Table, field: Field, numbers: Numbers, rows: Ints | slice, notes: list[Note]
) -> Column:
    """Cells that are not finite numbers become gaps, with a note. If all are, it is a mistake."""
    values = numbers.values[rows]
    notes += numbers.notes
    if (lost := np.isnan(values) & ~numbers.gaps[rows]).any():
        note = _cells_note("note.slips", table, field, np.arange(len(table))[rows][lost])
        if np.isnan(values).all():
            raise Refusal("refusal.not_numeric", **note.args)
        notes.append(note)
    return Column(field.name, values)


def _cells_note(key: str, table: Table, field: Field, rows: Ints) -> Note:
    few = rows[:6]
    texts = field.take(few).texts().to_pylist()
    lines = [str(line) for line in table.lines[few]]
    return Note(
        key,
        {
            "column": field.name,
            "n": len(rows),
            "line": int(lines[0]),
            "text": excerpt(texts[0]),
            "lines": first_few(lines),
            "texts": first_few(texts),
        },
    )
