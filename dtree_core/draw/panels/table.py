"""Some rows of a table, under a summary of each column."""

from itertools import count
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Column, Dataset
from dtree_core.data.table import Table
from dtree_core.draw.style import GREY, Palette, render
from dtree_core.explain.table import column_facts
from dtree_core.explain.translator import Translator

BARS = 12
MAX_KEYS = 12


class Head(NamedTuple):
    name: str
    role: str
    facts: list[str]
    bars: list[tuple[float, str]]  # height and colour


def _bars(column: Column, coloured: bool) -> list[tuple[float, str]]:
    """A histogram, or the counts of the first values."""
    known = column.known_values
    if not len(known):
        return []
    if column.numeric:
        low, high = known.min() / 2, known.max() / 2  # halves cannot overflow
        known = np.minimum((known / 2 - low) / (high - low or 1) * BARS, BARS - 1)
    counts = np.bincount(known.astype(np.intp))[:BARS]
    return [
        (n / (counts.max() or 1), Palette.of(column.labels or ()).colour(i) if coloured else GREY)
        for i, n in enumerate(counts.tolist())
    ]


def table_html(table: Table, data: Dataset, start: int, end: int, tr: Translator) -> str:
    facts, heads = column_facts(table, data, tr), []
    used = {column.name: column for column in data.features}
    for name in table.names:
        if name == data.target.name:
            heads.append(Head(name, "target", facts[name], _bars(data.target, bool(data.classes))))
        elif name in used:
            heads.append(Head(name, "", facts[name], _bars(used[name], False)))
        else:
            heads.append(Head(name, "off", facts[name], []))
    rows = zip(count(start + 1), table.lines[start:end].tolist(), table.rows(start, end))
    # Notes name the lines of a file, and every other screen counts rows.
    with_lines = table.lines[-1] != len(table) and any(
        {"line", "lines"} & set(note.args) for note in data.notes
    )
    return render("table.html", heads=heads, rows=rows, with_lines=with_lines, tr=tr)


def balance_html(data: Dataset) -> str:
    return render(
        "class_balance.html", classes=data.classes, counts=data.class_counts(), most=MAX_KEYS
    )
