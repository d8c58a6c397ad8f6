"""Conventions: the detailed rules in which the textbook, J48, scikit-learn and rpart differ."""

from dataclasses import dataclass
from enum import StrEnum

TIE = 1e-12  # scores this close are equal: far above rounding error, far below a real difference


class MissingRule(StrEnum):
    """Where a row goes if it has no value for a split."""

    DIVIDE = "divide"  # down every branch, by weight
    SIDE = "side"  # to whichever side scores better
    SURROGATES = "surrogates"  # as the most similar split on another column says


class Placement(StrEnum):
    """Where a threshold stands between two neighbouring values."""

    MIDPOINT = "midpoint"
    TABLE_VALUE = "table_value"  # moved down to the nearest value in the whole table
    FLOAT32 = "float32"  # the midpoint of values rounded to single precision
    OPEN_MIDPOINT = "open_midpoint"  # x < t, so a value equal to it goes with the higher ones


@dataclass(frozen=True)
class Convention:
    name: str
    missing: MissingRule = MissingRule.DIVIDE
    placement: Placement = Placement.MIDPOINT
    min_step: float = 0.0  # no threshold falls between values this close
    tolerance: float = TIE
    needs_gain: bool = False  # a split that gains nothing is not made
    needs_a_whole_row: bool = False  # fractions of rows alone do not justify a split
    needs_mixed_known_rows: bool = False  # a feature offers no split if those have one target
    pure_within: float = 0.0  # an impurity this small counts as none
    sorted_classes: bool = False  # a class tie goes to the first in sorted order, not in the table
    # Up to this many values at a node every subset is tried; beyond it they are put in order.
    # For two classes or regression the order is exact, so only a book's few need be listed.
    all_subsets: int = 12
    all_subsets_if_order_is_exact: int = 4
    j48_min_rows: bool = False  # only two branches must reach the minimum, counted by weight
    mdl: bool = False  # a threshold pays log₂(number of thresholds) bits
    missing_is_a_branch: bool = False  # missing values count as a branch in split information
    average_slack: float = 0.0  # how far below the average gain a column may be
    many_valued: float | None = None  # with this many values a row, a column is not averaged
    collapse: bool = False  # a subtree that makes no fewer training errors is undone
    needs_a_value: bool = False  # an unweighted row with no value in any column is left out
    balances_rows: bool = False  # balanced class weights count rows, whatever they weigh


# J48 asks each side of a threshold for this share of an average class, but never more than this.
J48_SIDE_SHARE, J48_SIDE_CAP = 0.1, 25.0

TEXTBOOK = Convention("textbook", needs_a_whole_row=True, needs_mixed_known_rows=True)
WEKA = Convention(  # J48, as in Weka 3.6
    "weka",
    placement=Placement.TABLE_VALUE,
    min_step=1e-5,
    tolerance=1e-6,
    needs_gain=True,
    j48_min_rows=True,
    mdl=True,
    missing_is_a_branch=True,
    average_slack=1e-3,
    many_valued=0.3,
    collapse=True,
)
SKLEARN = Convention(
    "sklearn",
    missing=MissingRule.SIDE,
    placement=Placement.FLOAT32,
    min_step=1e-7,  # FEATURE_THRESHOLD
    pure_within=2.0**-52,  # EPSILON
    sorted_classes=True,
    balances_rows=True,
)
RPART = Convention(
    "rpart",
    missing=MissingRule.SURROGATES,
    placement=Placement.OPEN_MIDPOINT,
    needs_gain=True,
    all_subsets=16,  # rpart has no bound, and takes twice as long for each further value
    all_subsets_if_order_is_exact=2,
    needs_a_value=True,
)
