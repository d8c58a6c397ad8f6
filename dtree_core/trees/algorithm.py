"""An algorithm is a value: a criterion, a way to split categories, and limits."""

from dataclasses import dataclass, field
from enum import StrEnum

from dtree_core.trees.criteria import CRITERIA, Criterion

TIE = 1e-12  # scores this close are equal: far above rounding error, far below a real difference


class Categories(StrEnum):
    """How a column of categories is split."""

    VALUES = "values"
    SUBSETS = "subsets"


class Order(StrEnum):
    """Which waiting node is opened next. The tree is the same either way."""

    DEPTH = "depth"
    LEVEL = "level"


@dataclass(frozen=True)
class Limits:
    """Named as in scikit-learn. A row that a gap has divided counts as its fraction."""

    max_depth: int | None = None
    min_samples_split: int | None = None
    min_samples_leaf: int | None = None
    max_leaf_nodes: int | None = None


@dataclass(frozen=True)
class Algorithm:
    name: str
    criterion: Criterion
    categories: Categories
    average_gain: bool = False  # only columns of at least average gain compete by gain ratio
    limits: Limits = field(default_factory=Limits)
    order: Order = Order.DEPTH


ALGORITHMS = {
    algorithm.name: algorithm
    for algorithm in (
        Algorithm("id3", CRITERIA["gain"], Categories.VALUES),
        Algorithm("c45", CRITERIA["gain-ratio"], Categories.VALUES, average_gain=True),
        Algorithm("cart", CRITERIA["gini"], Categories.SUBSETS),
    )
}
