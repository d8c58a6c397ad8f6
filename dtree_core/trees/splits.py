"""The kinds of split, as plain records. `routing.py` sends rows down them."""

from collections.abc import Collection
from typing import NamedTuple

MAX_EMPTY_BRANCHES = 10  # more become one branch, for any other value


class Surrogate(NamedTuple):
    """A split on another column that stands in for a row with a missing value."""

    split: "Split"
    flipped: bool  # its first branch stands for the other's second
    agreement: float


class Fallback(NamedTuple):
    """Where a row with no value goes, if it is not divided: by a surrogate, or else to `branch`.

    With no branch, the row stays at the node. With `larger`, new rows go to the larger child.
    """

    branch: int | None
    surrogates: tuple[Surrogate, ...] = ()
    larger: bool = False


class ByValue(NamedTuple):
    """A branch for every value that the column has in the table.

    If many would be empty, only the `listed` codes have their own, and the last is for the others.
    """

    column: int
    n_values: int
    fallback: Fallback | None = None
    listed: tuple[int, ...] = ()

    @classmethod
    def of(cls, column: int, n_values: int, present: Collection[int]) -> "ByValue":
        few_empty = n_values - len(present) <= MAX_EMPTY_BRANCHES
        return cls(column, n_values, listed=() if few_empty else tuple(sorted(present)))

    @property
    def n_branches(self) -> int:
        return len(self.listed) + 1 if self.listed else self.n_values

    def is_other(self, branch: int) -> bool:
        return bool(self.listed) and branch == len(self.listed)

    def code(self, branch: int) -> int:
        """The value that a branch is for; or the first of the other values."""
        if self.is_other(branch):
            return next((i for i, code in enumerate(self.listed) if code != i), branch)
        return self.listed[branch] if self.listed else branch


class ObliqueLine(NamedTuple):
    """w·x over some columns, in their own units. It is missing if any of them is."""

    columns: tuple[int, ...]
    weights: tuple[float, ...]


class ByThreshold(NamedTuple):
    """Low values go left, and high ones right. The node's nearest values are `below` and `above`.

    An oblique split tests a `line`, which competes as one more column after the table's last.
    """

    column: int
    threshold: float
    limit: float  # the highest value that is low: the threshold, give or take a program's rounding
    below: float
    above: float
    fallback: Fallback | None = None
    line: ObliqueLine | None = None

    @property
    def n_branches(self) -> int:
        return 2


class BySubset(NamedTuple):
    """Two groups of the node's values. Any other counts as missing or, with `rest`, as second."""

    column: int
    groups: tuple[tuple[int, ...], tuple[int, ...]]
    rest: bool = False
    fallback: Fallback | None = None

    @property
    def n_branches(self) -> int:
        return 2


class ByMembership(NamedTuple):
    """A branch for each fuzzy set. Between each pair of corners, one set gives way to the next."""

    column: int
    corners: tuple[float, ...]
    fallback: Fallback | None = None

    @property
    def n_branches(self) -> int:
        return len(self.corners) // 2 + 1


Split = ByValue | ByThreshold | BySubset | ByMembership


def line_of(split: Split | None) -> ObliqueLine | None:
    return split.line if isinstance(split, ByThreshold) else None


def columns_of(split: Split) -> tuple[int, ...]:
    return line.columns if (line := line_of(split)) else (split.column,)


def with_surrogates(split: Split) -> list[Split]:
    surrogates = split.fallback.surrogates if split.fallback else ()
    return [split, *(surrogate.split for surrogate in surrogates)]


def exhausts_column(split: Split | None) -> bool:
    """Whether its column cannot be split again further down."""
    return isinstance(split, ByValue | ByMembership)
