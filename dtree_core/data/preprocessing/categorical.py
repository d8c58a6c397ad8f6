"""Reads a column of cells as categories, merging the spellings of one label."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dtree_core.data.cells import BOOLEANS, Categorical, tidy
from dtree_core.data.dataset import Bools, CellFormat, Column, Floats
from dtree_core.data.notes import Note
from dtree_core.data.table import Field, Table, excerpt, first_few


def read_labels(table: Table, field: Field, missing: Bools, notes: list[Note]) -> Column:
    """Labels in order of first appearance, each shown in its commonest spelling."""
    distinct, codes = field.coded
    spellings = distinct.to_pylist()
    counts = np.bincount(codes[~missing], minlength=len(spellings)).tolist()
    keys = {i: tidy(text) for i, text in enumerate(spellings) if counts[i]}
    folded = {i: BOOLEANS.get(key.lower(), key.lower()) for i, key in keys.items()}
    groups = defaultdict(list)
    keep_case = table.keep_case or len(set(folded.values())) == 1  # or one label would be left
    for i, key in (keys if keep_case else folded).items():
        groups[key].append(i)

    labels, merged, others = [], [], {}
    positions = np.full(len(spellings), np.nan)
    for position, group in enumerate(groups.values()):
        commonest = max(group, key=lambda i: counts[i])
        label = unicodedata.normalize("NFC", spellings[commonest])
        labels.append(label)
        for i in group:
            positions[i] = position
            if spellings[i] != label:
                others[spellings[i]] = label
            if unicodedata.normalize("NFC", spellings[i]) != label:
                merged.append(f"{spellings[i]} → {label}")
    if merged:
        notes.append(Note("note.merged", {"column": field.name, "pairs": first_few(merged)}))
    with_full_stop = (key for key in groups if key.endswith((".", "。")) and key[:-1] in groups)
    if stop := next(with_full_stop, None):
        a, b = (excerpt(spellings[groups[k][0]]) for k in (stop[:-1], stop))
        notes.append(Note("note.look_alike", {"column": field.name, "a": a, "b": b}))
    format = CellFormat(spellings=others)
    column = Column(field.name, positions[codes], tuple(labels), format=format)
    return in_order(column, [*field.order, *labels]) if field.order else column


def in_order(column: Column, order: Sequence[str]) -> Column:
    """Recode a column so that its labels are in this order, which may have further ones."""
    places = {label: place for place, label in enumerate(dict.fromkeys(order))}
    values = column.map_codes([places[label] for label in column.labels or ()])
    return replace(column, values=values, labels=tuple(places))


def match_labels(table: Table, field: Field, known: Column) -> Floats:
    """Each cell's position among the labels of a column that was read before."""
    labels = known.labels or ()
    reader = Categorical(labels, known.format.spellings, table.keep_case, table.markers)
    places: dict[str | None, int] = {label: place for place, label in enumerate(labels)}
    distinct, codes = field.coded
    spellings = distinct.to_pylist()
    return np.array([places.get(reader.read(text), np.nan) for text in spellings], float)[codes]
