"""The rows at a node, and how a split object divides them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Column, Floats, Ints
from dtree_core.trees.arrays import NONE, TreeArrays
from dtree_core.trees.compilation.compiler import fastest
from dtree_core.trees.grouping import GroupedRows, branch_rows, group_rows
from dtree_core.trees.packing import Packer
from dtree_core.trees.routing import larger_branch, place_rows, share_in
from dtree_core.trees.splits import (
    ByMembership,
    ByThreshold,
    Split,
    columns_of,
    line_of,
    with_surrogates,
)


class Rows(NamedTuple):
    """The rows at a node: their places in the table, and how much of each has come here."""

    indices: Ints
    shares: Floats

    @classmethod
    def whole(cls, n: int) -> "Rows":
        """All of a table's rows."""
        return cls(np.arange(n), np.ones(n))

    def weights(self, of_table: Floats | None) -> Floats:
        """Each row's share times its weight in the table."""
        return self.shares if of_table is None else self.shares * of_table.take(self.indices)


class Partition:
    """Some rows, divided among a split's branches."""

    def __init__(self, groups: GroupedRows) -> None:
        self._groups, self.n_branches = groups, len(groups.fractions)

    def branch_rows(self, branch: int) -> Rows:
        return Rows(*fastest(branch_rows)(self._groups, branch))

    def taken(self) -> list[int]:
        """The branches that may get rows."""
        _, _, positions, edges, fractions = self._groups
        taken = np.diff(edges[: self.n_branches + 1]) > 0
        if len(shared := positions[edges[-3] : edges[-2]]):
            lower = shared[shared >= 0].astype(np.intp)  # of the two fuzzy sets that share a row
            taken[lower] = taken[lower + 1] = True
            taken |= fractions > 0
        return np.flatnonzero(taken).tolist()

    @property
    def staying(self) -> Rows:
        """The rows that no branch takes."""
        start = self._groups.edges[-2]
        return Rows(self._groups.rows[start:], self._groups.shares[start:])


def _packed(split: Split, features: Sequence[Column], rows: Ints) -> tuple[TreeArrays, Floats]:
    """The split's record, and some rows' values in the columns that it uses."""
    columns = sorted({column for each in with_surrogates(split) for column in columns_of(each)})
    packer = Packer({column: place for place, column in enumerate(columns)})
    packer.add(split)
    return packer.arrays(), np.array([features[i].values.take(rows) for i in columns], np.float64)


def _place(split: Split, features: Sequence[Column], rows: Ints) -> tuple[Floats, Floats]:
    values, positions = np.empty(len(rows)), np.empty(len(rows))
    fastest(place_rows, len(rows))(*_packed(split, features, rows), values, positions)
    return values, positions


def split_values(split: Split, features: Sequence[Column], rows: Ints) -> Floats:
    """The values that a split tests in some rows: a column's, or an oblique split's sums."""
    if line_of(split):
        return _place(split, features, rows)[0]
    return features[split.column].values.take(rows)


def _nearest_branches(split: Split, positions: Floats) -> Ints:
    return np.where(positions == NONE, split.n_branches, np.ceil(positions - 0.5)).astype(np.intp)


def route(split: Split, features: Sequence[Column], rows: Ints) -> Ints:
    """Each row's branch by its own value or a surrogate's, or else the number after the last.

    Between fuzzy sets, it is the one that the row belongs to most.
    """
    return _nearest_branches(split, _place(split, features, rows)[1])


def _positions(split: Split, values: Floats) -> Floats:
    alone = split._replace(column=0, fallback=None)
    if isinstance(alone, ByThreshold):
        alone = alone._replace(line=None)
    return _place(alone, [Column("", values)], np.arange(len(values)))[1]


def branches(split: Split, values: Floats) -> Ints:
    """As `route`, but for the values themselves, and without surrogates."""
    return _nearest_branches(split, _positions(split, values))


def memberships(split: ByMembership, values: Floats) -> Floats:
    """[set, value]. A missing value belongs to no set."""
    positions = _positions(split, values)
    return np.array([share_in(positions, branch, 0.0) for branch in range(split.n_branches)])


def partition_rows(
    split: Split, features: Sequence[Column], rows: Rows, weights: Floats | None = None
) -> Partition:
    """Send training rows down a split, as the builder did."""
    return Partition(_grouped(split, features, rows, weights, None))


def partition_new_rows(
    split: Split, features: Sequence[Column], rows: Rows, sizes: Floats
) -> Partition:
    """Send new rows down a split whose branches had these sizes in training."""
    missing_branch = larger_branch(*sizes) if split.fallback and split.fallback.larger else None
    groups = _grouped(split, features, rows, None, missing_branch)
    return Partition(groups._replace(fractions=sizes / sizes.sum()))


def _grouped(
    split: Split,
    features: Sequence[Column],
    rows: Rows,
    weights: Floats | None,
    missing_branch: int | None,
) -> GroupedRows:
    tree, values = _packed(split, features, rows.indices)
    n = len(rows.indices)
    if missing_branch is None:
        missing_branch = int(tree.splits[0]["missing_branch"])
    own_weights = np.ones(n) if weights is None else weights.take(rows.indices)
    groups = fastest(group_rows, n)(
        tree, 0, missing_branch, values, own_weights, np.arange(n), rows.shares
    )
    return groups._replace(rows=rows.indices.take(groups.rows))
