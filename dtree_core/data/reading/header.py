"""Which row holds the column names, and what they are."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from dtree_core.data.cells import lowered
from dtree_core.data.limits import HEAD, MAX_NAME_CHARACTERS
from dtree_core.data.notes import Note, Refusal
from dtree_core.data.preprocessing.numeric import MISSING_WORDS
from dtree_core.data.preprocessing.units import WITH_UNIT, look_like_numbers
from dtree_core.data.reading.grid import Grid
from dtree_core.data.table import MISSING_MARKERS, excerpt, matches

SETTLED = 10  # rows after which a column whose values all repeat is unlikely to have another
MAX_FURTHER = 3  # rows of names under the first
MIN_COUNTED = 3  # a row 0, 1 is as likely to be data


class Votes(NamedTuple):
    """How many cells of a first row look like data, and how many like names."""

    data: int
    names: float  # infinite if one is certainly a name


def find_top(grid: Grid) -> int:
    """The table's first row. Titles above it are narrower than the rows below."""
    filled = grid.filled[:HEAD]
    top = int(np.argmax(filled >= np.quantile(filled, 0.5, method="higher")))
    # A header may lack a name or two, and so may the first rows lack values.
    while top and is_data(grid[top:]) and (filled[top - 1] > 1 or grid.extents[top - 1] > 1):
        top -= 1
    return top


def is_data(grid: Grid) -> bool:
    """Whether the first row looks like those below it."""
    data, names = votes(grid)
    return data > names


def votes(grid: Grid) -> Votes:
    data, names = 0, 0.0
    head = grid[:HEAD]
    if _is_counted(head.row(0)):
        return Votes(MIN_COUNTED, np.inf)
    for j, cell, below in _first_row(head):
        if cell in MISSING_MARKERS:
            continue
        numbers = look_like_numbers(pa.array([cell, *below]))
        words = below if numbers[0] else list(compress(below, ~numbers[1:]))
        if numbers[0] and numbers[1:].mean() > 0.5:
            data += 1
        elif numbers[1:].mean() >= 0.5 and not (_has_digit(cell) and _recurs(cell, words)):
            names = np.inf
        elif _recurs(cell, below):
            data += 1
        elif not _has_digit(cell) and matches(pa.array(below), WITH_UNIT).all():
            names = np.inf
        elif names < np.inf:
            counts = Counter(map(lowered, below))
            if len(counts) < len(below):  # the values below repeat, but never this one
                settled = SETTLED <= len(below) == len(grid) - 1 and min(counts.values()) > 1
                names += np.inf if settled or _is_only(cell, grid, j) else 1
    return Votes(data, names)


def _first_row(head: Grid) -> Iterator[tuple[int, str, list[str]]]:
    """Each filled cell of the first row that has values below: its index, text and those values."""
    for j, cell in enumerate(head.row(0)):
        below = [text for text in head[1:].column(j).to_pylist() if text not in MISSING_MARKERS]
        if cell and below:
            yield j, cell, below


def _is_counted(row: list[str]) -> bool:
    """Whether it is 0, 1, 2, …, as pandas names columns. An index and a target may stand beside."""
    names = row[1:] if row[0] == "" else row
    names = names if not names or names[-1].isdecimal() else names[:-1]
    return len(names) >= MIN_COUNTED and names == list(map(str, range(len(names))))


def further_rows(body: Grid) -> int:
    """How many rows under the names say more about the columns, as questions or units do."""
    n = 0
    while n < MAX_FURTHER and n + 2 < len(body) and _describes(body[n : n + HEAD]):
        n += 1
    return n


def _describes(head: Grid) -> bool:
    """Whether no cell of the first row could be data, and several are out of place."""
    above_numbers = above_categories = questions = 0
    for _, cell, below in _first_row(head):
        numbers = look_like_numbers(pa.array([cell, *below]))
        if numbers[0] or _recurs(cell, below):
            return False
        questions += bool(re.fullmatch(r"(?s).+[?？]|\{.*\}", cell))
        if numbers[1:].mean() > 0.5:
            if lowered(cell) in MISSING_WORDS or re.match(r"\W*\d", cell):
                return False
            above_numbers += cell not in MISSING_MARKERS
        elif len(below) >= SETTLED and 2 * len(set(below)) <= len(below):
            above_categories += 1
    return above_numbers + questions >= 2 or above_numbers + above_categories >= 3


def _recurs(cell: str, below: list[str]) -> bool:
    return lowered(cell) in map(lowered, set(below))


def _has_digit(cell: str) -> bool:
    """True of a value such as 5+, which may well stand above numbers."""
    return any(map(str.isdigit, cell))


def _is_only(cell: str, grid: Grid, j: int) -> bool:
    """In a long table, whether the cell is the one value of its column that never repeats."""
    if len(grid) <= HEAD:
        return False
    counts = grid.column(j).value_counts()
    once = counts.field("values").filter(np.asarray(counts.field("counts")) == 1)
    return len(once) == 1 and once[0].as_py() == cell


def unique_names(typed: Sequence[str], notes: list[Note]) -> list[str]:
    """Names on one line each. A repeat becomes `Score (2)`, and a blank `Column 3`."""
    for number, name in enumerate(typed, 1):
        if len(name) > MAX_NAME_CHARACTERS:
            limit = MAX_NAME_CHARACTERS
            raise Refusal("refusal.long_name", number=number, text=excerpt(name), limit=limit)
    tidy = [unicodedata.normalize("NFC", " ".join(name.split())) for name in typed]
    taken = set(tidy)
    names: list[str] = []
    for j, given in enumerate(tidy):
        name = base = given or f"Column {j + 1}"
        if not given or given in names:
            k = 1
            while name in taken:
                k += 1
                name = f"{base} ({k})"
            taken.add(name)
            key = "note.renamed" if given else "note.unnamed"
            notes.append(Note(key, {"old": excerpt(given), "column": name}))
        names.append(name)
    return names
