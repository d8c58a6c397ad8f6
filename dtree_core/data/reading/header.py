"""Which row holds the column names, and what they are."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import compress

import numpy as np
import pyarrow as pa

from dtree_core.data.cells import fold
from dtree_core.data.limits import HEAD
from dtree_core.data.notes import Note
from dtree_core.data.preprocessing.numeric import NOTHING, WITH_UNIT, look_like_numbers
from dtree_core.data.reading.grid import Grid
from dtree_core.data.table import GAPS, ColumnKind, excerpt, matches

SETTLED = 10  # rows after which a column whose values all repeat is unlikely to have another
MOST_FURTHER = 3  # rows of names under the first
LEAST_COUNTED = 3  # a row 0, 1 is as likely to be data

ORANGE_TYPES: dict[str, ColumnKind] = {
    **dict.fromkeys(("continuous", "c"), "numeric"),
    **dict.fromkeys(("discrete", "d"), "categorical"),
    **dict.fromkeys(("string", "s", "text", "time", "t"), "ignore"),
}
ORANGE_ROLES = {"", "class", "c", "meta", "m", "ignore", "i", "weight", "w"}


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
    alike, unlike = votes(grid)
    return alike > unlike


def votes(grid: Grid) -> tuple[int, float]:
    """How many cells of the first row look like data, and how many like names."""
    alike, unlike = 0, 0.0
    head = grid[:HEAD]
    if _is_counted(head.row(0)):
        return LEAST_COUNTED, np.inf
    for j, cell in enumerate(head.row(0)):
        below = [text for text in head[1:].column(j).to_pylist() if text not in GAPS]
        if cell in GAPS or not below:
            continue
        numbers = look_like_numbers(pa.array([cell, *below]))
        words = below if numbers[0] else list(compress(below, ~numbers[1:]))
        if numbers[0] and numbers[1:].mean() > 0.5:
            alike += 1
        elif numbers[1:].mean() >= 0.5 and not (_has_digit(cell) and _recurs(cell, words)):
            unlike = np.inf
        elif _recurs(cell, below):
            alike += 1
        elif not _has_digit(cell) and matches(pa.array(below), WITH_UNIT).all():
            unlike = np.inf
        elif unlike < np.inf and len(counts := Counter(map(fold, below))) < len(below):
            settled = SETTLED <= len(below) == len(grid) - 1 and min(counts.values()) > 1
            unlike += np.inf if settled or _is_only(cell, grid, j) else 1
    return alike, unlike


def _is_counted(row: list[str]) -> bool:
    """Whether it is 0, 1, 2, …, as pandas names columns. An index and a target may stand beside."""
    names = row[1:] if row[0] == "" else row
    names = names if not names or names[-1].isdecimal() else names[:-1]
    return len(names) >= LEAST_COUNTED and names == list(map(str, range(len(names))))


def further_rows(body: Grid) -> int:
    """How many rows under the names say more about the columns, as questions or units do."""
    n = 0
    while n < MOST_FURTHER and n + 2 < len(body) and _describes(body[n : n + HEAD]):
        n += 1
    return n


def _describes(head: Grid) -> bool:
    """No cell of the first row could be data, and several are out of place in their columns."""
    above_numbers = above_categories = questions = 0
    for j, cell in enumerate(head.row(0)):
        below = [text for text in head[1:].column(j).to_pylist() if text not in GAPS]
        if not cell or not below:
            continue
        numbers = look_like_numbers(pa.array([cell, *below]))
        if numbers[0] or _recurs(cell, below):
            return False
        questions += bool(re.fullmatch(r"(?s).+[?？]|\{.*\}", cell))
        if numbers[1:].mean() > 0.5:
            if fold(cell) in NOTHING or re.match(r"\W*\d", cell):
                return False
            above_numbers += cell not in GAPS
        elif len(below) >= SETTLED and 2 * len(set(below)) <= len(below):
            above_categories += 1
    return above_numbers + questions >= 2 or above_numbers + above_categories >= 3


def _recurs(cell: str, below: list[str]) -> bool:
    return fold(cell) in map(fold, set(below))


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


def orange_rows(grid: Grid, width: int) -> tuple[list[ColumnKind | None], int | None, int]:
    """What Orange's rows under the names declare: kinds, the target's place, and their number."""
    types, roles = ((grid.row(i) if i < len(grid) else []) for i in (0, 1))
    types, roles = ((row + [""] * width)[:width] for row in (types, roles))
    has_roles = set(roles) <= ORANGE_ROLES and any(roles)
    spelled_out = {"discrete", "continuous"} & set(types)
    plausible = all(cell in ORANGE_TYPES or " " in cell or not cell for cell in types)
    # Single letters may be data, unless they stand above numbers or a row that names one target.
    all_known = set(types) <= ORANGE_TYPES.keys()
    short_target = all_known and roles.count("c") == 1 and "" in roles
    names_target = has_roles and ("class" in roles or short_target)
    above_numbers = all_known and any(
        kind == "c" and look_like_numbers(grid[1:HEAD].column(j)).sum() > len(grid[:HEAD]) / 2
        for j, kind in enumerate(types)
    )
    certain = names_target or (spelled_out and (all_known or has_roles)) or above_numbers
    if not (plausible and certain):
        return [None] * width, None, 0
    kinds = [ORANGE_TYPES.get(cell, "categorical") if cell else None for cell in types]
    target = None
    for j, role in enumerate(roles if has_roles else ()):
        if role in ("class", "c"):
            target = j
        elif role:
            kinds[j] = "ignore"
    return kinds, target, 1 + has_roles


def unique_names(typed: Sequence[str], notes: list[Note]) -> list[str]:
    """Names on one line each. A repeat becomes `Score (2)`, and a blank `Column 3`."""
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
