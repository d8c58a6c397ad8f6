"""Which row holds the column names, and what they are."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import compress

import numpy as np
import pyarrow as pa

from dtree_core.data.grid import Grid
from dtree_core.data.labels import fold
from dtree_core.data.limits import HEAD
from dtree_core.data.notes import Note
from dtree_core.data.numbers import look_like_numbers
from dtree_core.data.table import GAPS, Kind, excerpt

SETTLED = 10  # rows after which a column whose values all repeat is unlikely to have another

ORANGE_TYPES: dict[str, Kind] = {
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
        elif unlike < np.inf and len(counts := Counter(map(fold, below))) < len(below):
            settled = SETTLED <= len(below) == len(grid) - 1 and min(counts.values()) > 1
            unlike += np.inf if settled or _is_only(cell, grid, j) else 1
    return alike, unlike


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


def orange_rows(grid: Grid, width: int) -> tuple[list[Kind | None], int | None, int]:
    """What Orange's rows under the names declare: kinds, the target's place, and their number."""
    types, roles = ((grid.row(i) if i < len(grid) else []) for i in (0, 1))
    types, roles = ((row + [""] * width)[:width] for row in (types, roles))
    has_roles = set(roles) <= ORANGE_ROLES and any(roles)
    spelled_out = {"discrete", "continuous"} & set(types)
    plausible = all(cell in ORANGE_TYPES or " " in cell or not cell for cell in types)
    certain = (spelled_out and set(types) <= ORANGE_TYPES.keys()) or (
        has_roles and (spelled_out or "class" in roles)
    )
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
