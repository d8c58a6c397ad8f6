"""Everything that decides how a tree is trained, as one frozen value."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from math import isqrt
from typing import NamedTuple

from dtree_core.trees.conventions import TEXTBOOK, WEKA, Convention
from dtree_core.trees.criteria import CRITERIA, Criterion
from dtree_core.trees.pruning.pruner import NoPruning, Pruner


class Categories(StrEnum):
    """How a column of categories is split."""

    VALUES = "values"
    SUBSETS = "subsets"
    ONE_VS_REST = "one-vs-rest"
    ONE_HOT = "one-hot"  # the same, with missing values among the rest, as in pandas.get_dummies
    ORDINAL = "ordinal"  # by a threshold on the values' places in sorted order


class Order(StrEnum):
    """Which waiting node is opened next. The tree is the same either way."""

    DEPTH = "depth"
    LEVEL = "level"


class Sampling(StrEnum):
    """How held-out rows and folds are drawn."""

    STRATIFIED = "stratified"
    WEKA = "weka"
    SKLEARN = "sklearn"


@dataclass(frozen=True)
class Limits:
    """Stopping rules. A row that a missing value has divided counts as its fraction."""

    max_depth: int | None = None
    min_samples_split: int | None = None
    min_samples_leaf: int | None = None
    max_leaf_nodes: int | None = None
    min_gain: float | None = None  # of the deciding measure, at the node
    min_impurity_decrease: float | None = None  # the gain times the node's share of all rows
    significance: float | None = None  # the highest p-value of χ² at which a node is split
    purity: float | None = None  # a node whose largest class has this share is a leaf
    cp: float | None = None  # a split must remove this share of the root's errors


@dataclass(frozen=True)
class Holdout:
    """Rows that the tree does not learn from: a share of the table, or their places in it."""

    validation: float | tuple[int, ...] | None = None
    test: float | tuple[int, ...] | None = None
    folds: int = 10
    seed: int = 0
    sampling: Sampling = Sampling.STRATIFIED
    xval: tuple[int, ...] = ()  # the fold of each row of the table, if the user gave them


class Imported(NamedTuple):
    """Marks a forced split as scikit-learn's choice. If it has no cut, the choice is a leaf."""

    fingerprint: int  # of the rows and settings for which it holds
    restrictions: tuple[str, ...] = ()  # parameters that may have kept it from the best split
    missing_branch: int = 0


class ForcedSplit(NamedTuple):
    """A split that the user chose, at the node that these branches lead to from the root."""

    path: tuple[int, ...]
    column: int
    cut: float | tuple[int, ...] | None = None  # a threshold, one side's values, or its best
    imported: Imported | None = None


class Bag(NamedTuple):
    """A forest's tree: it grows on a bootstrap sample, and each node is offered a few features."""

    seed: int
    member: int
    columns: int | None = None  # None is √ of their number for classes, and all for numbers

    def offered(self, n_columns: int, classes: bool) -> int:
        """How many features a node is offered."""
        return min(self.columns or (isqrt(n_columns) if classes else n_columns), n_columns)


@dataclass(frozen=True)
class Algorithm:
    """What `Options` resolve to for one table."""

    name: str
    criterion: Criterion
    categories: Categories
    average_gain: bool = False  # only columns of at least average gain compete by gain ratio
    convention: Convention = TEXTBOOK
    limits: Limits = field(default_factory=Limits)
    pruner: Pruner = field(default_factory=NoPruning)
    holdout: Holdout = field(default_factory=Holdout)
    order: Order = Order.DEPTH
    quantiles: int | None = None  # thresholds only at a node's quantiles
    gaps: str = "keep"  # missing values: or "drop" their rows, or "fill" them, before growing
    class_weight: str | tuple[float, ...] | None = None  # "balanced", or one for each class
    forces: tuple[ForcedSplit, ...] = ()
    splits: str = "crisp"  # or "fuzzy", or "oblique": how numeric columns are split
    overlap: float = 0.5  # of fuzzy sets that are placed from the data, from 0 to 1
    sets: tuple[tuple[int, tuple[float, ...]], ...] = ()  # a column, and its sets' corners
    bag: Bag | None = None
    laplace: bool = False  # a leaf's probabilities count one more row of each class
    notation: str = "plain"  # whose symbols its formulas use

    @property
    def picks_value_by_ratio(self) -> bool:
        """J48's `-B` sets one value against the rest by gain ratio. Other cuts compete by gain."""
        is_binary = self.categories is Categories.ONE_VS_REST
        return is_binary and self.criterion.ratio and self.convention.name == WEKA.name

    def without_pruning(self) -> "Algorithm":
        return replace(self, pruner=NoPruning())


ID3 = Algorithm("id3", CRITERIA["gain"], Categories.VALUES)
C45 = Algorithm("c45", CRITERIA["gain-ratio"], Categories.VALUES, average_gain=True)
CART = Algorithm("cart", CRITERIA["gini"], Categories.SUBSETS)
ALGORITHMS = {algorithm.name: algorithm for algorithm in (ID3, C45, CART)}
