"""Impurity, and the measures of a split that are built on it.

A *tally* sums up some rows along its first axis: the weight of each class or, for regression,
Σw, Σw·y and Σw·y². A split's tally has its branches on the second axis. The formulas take single
numbers in the search and whole arrays on a scoreboard. Each gives the impurity times the weight,
|D|·I(D), because that adds up over branches.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from dtree_core.data.dataset import Floats
from dtree_core.trees.compilation.compilable import inlined

TINY = 1e-300  # added under a division or a logarithm, so that 0·log 0 = 0
Number = Any  # a float, or an array of them

BY_ENTROPY, BY_GINI, BY_ERROR, BY_SQUARED_ERROR = range(4)


@inlined
def entropy(weight_term: Number, class_terms: Number) -> Number:
    """|D|·Ent(D) = −|D| Σ p_k log₂ p_k = |D| log₂ |D| − Σ c_k log₂ c_k."""
    return weight_term - class_terms


@inlined
def gini(weight: Number, class_terms: Number) -> Number:
    """|D|·Gini(D) = |D| (1 − Σ p_k²) = |D| − Σ c_k² / |D|."""
    return weight - class_terms / (weight + TINY)


@inlined
def error(weight: Number, tally: Floats) -> Number:
    """|D|·Err(D) = |D| (1 − max p_k) = |D| − max c_k."""
    largest = tally[0]
    for k in range(1, len(tally)):
        largest = np.maximum(largest, tally[k])
    return weight - largest


@inlined
def squared_error(weight: Number, total: Number, squares: Number) -> Number:
    """Σ (y − ȳ)² = Σ y² − (Σ y)² / |D|."""
    return squares - total * total / (weight + TINY)


@inlined
def term(formula: int, count: Number) -> Number:
    """What a class of weight c_k adds to the sum over classes: c_k log₂ c_k, or c_k²."""
    if formula == BY_ENTROPY:
        return count * np.log2(np.maximum(count, TINY))
    return count * count


@inlined
def class_impurity(
    formula: int, tally: Floats, weight: Number, weight_term: Number, class_terms: Number
) -> Number:
    """|D|·I(D). Given the sum of the terms, its cost does not grow with the classes."""
    if formula == BY_GINI:
        return gini(weight, class_terms)
    if formula == BY_ENTROPY:
        return entropy(weight_term, class_terms)
    return error(weight, tally)


@inlined
def tally_weight(formula: int, tally: Floats) -> Number:
    """|D|, the total weight of a tally."""
    weight = tally[0]
    if formula != BY_SQUARED_ERROR:
        for k in range(1, len(tally)):
            weight = weight + tally[k]
    return weight


@inlined
def total_impurity(formula: int, tally: Floats) -> Number:
    """|D|·I(D), from a tally alone."""
    if formula == BY_SQUARED_ERROR:
        return squared_error(tally[0], tally[1], tally[2])
    weight, class_terms = tally_weight(formula, tally), term(formula, tally[0])
    for k in range(1, len(tally)):
        class_terms = class_terms + term(formula, tally[k])
    return class_impurity(formula, tally, weight, term(formula, weight), class_terms)


@inlined
def per_row(total: Number, weight: Number) -> Number:
    """I(D), from |D|·I(D)."""
    return np.maximum(total, 0.0) / (weight + TINY)  # rounding can dip below zero


@inlined
def gain(before: Number, after: Number, node_weight: Number) -> Number:
    """ρ · (I(D̃) − Σ_v |D̃ᵛ|/|D̃| · I(D̃ᵛ)), where D̃, a share ρ of D, has a known value.

    `before` is |D̃|·I(D̃), and `after` is Σ_v |D̃ᵛ|·I(D̃ᵛ).
    """
    return per_row(before - after, node_weight)


@inlined
def split_info(sizes: Floats, unknown: Number) -> Number:
    """IV(a) = −Σ_v |Dᵛ|/|D| · log₂ |Dᵛ|/|D|: the entropy of the branches' sizes.

    The `unknown` weight counts as one more branch.
    """
    weight, terms = unknown, term(BY_ENTROPY, unknown)
    for branch in range(len(sizes)):
        weight = weight + sizes[branch]
        terms = terms + term(BY_ENTROPY, sizes[branch])
    return per_row(entropy(term(BY_ENTROPY, weight), terms), weight)


@inlined
def gain_ratio(gain: Number, info: Number) -> Number:
    """Gain(D, a) / IV(a)."""
    return gain / (info + TINY)


@dataclass(frozen=True)
class Impurity:
    """A measure of how mixed some rows are. Calling it on a tally gives I(D)."""

    name: str
    formula: int

    def __reduce__(self) -> tuple[Callable[[str], "Impurity"], tuple[str]]:
        """A copy, as in a worker process, is the very constant, so that `is` can compare it."""
        return _impurity_named, (self.name,)

    def total(self, tally: Floats) -> Floats:
        """|D|·I(D)."""
        total: Floats = total_impurity(self.formula, tally)
        return total

    def weight(self, tally: Floats) -> Floats:
        weight: Floats = tally_weight(self.formula, tally)
        return weight

    def __call__(self, tally: Floats) -> Floats:
        impurity: Floats = per_row(self.total(tally), self.weight(tally))
        return impurity

    def after(self, branches: Floats) -> Floats:
        """Σ_v |Dᵛ|/|D| · I(Dᵛ), over the rows whose value is known."""
        impurity: Floats = per_row(self.total(branches).sum(0), self.weight(branches).sum(0))
        return impurity

    def gain(self, branches: Floats, node_weight: Floats | float) -> Floats:
        gains: Floats = gain(self.total(branches.sum(1)), self.total(branches).sum(0), node_weight)
        return gains


ENTROPY = Impurity("entropy", BY_ENTROPY)
GINI = Impurity("gini", BY_GINI)
ERROR = Impurity("error", BY_ERROR)
SQUARED_ERROR = Impurity("squared_error", BY_SQUARED_ERROR)
IMPURITIES = (ENTROPY, GINI, ERROR)  # of classes


def _impurity_named(name: str) -> Impurity:
    return next(each for each in (*IMPURITIES, SQUARED_ERROR) if each.name == name)


@inlined
def risk(classes: bool, tally: Floats) -> Number:
    """The training errors of a leaf: the weight that it gets wrong, or its squared error."""
    return total_impurity(BY_ERROR if classes else BY_SQUARED_ERROR, tally)


@dataclass(frozen=True)
class Criterion:
    """Each feature offers its split of greatest gain. They then compete by gain, or its ratio.

    With `chi_square`, χ² takes the gain's place, and the impurity only describes the nodes.
    """

    name: str
    impurity: Impurity
    ratio: bool = False
    chi_square: bool = False


CRITERIA = {
    criterion.name: criterion
    for criterion in (
        Criterion("gain", ENTROPY),
        Criterion("gain-ratio", ENTROPY, ratio=True),
        Criterion("gini", GINI),
        Criterion("error", ERROR),
        Criterion("chi-square", GINI, chi_square=True),
        Criterion("squared-error", SQUARED_ERROR),
    )
}
