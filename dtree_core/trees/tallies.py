"""Sums up the rows of new nodes, and says which of them must be leaves."""

from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Bools, Dataset, Floats, Ints
from dtree_core.trees.algorithm import Algorithm
from dtree_core.trees.criteria import ERROR, SQUARED_ERROR, TINY
from dtree_core.trees.rows import Division, Rows
from dtree_core.trees.scan import ROW_SLACK
from dtree_core.trees.tree import Reason

SLIVER = 0.2  # of a row; the lightest that Zhou's figure 4.9 splits off


class Tallies(NamedTuple):
    """Arrays with a line for each node."""

    tally: Floats
    weight: Floats
    size: Floats
    mean: Floats
    pure: Bools


def everything(data: Dataset) -> Division:
    """All the rows, as the one slot of the root."""
    return Division(
        Rows(np.arange(len(data))),
        np.zeros(len(data), np.intp),
        [0, len(data)],
        np.ones(1, np.intp),
    )


def tally_up(data: Dataset, division: Division) -> Tallies:
    n = int(division.fanout.sum())
    rows, slot = division.rows.pick(slice(division.edges[n])), division.slot[: division.edges[n]]
    w, y = rows.weights(data.weights), data.target.values.take(rows.at)

    def total(values: Floats | None, bins: Ints = slot, width: int = 1) -> Floats:
        return np.bincount(bins, values, n * width).astype(np.float64)

    weight = total(w)
    size = weight if data.weights is None else total(rows.share)
    if k := len(data.classes):
        tally = total(w, slot * k + y.astype(np.intp), k).reshape(n, k)
        return Tallies(tally, weight, size, np.zeros(n), np.count_nonzero(tally, axis=1) == 1)
    # Measured from a near point, a target with a huge offset loses no precision.
    near = y.take(division.edges[:n], mode="clip")
    y -= near[slot]
    pure = total(np.abs(y)) == 0
    offset = total(y if w is None else w * y) / np.maximum(weight, TINY)
    y -= offset[slot]
    tally = np.stack([weight, np.zeros(n), total(y * y if w is None else w * y * y)], axis=1)
    return Tallies(tally, weight, size, near + offset, pure)


def _only_slivers_differ(data: Dataset, division: Division, n: int) -> Bools:
    """For each slot: leaving out slivers of rows, is there at most one target value?"""
    solid = np.flatnonzero(division.rows.shares >= SLIVER - ROW_SLACK)
    slot, y = division.slot[solid], data.target.values.take(division.rows.at[solid])
    changes = (slot[1:] == slot[:-1]) & (y[1:] != y[:-1])
    return np.asarray(np.bincount(slot[1:][changes], minlength=n)[:n] == 0)


def risk(data: Dataset, tally: Floats) -> Floats:
    """The training errors of a leaf: the weight that it gets wrong, or its squared error."""
    return (ERROR if data.classes else SQUARED_ERROR).total(tally)


def stops(
    data: Dataset, algorithm: Algorithm, division: Division, new: Tallies, depth: Ints, root: Floats
) -> list[Reason | None]:
    """For each new node, the first reason not to search it at all."""
    limits, rules = algorithm.limits, algorithm.rules
    weight, errors = np.maximum(new.weight, TINY), risk(data, new.tally.T)
    tests = {Reason.EMPTY: new.weight == 0, Reason.PURE: new.pure}
    if rules.pure_within:
        impurity = algorithm.criterion.impurity(new.tally.T)
        tests[Reason.PURE] = new.pure | (impurity <= rules.pure_within)
    if limits.max_depth is not None:
        tests[Reason.MAX_DEPTH] = depth >= limits.max_depth
    if limits.min_samples_split:
        size, slack = (weight, rules.tolerance) if rules.two_branches else (new.size, ROW_SLACK)
        tests[Reason.MIN_SAMPLES_SPLIT] = size < limits.min_samples_split - slack
    if rules.whole_rows and division.rows.share is not None:
        tests[Reason.FRAGMENT] = new.size < 1 - ROW_SLACK
        tests[Reason.SLIVERS] = _only_slivers_differ(data, division, len(depth))
    if limits.purity:
        tests[Reason.PURITY] = 1 - errors / weight >= limits.purity - rules.tolerance
    if limits.cp:
        tests[Reason.CP] = errors <= limits.cp * risk(data, root)
    reasons = np.array([*tests, None], object)
    first = np.array([*tests.values(), np.ones(len(depth), bool)]).argmax(0)
    return list(reasons[first])
