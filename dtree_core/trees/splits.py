"""The kinds of split. Each routes rows to branches, for growing and predicting alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Column, Floats, Ints


class Rows(NamedTuple):
    """The rows at a node: their places in the table, and how much of each has come here."""

    at: Ints
    share: Floats | None = None  # None while every row is whole

    @property
    def shares(self) -> Floats:
        return np.ones(len(self.at)) if self.share is None else self.share


@dataclass(frozen=True, slots=True)
class ByValue:
    """A branch for every value that the column has in the table."""

    column: int
    n_branches: int

    def route(self, values: Floats) -> Ints:
        return np.where(np.isnan(values), self.n_branches, values).astype(np.intp)


@dataclass(frozen=True, slots=True)
class ByThreshold:
    """x ≤ threshold, or x > threshold. The node's nearest values are `below` and `above`."""

    column: int
    threshold: float
    below: float
    above: float
    n_branches = 2

    def route(self, values: Floats) -> Ints:
        return np.where(np.isnan(values), 2, values > self.threshold)


@dataclass(frozen=True, slots=True)
class BySubset:
    """Two groups of the values at the node. Any other value counts as a gap."""

    column: int
    groups: tuple[tuple[int, ...], tuple[int, ...]]
    n_branches = 2

    def route(self, values: Floats) -> Ints:
        beyond = max(map(max, self.groups)) + 1
        branch = np.full(beyond + 1, 2)
        branch[list(self.groups[0])] = 0
        branch[list(self.groups[1])] = 1
        return branch[np.fmin(values, beyond).astype(np.intp)]


Split = ByValue | ByThreshold | BySubset


def midpoint(below: float, above: float) -> float:
    """Halfway as on paper: 0.15 between 0.1 and 0.2, where binary gives 0.15000000000000002."""
    middle = float((Decimal(repr(below)) + Decimal(repr(above))) / 2)
    return middle if middle < above else below  # adjacent floats have nothing between them


def route(split: Split, features: Sequence[Column], rows: Rows) -> Ints:
    """Each row's branch. A gap gets the number after the last branch."""
    return split.route(features[split.column].values.take(rows.at))


def divide(
    split: Split, features: Sequence[Column], rows: Rows, sizes: Sequence[float] | None = None
) -> list[Rows]:
    """The rows of each branch.

    A row with a gap goes down every branch, in proportion to the branches' `sizes`. While
    growing, these are the weights of the rows whose value is known.
    """
    branch = route(split, features, rows)
    n = split.n_branches
    order = branch.astype(np.min_scalar_type(n)).argsort(kind="stable")
    at = rows.at.take(order)
    share = None if rows.share is None else rows.share.take(order)
    ends = np.bincount(branch, minlength=n + 1).cumsum().tolist()
    parts = [slice(start, end) for start, end in zip([0, *ends], ends[:n], strict=False)]
    gaps = slice(ends[n - 1], None)
    if gaps.start == len(at):
        return [Rows(at[part], None if share is None else share[part]) for part in parts]
    share = Rows(at, share).shares
    sizes = sizes or [share[part].sum() for part in parts]
    total = sum(sizes)
    return [
        Rows(
            np.concatenate([at[part], at[gaps]]),
            np.concatenate([share[part], share[gaps] * (size / total)]),
        )
        if size
        else Rows(at[part], share[part])
        for part, size in zip(parts, sizes, strict=True)
    ]
