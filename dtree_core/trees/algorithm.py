"""An algorithm is a value: a criterion, a way to split categories, a convention and limits."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from math import isqrt
from typing import NamedTuple

from dtree_core.trees.conventions import RPART, SKLEARN, TEXTBOOK, WEKA, Convention
from dtree_core.trees.criteria import CRITERIA, Criterion


class Categories(StrEnum):
    """How a column of categories is split."""

    VALUES = "values"
    SUBSETS = "subsets"
    ONE_VS_REST = "one-vs-rest"
    ONE_HOT = "one-hot"  # the same, with gaps among the rest, as pandas.get_dummies leaves them
    ORDINAL = "ordinal"  # by a threshold on the values' places in sorted order


class Order(StrEnum):
    """Which waiting node is opened next. The tree is the same either way."""

    DEPTH = "depth"
    LEVEL = "level"


@dataclass(frozen=True)
class Limits:
    """A row that a gap has divided counts as its fraction."""

    max_depth: int | None = None
    min_samples_split: int | None = None
    min_samples_leaf: int | None = None
    max_leaf_nodes: int | None = None
    min_gain: float | None = None  # of the deciding measure, at the node
    min_impurity_decrease: float | None = None  # the gain times the node's share of all rows
    purity: float | None = None  # a node whose largest class has this share is a leaf
    cp: float | None = None  # a split must remove this share of the root's errors


@dataclass(frozen=True)
class Pruning:
    method: str = "none"
    strict: bool = False  # reduced-error: an equal score keeps the subtree
    confidence: float = 0.25  # pessimistic
    raising: bool = True
    cost: str = "impurity"  # cost-complexity: or "errors"
    alpha: float | None = None  # with None, cross-validation chooses it
    rule: str = "min"  # or "1se"


@dataclass(frozen=True)
class Holdout:
    """Rows that the tree does not learn from: a share of the table, or their places in it."""

    validation: float | tuple[int, ...] | None = None
    test: float | tuple[int, ...] | None = None
    folds: int = 10
    seed: int = 0


class ForcedSplit(NamedTuple):
    """A split that the user chose, at the node that these branches lead to from the root."""

    path: tuple[int, ...]
    column: int
    cut: float | tuple[int, ...] | None = None  # a threshold, one side's values, or its best


class Bag(NamedTuple):
    """A forest's tree: it grows on a bootstrap sample, and each node is offered a few columns."""

    seed: int
    member: int
    columns: int | None = None  # None is √ of their number for classes, and all for numbers

    def offered(self, n_columns: int, classes: bool) -> int:
        return min(self.columns or (isqrt(n_columns) if classes else n_columns), n_columns)


@dataclass(frozen=True)
class Algorithm:
    name: str
    criterion: Criterion
    categories: Categories
    average_gain: bool = False  # only columns of at least average gain compete by gain ratio
    convention: Convention = TEXTBOOK
    limits: Limits = field(default_factory=Limits)
    pruning: Pruning = field(default_factory=Pruning)
    holdout: Holdout = field(default_factory=Holdout)
    order: Order = Order.DEPTH
    quantiles: int | None = None  # thresholds only at a node's quantiles
    gaps: str = "keep"  # or drop their rows, or fill them, before growing
    class_weight: str | tuple[float, ...] | None = None  # "balanced", or one for each class
    forces: tuple[ForcedSplit, ...] = ()
    splits: str = "crisp"  # or "fuzzy", or "oblique": how numeric columns are split
    overlap: float = 0.5  # of fuzzy sets that are placed from the data, from 0 to 1
    sets: tuple[tuple[int, tuple[float, ...]], ...] = ()  # a column, and its sets' corners
    bag: Bag | None = None


ID3 = Algorithm("id3", CRITERIA["gain"], Categories.VALUES)
C45 = Algorithm("c45", CRITERIA["gain-ratio"], Categories.VALUES, average_gain=True)
CART = Algorithm("cart", CRITERIA["gini"], Categories.SUBSETS)
ALGORITHMS = {algorithm.name: algorithm for algorithm in (ID3, C45, CART)}

# Each program, with its own defaults.
PROGRAMS = {
    "weka": replace(
        C45, convention=WEKA, limits=Limits(min_samples_leaf=2), pruning=Pruning("pessimistic")
    ),
    "sklearn": replace(CART, convention=SKLEARN, categories=Categories.ONE_HOT),
    "rpart": replace(CART, convention=RPART, limits=Limits(30, 20, 7, cp=0.01)),
}
