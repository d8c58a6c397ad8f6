"""Cells to categories: which spellings are one label."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from dtree_core.data.dataset import Column, Floats, Ints
from dtree_core.data.notes import Note
from dtree_core.data.table import Field, Table, excerpt, first_few

NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}  # full-width ASCII
DECIMAL = re.compile(r"[+-]?\d+\.\d*")


def tidy(text: str) -> str:
    """The same for spellings that differ in spacing, width, accent encoding or a final .0."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).translate(NARROW)
    if DECIMAL.fullmatch(text):
        return text.rstrip("0").removesuffix(".")
    return " ".join(text.split())


def fold(text: str) -> str:
    return tidy(text).lower()


def read_labels(table: Table, field: Field, notes: list[Note]) -> Column:
    """Labels in order of first appearance, each shown in its commonest spelling."""
    spellings, codes = _spellings(field)
    real = ~table.gaps(field)
    counts = np.bincount(codes[real], minlength=len(spellings)).tolist()
    keys = {i: tidy(text) for i, text in enumerate(spellings) if counts[i]}
    folded = {i: key.lower() for i, key in keys.items()}
    groups = defaultdict(list)
    for i, key in (keys if table.keep_case or len(set(folded.values())) == 1 else folded).items():
        groups[key].append(i)

    labels, merged = [], []
    positions = np.full(len(spellings), np.nan)
    for position, group in enumerate(groups.values()):
        shown = max(group, key=counts.__getitem__)
        labels.append(unicodedata.normalize("NFC", spellings[shown]))
        for i in group:
            positions[i] = position
            if unicodedata.normalize("NFC", spellings[i]) != labels[-1]:
                merged.append(f"{spellings[i]} → {labels[-1]}")
    if merged:
        notes.append(Note("note.merged", {"column": field.name, "pairs": first_few(merged)}))
    stopped = (key for key in groups if key.endswith((".", "。")) and key[:-1] in groups)
    if stop := next(stopped, None):
        a, b = (excerpt(spellings[groups[k][0]]) for k in (stop[:-1], stop))
        notes.append(Note("note.look_alike", {"column": field.name, "a": a, "b": b}))
    column = Column(field.name, positions[codes], tuple(labels))
    return in_order(column, [*field.order, *labels]) if field.order else column


def in_order(column: Column, order: Sequence[str]) -> Column:
    """With its labels in this order, which must have them all and may have more."""
    places = {label: place for place, label in enumerate(dict.fromkeys(order))}
    codes = np.array([*(places[label] for label in column.labels or ()), np.nan])
    return Column(
        column.name, codes[np.fmin(column.values, len(codes) - 1).astype(np.intp)], tuple(places)
    )


def match_labels(table: Table, field: Field, labels: tuple[str, ...]) -> Floats:
    """Each cell's position among known labels: by its spelling, else whatever its case."""
    exact = {tidy(label): i for i, label in enumerate(labels)}
    loose: dict[str, float] = {}
    for key, i in {} if table.keep_case else exact.items():
        loose[key.lower()] = np.nan if key.lower() in loose else i
    spellings, codes = _spellings(field)
    keys = [tidy(text) for text in spellings]
    known = np.array([exact.get(key, np.nan) for key in keys])[codes]
    similar = np.array([loose.get(key.lower(), np.nan) for key in keys])[codes]
    return np.where(np.isnan(known) & ~table.gaps(field), similar, known)


def _spellings(field: Field) -> tuple[list[str], Ints]:
    distinct, codes = field.coded
    return distinct.to_pylist(), codes.astype(np.intp)
