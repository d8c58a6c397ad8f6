"""Impurity, and the measures of a split that are built on it.

A *tally* sums up some rows along its first axis: the weight of each class or, for regression,
Σw, Σw·y and Σw·y². A split's tally has its branches on the second axis. Any further axes are
carried along, so the same lines score one candidate on screen and every threshold of a search.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from dtree_core.data.dataset import Floats

TINY = 1e-300  # added under a division or a logarithm, so that 0·log 0 = 0


def _x_log2_x(x: Floats) -> Floats:
    result: Floats = np.log2(x + TINY)
    result *= x
    return result


def _class_weight(tally: Floats) -> Floats:
    total: Floats = tally[0] + tally[1] if len(tally) == 2 else tally.sum(0)  # the first is faster
    return total


def _entropy(tally: Floats) -> Floats:
    """|D|·Ent(D), where Ent(D) = −Σ p_k log₂ p_k."""
    total: Floats = _x_log2_x(_class_weight(tally)) - _class_weight(_x_log2_x(tally))
    return total


def _gini(tally: Floats) -> Floats:
    """|D|·Gini(D), where Gini(D) = 1 − Σ p_k²."""
    total, squares = _class_weight(tally), np.einsum("k...,k...->...", tally, tally)
    squares /= total + TINY
    total -= squares
    return total


def _error(tally: Floats) -> Floats:
    """|D|·Err(D), where Err(D) = 1 − max p_k."""
    total: Floats = tally.sum(0) - tally.max(0)
    return total


def _squared_error(tally: Floats) -> Floats:
    """Σ (y − ȳ)² = Σ y² − (Σ y)² / |D|."""
    total: Floats = tally[1] * tally[1]
    total /= -TINY - tally[0]
    if len(tally) > 2:  # a search leaves Σ y² out, since no split changes it
        total += tally[2]
    return total


@dataclass(frozen=True)
class Impurity:
    """A way to say how mixed some rows are."""

    name: str
    total: Callable[[Floats], Floats]  # the impurity times the weight, which adds up over branches
    weight: Callable[[Floats], Floats] = _class_weight

    def __call__(self, tally: Floats) -> Floats:
        return self._per_row(self.total(tally), self.weight(tally))

    def after(self, branches: Floats) -> Floats:
        """Σ_v |Dᵛ|/|D| · I(Dᵛ), over the rows whose value is known."""
        return self._per_row(self.total(branches).sum(0), self.weight(branches).sum(0))

    def gain(
        self, branches: Floats, node_weight: Floats | float, left: Floats | None = None
    ) -> Floats:
        """ρ · (I(D̃) − Σ_v |D̃ᵛ|/|D̃| · I(D̃ᵛ)), where D̃, a share ρ of D, has a known value.

        `left` is the sum of the branches' totals, if that is at hand.
        """
        left = self.total(branches).sum(0) if left is None else left
        return self._per_row(self.total(branches.sum(1)) - left, node_weight)

    @staticmethod
    def _per_row(total: Floats, weight: Floats | float) -> Floats:
        return np.maximum(total, 0.0) / (weight + TINY)  # rounding can dip below zero


ENTROPY = Impurity("entropy", _entropy)
GINI = Impurity("gini", _gini)
ERROR = Impurity("error", _error)
SQUARED_ERROR = Impurity("squared_error", _squared_error, weight=lambda tally: tally[0])


IMPURITIES = (ENTROPY, GINI, ERROR)  # of classes


def split_info(branches: Floats, node_weight: Floats | float | None = None) -> Floats:
    """IV(a) = −Σ_v |Dᵛ|/|D| · log₂ |Dᵛ|/|D|: the entropy of the branches' sizes.

    Given the node's weight, the rows that are in no branch count as one more.
    """
    sizes = branches.sum(0)
    if node_weight is not None:
        sizes = np.concatenate([sizes, np.maximum(node_weight - sizes.sum(0, keepdims=True), 0.0)])
    return ENTROPY(sizes)


def gain_ratio(gain: Floats, info: Floats) -> Floats:
    """Gain(D, a) / IV(a)."""
    return gain / (info + TINY)


@dataclass(frozen=True)
class Criterion:
    """A column offers its split of greatest gain. Columns then compete by gain, or by its ratio."""

    name: str
    impurity: Impurity
    ratio: bool = False


CRITERIA = {
    criterion.name: criterion
    for criterion in (
        Criterion("gain", ENTROPY),
        Criterion("gain-ratio", ENTROPY, ratio=True),
        Criterion("gini", GINI),
        Criterion("error", ERROR),
        Criterion("squared-error", SQUARED_ERROR),
    )
}
