"""Pearson's χ² test of whether a split's branches have different mixes of classes.

A split's table has the weight of each class in each branch. Empty ones are left out.
"""

import math

from dtree_core.data.dataset import Floats
from dtree_core.trees.compilation.compilable import compilable, inlined
from dtree_core.trees.criteria import TINY, Number


@inlined
def expected(branch_weight: Number, class_weight: Number, weight: Number) -> Number:
    """E: what a cell would hold if every branch had the node's own mix of classes."""
    return branch_weight * class_weight / (weight + TINY)


@inlined
def deviation(observed: Number, expected_weight: Number) -> Number:
    """(O − E)² / E. χ² is its sum over the cells."""
    return (observed - expected_weight) ** 2 / (expected_weight + TINY)


@inlined
def degrees_of_freedom(n_branches: Number, n_classes: Number) -> Number:
    return (n_branches - 1) * (n_classes - 1)


def expected_table(tally: Floats) -> Floats:
    """E for a tally [class, branch], or for many, as [class, branch, split]."""
    table: Floats = expected(tally.sum(0), tally.sum(1, keepdims=True), tally.sum((0, 1)))
    return table


@compilable
def p_value(chi_square: float, degrees: int) -> float:
    """The chance of a χ² this large if branch and class are independent.

    It is a finite sum (Abramowitz and Stegun, 26.4.4 and 26.4.5).
    """
    if degrees < 1 or chi_square <= 0:
        return 1.0
    half, is_odd = chi_square / 2, degrees % 2 == 1
    p = math.erfc(math.sqrt(half)) if is_odd else 0.0
    for i in range(degrees // 2):
        power = i + 0.5 if is_odd else float(i)
        p += math.exp(power * math.log(half) - half - math.lgamma(power + 1))
    return min(p, 1.0)
