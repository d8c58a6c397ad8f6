"""Scores a column's cuts, and finds the best that the rules allow."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from dtree_core.data.dataset import Bools, Floats, Ints
from dtree_core.trees.algorithm import Algorithm
from dtree_core.trees.conventions import J48_SIDE_CAP, J48_SIDE_SHARE
from dtree_core.trees.cuts import Cuts

ROW_SLACK = 1e-9  # fractions of rows that make a whole number of rows may sum to a little less


def _at(lines: NDArray[Any], places: Ints) -> NDArray[Any]:
    """One item of each line. With argmin or argmax, it beats min or any on many short lines."""
    return lines.take(places + np.arange(0, lines.size, lines.shape[1]))


def first_lowest(costs: Floats, slack: Floats, running: bool) -> tuple[Ints, Bools]:
    """In each line of costs, the first that ties with the lowest; and all that tie.

    A `running` best changes only for a cost that beats it by the slack. That picks the same one,
    unless some cost is just outside the tie.
    """
    lowest = _at(costs, costs.argmin(1))
    ties = costs <= (lowest + slack)[:, None]
    best = ties.argmax(1)
    if running:
        near = (costs <= (lowest + 2 * slack)[:, None]) & ~ties
        for line in np.flatnonzero(near.any(1)).tolist():
            so_far = np.inf
            for i in np.flatnonzero(costs[line] == np.minimum.accumulate(costs[line])).tolist():
                if costs[line, i] < so_far - slack[line]:
                    so_far, best[line] = costs[line, i], i
    return best, ties


class Scan:
    """The cuts of some lanes, scored. With `counted`, a tally's last sum is its number of rows."""

    def __init__(self, cuts: Cuts, algorithm: Algorithm, slack: Floats, counted: bool) -> None:
        self.cuts, self.algorithm = cuts, algorithm
        self.tallies = cuts.tally[:-1] if counted else cuts.tally
        impurity, rules = algorithm.criterion.impurity, algorithm.rules
        self.separates: Bools = _at(cuts.real, cuts.real.argmax(1))
        self.allowed, self.usable, running = cuts.real, self.separates, cuts.real
        self.least: Floats | int = algorithm.limits.min_samples_leaf or 0  # rows in a branch
        if self.least:
            sizes = cuts.tally[-1] if counted else impurity.weight(self.tallies)
            self.allowed = cuts.real & self._large_enough(sizes)
            self.usable = _at(self.allowed, self.allowed.argmax(1))
            # A column with no allowed cut still shows its best, so its step can say what is wrong.
            running = self.allowed | (cuts.real & ~self.usable[:, None])
        totals = impurity.total(self.tallies)
        left_over = totals[0] + totals[1] if len(totals) == 2 else totals.sum(0)
        np.putmask(left_over, ~running, np.inf)
        self.best, self.ties = first_lowest(left_over, slack, rules.running_best)
        self.left_over = _at(left_over, self.best)
        self.tally: Floats = self.tallies.reshape(*self.tallies.shape[:2], -1).take(
            self.best + np.arange(0, left_over.size, left_over.shape[1]), axis=2
        )
        self.bits: Floats | float = 0.0  # what naming the threshold costs
        if rules.mdl and cuts.lanes:
            self.bits = np.log2(np.maximum(self.allowed.sum(1), 1))

    def _large_enough(self, sizes: Floats) -> Bools:
        rules, lanes = self.algorithm.rules, self.cuts.lanes
        if not rules.two_branches:
            return np.asarray(((sizes >= self.least - ROW_SLACK) | (sizes == 0)).all(0))
        if lanes is None:
            return np.asarray((sizes > self.least - rules.tolerance).sum(0) >= 2)
        side = J48_SIDE_SHARE * sizes[..., :1].sum(0) / len(lanes.source.data.classes)
        self.least = np.where(side <= self.least, self.least, np.minimum(side, J48_SIDE_CAP))
        enough_rows = lanes.n_known[:, None] >= 2 * self.least - rules.tolerance
        return np.asarray((sizes > self.least - rules.tolerance).all(0) & enough_rows)
