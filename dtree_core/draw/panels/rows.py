"""A node's rows, grouped by the branch that each would take."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Column, Dataset, Ints
from dtree_core.draw.style import render
from dtree_core.explain import numbers
from dtree_core.explain.names import Names
from dtree_core.trees.nodes import Node
from dtree_core.trees.rows import Partition, Rows, route, split_values
from dtree_core.trees.splits import ByThreshold, Split, columns_of, exhausts_column, line_of

MAX_ROWS, MAX_GROUPS, MAX_COLUMNS = 36, 12, 8
FITS = 6  # more rows than this need scrolling, so they are first shown as a line for each group


class ShownRow(NamedTuple):
    name: str
    cells: list[str]
    label: int | None
    share: str  # if only part of it is here

    @property
    def long(self) -> bool:
        """Whether a cell may be cut short."""
        return max(map(len, self.cells)) > 8


class Group(NamedTuple):
    name: str
    label: str
    rows: list[ShownRow]
    more: int


def cell(column: Column, row: int) -> str:
    x = column.values[row]
    if math.isnan(x):
        return "–"
    names = column.labels or column.levels
    return names[int(x)] if names else numbers.value(x)


def row_title(data: Dataset, row: int) -> str:
    """A row's number in the table, and its ID if that is something else: `5 (Day D5)`."""
    number, name = str(data.row_numbers[row]), cell(data.row_names, row)
    return number if name == number else f"{number} ({data.row_names.name} {name})"


def split_cell(split: Split, features: Sequence[Column], row: int) -> str:
    """The value that a split tests in a row. An oblique sum is rounded, but stays on its side."""
    if not (isinstance(split, ByThreshold) and split.line):
        return cell(features[split.column], row)
    if math.isnan(x := float(split_values(split, features, np.array([row]))[0])):
        return "–"
    above = math.nextafter(split.limit, math.inf)
    low, high = (above, math.inf) if x > split.limit else (-math.inf, above)
    return numbers.between(low, x, high, 5)


def _columns(names: Names, node: Node, split: Split | None) -> list[int]:
    """The columns that fit: the split's, then those on the path, and exhausted ones last."""
    above = [n.split for n in node.path()[-2::-1] if n.split] if node.parent else []
    nearest = [each for each in (split, *above[:1]) if each]
    wanted = [
        c for s in nearest + [s for s in above if not exhausts_column(s)] for c in columns_of(s)
    ]
    used = {each.column for each in above if exhausts_column(each)}
    wanted += sorted(range(len(names.data.features)), key=used.__contains__)
    return sorted(list(dict.fromkeys(wanted))[:MAX_COLUMNS])


def _group_codes(
    data: Dataset, rows: Rows, split: Split | None, made: Partition | None
) -> tuple[Rows, Ints]:
    """The rows to list, and each one's group: its branch or, with no split, its class."""
    if made:
        # One more group than is shown, so that the caption says that these are only some.
        parts = {code: made.branch_rows(code) for code in made.taken()[: MAX_GROUPS + 1]}
        parts[made.n_branches] = made.staying
        rows = Rows(*map(np.concatenate, zip(*parts.values(), strict=True)))
        return rows, np.repeat(list(parts), [len(part.indices) for part in parts.values()])
    if split:
        codes = route(split, data.features, rows.indices)
        if split.fallback and split.fallback.branch is not None:
            codes[codes == 2] = split.fallback.branch
        return rows, codes
    if data.classes:
        return rows, data.target.values[rows.indices].astype(np.intp)
    return rows, np.zeros_like(rows.indices)


def _by_line(data: Dataset, rows: Rows, codes: Ints) -> tuple[Rows, Ints]:
    """One row for all the copies of a line in each group, with their shares added up."""
    lines = np.column_stack([data.row_numbers[rows.indices], codes])
    _, first, copies = np.unique(lines, axis=0, return_index=True, return_inverse=True)
    shares = np.bincount(copies.ravel(), rows.shares).astype(np.float64)
    return Rows(rows.indices[first], shares), codes[first]


def rows_panel(
    names: Names, node: Node, rows: Rows, split: Split | None, made: Partition | None = None
) -> str:
    """Once the split is `made`, rows with a missing value are shown where they went."""
    data, tr, n = names.data, names.tr, len(rows.indices)
    shown = _columns(names, node, split)
    columns = [data.row_names, *(data.features[c] for c in shown), data.target]
    rows, codes = _group_codes(data, rows, split, made)
    if data.count_column:
        rows, codes = _by_line(data, rows, codes)
    numeric = split and data.features[columns_of(split)[0]].numeric
    order = split_values(split, data.features, rows.indices) if split and numeric else rows.indices
    weights = rows.weights(data.weights)

    def shown_row(place: int) -> ShownRow:
        row, share = rows.indices[place], weights[place]
        cells = [cell(column, row) for column in columns]
        label = int(data.target.values[row]) if data.classes else None
        return ShownRow(cells[0], cells, label, "" if share == 1 else numbers.count(share))

    present = np.unique(codes)[:MAX_GROUPS].tolist()
    each = MAX_ROWS if len(codes) <= MAX_ROWS else MAX_ROWS // len(present)
    groups = []
    for code in present:
        places = np.flatnonzero(codes == code)
        places = places[np.lexsort((rows.indices[places], order[places]))]
        # The first group ends at the threshold, so its last rows are the ones worth seeing.
        picked = (places[-each:] if numeric and code == 0 else places[:each]).tolist()
        if split:
            label = names.branch(split, code) if code < split.n_branches else tr("rows.missing")
        else:
            label = data.classes[code] if data.classes else tr("rows.title")
        name = f"branch-{code}" if split else ""
        groups.append(Group(name, label, [*map(shown_row, picked)], len(places) - len(picked)))

    shows_all = sum(len(group.rows) for group in groups) == len(codes)
    caption = tr("rows.all" if shows_all else "rows.some", n=n)
    if split:
        caption += tr("rows.by_branch")
    elif node.prediction_node is not node:
        caption += tr("rows.parent")
    if len(shown) < len(data.features):
        caption += tr("rows.columns", shown=len(shown), n=len(data.features))
    return render(
        "rows.html",
        tr=tr,
        header=[column.name for column in columns],
        lit=shown.index(split.column) + 1 if split and not line_of(split) else None,
        classes=data.classes,
        groups=groups,
        chips=len(codes) > FITS,
        weighted=bool((weights != 1).any()),
        weight_name=data.count_column or tr("rows.weight"),
        caption=caption,
    )
