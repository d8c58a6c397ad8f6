"""The kinds of split. Each gives a value its branch, and a gap the number after the last."""

from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Floats, Ints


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


class ByThreshold(NamedTuple):
    """Low values, or high. The node's nearest values are `below` and `above`."""

    column: int
    threshold: float
    limit: float  # the highest value that is low: the threshold, give or take a program's rounding
    below: float
    above: float
    fallback: Fallback | None = None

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


Split = ByValue | ByThreshold | BySubset
