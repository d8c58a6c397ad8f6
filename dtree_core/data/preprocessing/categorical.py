"""Cells to categories: which spellings are one label."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dtree_core.data.cells import BOOLEANS, Categorical, tidy
from dtree_core.data.dataset import Bools, CellFormat, Column, Floats, Ints
from dtree_core.data.notes import Note
from dtree_core.data.table import Field, Table, excerpt, first_few


def read_labels(table: Table, field: Field, gaps: Bools, notes: list[Note]) -> Column:
    """Labels in order of first appearance, each shown in its commonest spelling."""
    spellings, codes = _spellings(field)
    counts = np.bincount(codes[~gaps], minlength=len(spellings)).tolist()
    keys = {i: tidy(text) for i, text in enumerate(spellings) if counts[i]}
    folded = {i: BOOLEANS.get(key.lower(), key.lower()) for i, key in keys.items()}
    groups = defaultdict(list)
    for i, key in (keys if table.keep_case or len(set(folded.values())) == 1 else folded).items():
        groups[key].append(i)

    labels, merged, others = [], [], {}
    positions = np.full(len(spellings), np.nan)
    for position, group in enumerate(groups.values()):
        shown = max(group, key=counts.__getitem__)
        labels.append(unicodedata.normalize("NFC", spellings[shown]))
        for i in group:
            positions[i] = position
            if spellings[i] != labels[-1]:
                others[spellings[i]] = labels[-1]
            if unicodedata.normalize("NFC", spellings[i]) != labels[-1]:
                merged.append(f"{spellings[i]} → {labels[-1]}")
    if merged:
        notes.append(Note("note.merged", {"column": field.name, "pairs": first_few(merged)}))
    stopped = (key for key in groups if key.endswith((".", "。")) and key[:-1] in groups)
    if stop := next(stopped, None):
        a, b = (excerpt(spellings[groups[k][0]]) for k in (stop[:-1], stop))
        notes.append(Note("note.look_alike", {"column": field.name, "a": a, "b": b}))
    column = Column(
        field.name, positions[codes], tuple(labels), format=CellFormat(spellings=others)
    )
    return in_order(column, [*field.order, *labels]) if field.order else column


def in_order(column: Column, order: Sequence[str]) -> Column:
    """With its labels in this order, which must have them all and may have more."""
    places = {label: place for place, label in enumerate(dict.fromkeys(order))}
    codes = np.array([*(places[label] for label in column.labels or ()), np.nan])
    values = codes[np.fmin(column.values, len(codes) - 1).astype(np.intp)]
    return replace(column, values=values, labels=tuple(places))


def match_labels(table: Table, field: Field, known: Column) -> Floats:
    """Each cell's position among the labels of a column that was read before."""
    labels = known.labels or ()
    reader = Categorical(labels, known.format.spellings, table.keep_case, table.markers)
    places: dict[str | None, int] = {label: place for place, label in enumerate(labels)}
    spellings, codes = _spellings(field)
    return np.array([places.get(reader.read(text), np.nan) for text in spellings], float)[codes]


def _spellings(field: Field) -> tuple[list[str], Ints]:
    distinct, codes = field.coded
    return distinct.to_pylist(), codes.astype(np.intp)
