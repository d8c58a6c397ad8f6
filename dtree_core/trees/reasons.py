"""Why a node is a leaf."""

from enum import StrEnum


class LeafReason(StrEnum):
    PURE = "pure"
    NO_COLUMNS = "no_columns"
    IDENTICAL = "identical"
    KNOWN_PURE = "known_pure"  # in each column that divides its rows, the known ones agree
    EMPTY = "empty"
    FRAGMENT = "fragment"  # missing values have left it less than one row
    SLIVERS = "slivers"  # its rows agree, but for tiny fractions of divided rows
    NO_GAIN = "no_gain"
    RULED_OUT = "ruled_out"  # J48's rules leave no column
    NO_AVERAGE = "no_average"  # or none whose gain it would average
    MAX_DEPTH = "max_depth"
    MIN_SAMPLES_SPLIT = "min_samples_split"
    MIN_SAMPLES_LEAF = "min_samples_leaf"
    MAX_LEAF_NODES = "max_leaf_nodes"
    MIN_GAIN = "min_gain"
    MIN_IMPURITY_DECREASE = "min_impurity_decrease"
    PURITY = "purity"
    CP = "cp"
    IMPORTED = "imported"  # scikit-learn's tree ends here, though ours would go on
    PRUNED = "pruned"
    NOT_SIGNIFICANT = "not_significant"


REASONS = (None, *LeafReason)  # by their numbers in compiled code
GO_ON = 0  # no reason: the node is to be split


def reason_code(reason: LeafReason | None) -> int:
    """The number by which compiled code knows a reason."""
    return REASONS.index(reason)
