"""The kinds of split. Each gives a value its branch, and a gap the number after the last."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Column, Floats, Ints


class Surrogate(NamedTuple):
    split: "Split"
    flipped: bool  # its first branch stands for the other's second
    agreement: float


class Fallback(NamedTuple):
    """Where a gap goes, if it is not divided: by the first surrogate that can say, else `branch`.

    With no branch, the row stays at the node. With `larger`, new rows go to the larger child.
    """

    branch: int | None
    surrogates: tuple[Surrogate, ...] = ()
    larger: bool = False


class ByValue(NamedTuple):
    """A branch for every value that the column has in the table."""

    column: int
    n_branches: int
    fallback: Fallback | None = None

    def route(self, values: Floats) -> Ints:
        return np.fmin(values, self.n_branches).astype(np.intp)


class Line(NamedTuple):
    """w·x, over some columns and in their own units. A gap in any of them makes it a gap."""

    columns: tuple[int, ...]
    weights: tuple[float, ...]

    def project(self, features: Sequence[Column], at: Ints) -> Floats:
        terms = (w * features[i].values.take(at) for i, w in zip(*self, strict=True))
        return np.asarray(sum(terms))


class ByThreshold(NamedTuple):
    """Low values, or high. The node's nearest values are `below` and `above`.

    An oblique split asks about a `line`, which competes as one more column after the table's last.
    """

    column: int
    threshold: float
    limit: float  # the highest value that is low: the threshold, give or take a program's rounding
    below: float
    above: float
    fallback: Fallback | None = None
    line: Line | None = None

    @property
    def n_branches(self) -> int:
        return 2

    def route(self, values: Floats) -> Ints:
        return beyond(values, self.limit)


def beyond(values: Floats, limit: Floats | float) -> Ints:
    branch = (values > limit).astype(np.intp)
    branch[np.isnan(values)] = 2
    return branch


class BySubset(NamedTuple):
    """Two groups of the values at the node. Any other value is a gap or, with `rest`, second."""

    column: int
    groups: tuple[tuple[int, ...], tuple[int, ...]]
    rest: bool = False
    fallback: Fallback | None = None

    @property
    def n_branches(self) -> int:
        return 2

    def route(self, values: Floats) -> Ints:
        other = max(self.groups[0] + self.groups[1]) + 1
        branch = np.full(other + 2, 1 if self.rest else 2)
        branch[list(self.groups[0])] = 0
        branch[list(self.groups[1])] = 1
        branch[-1] = 2
        return branch[np.fmin(np.minimum(values, other), other + 1).astype(np.intp)]


class ByMembership(NamedTuple):
    """A branch for each fuzzy set. Between each pair of corners, one set gives way to the next."""

    column: int
    corners: tuple[float, ...]
    fallback: Fallback | None = None

    @property
    def n_branches(self) -> int:
        return len(self.corners) // 2 + 1

    def route(self, values: Floats) -> Ints:
        """The set that a value belongs to most."""
        nearest = np.ceil(places(values, np.array(self.corners)) - 0.5)
        return np.where(np.isnan(values), self.n_branches, nearest).astype(np.intp)

    def memberships(self, values: Floats) -> Floats:
        """[set, value]"""
        return memberships(places(values, np.array(self.corners)), self.n_branches)


def memberships(among: Floats, n_sets: int) -> Floats:
    return np.array([np.maximum(1 - abs(among - i), 0) for i in range(n_sets)])


def places(values: Floats, corners: Floats) -> Floats:
    """Among the sets: 0.3 is 0.7 of the first and 0.3 of the second."""
    place = np.zeros(values.shape)
    with np.errstate(all="ignore"):  # sets that do not overlap have no slope
        for start, end in zip(corners[::2], corners[1::2], strict=True):
            slope = np.clip((values - start) / (end - start), 0, 1).round(12)
            place += np.where(end > start, slope, values > start)
    return place


Split = ByValue | ByThreshold | BySubset | ByMembership


def line_of(split: Split | None) -> Line | None:
    return split.line if isinstance(split, ByThreshold) else None


def columns_of(split: Split) -> tuple[int, ...]:
    return line.columns if (line := line_of(split)) else (split.column,)


def asked(split: Split, features: Sequence[Column], at: Ints) -> Floats:
    """The values that a split asks some rows for."""
    line = line_of(split)
    return line.project(features, at) if line else features[split.column].values.take(at)


def uses_up(split: Split | None) -> bool:
    """Whether its column has nothing more to say further down."""
    return isinstance(split, ByValue | ByMembership)
