"""Drift: whether a tree still holds on newer rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Column, Dataset, Floats, Ints
from dtree_core.data.notes import Refusal
from dtree_core.inspection.instability import with_feature_values
from dtree_core.training.refit import refit, trees_per_fit
from dtree_core.trees.algorithm import Algorithm
from dtree_core.trees.cancellation import Progress, no_progress
from dtree_core.trees.driver import estimate_work
from dtree_core.trees.nodes import Node
from dtree_core.trees.parallel import in_parallel
from dtree_core.trees.rows import Rows, memberships, route, split_values
from dtree_core.trees.splits import ByMembership
from dtree_core.trees.tree import Tree

DRIFT_LIMIT = 0.15  # the disagreement above which there is an alert
FALSE_ALARMS = 0.01  # the chance that any node of a tree is marked though nothing has changed
RESAMPLES = 8  # of the training rows, to see how much trees disagree by chance
FAR = 0.5  # standard deviations of the target: regression trees this far apart disagree


class NodeShare(NamedTuple):
    """A node's share of the training rows, and of the new ones."""

    then: float
    now: float
    real: bool  # more than chance would give


def _rows_reaching(tree: Tree, features: Sequence[Column]) -> Floats:
    """How many of the rows come to each node, in the order of the arrays."""
    sizes = tree.sum_at_ends(features, np.ones((len(features[0].values), 1)))[:, 0].tolist()
    parents = tree.nodes.arrays.nodes["parent"].tolist()
    for index in range(len(sizes) - 1, 0, -1):
        sizes[parents[index]] += sizes[index]
    return np.array(sizes)


def node_shares(
    tree: Tree, features: Sequence[Column], train: Dataset | None = None
) -> dict[Node, NodeShare]:
    """Each node's share of the training rows and of the new ones, with a two-proportion test.

    The training rows are sent down as the new ones are, since growth may have dropped some, or
    encoded them from other folds.
    """
    nodes = tree.nodes.objects
    sizes = _rows_reaching(tree, train.features) if train else tree.nodes.arrays.nodes["size"]
    n_then, n_now = sizes[0], len(features[0].values)
    then, now = sizes / n_then, _rows_reaching(tree, features) / n_now
    # The arcsine makes the spread the same for all shares; half a row is allowed for rounding.
    nearer = now + np.clip(then - now, -0.5 / n_now, 0.5 / n_now)
    distance = 2 * abs(np.arcsin(np.sqrt(nearer.clip(0, 1))) - np.arcsin(np.sqrt(then.clip(0, 1))))
    z = distance / np.sqrt(1 / n_then + 1 / n_now)
    real = z > NormalDist().inv_cdf(1 - FALSE_ALARMS / 2 / len(nodes))
    shares = dict(
        zip(nodes, map(NodeShare, then.tolist(), now.tolist(), real.tolist()), strict=True)
    )
    return {node: shares[node] for node in tree.root.walk()}


def node_gains(tree: Tree, data: Dataset, least: float = 0.0) -> dict[Node, float]:
    """The gain of each split that some of the rows reach, on those rows.

    Only nodes that had at least so many training rows are looked at.
    """
    features, y, found = tree.prepared(data.features), data.target.values, {}
    for node, rows, _ in tree.visit(data.features, least):
        if node.split:
            found[node] = _gain(
                tree, node, features, y, Rows(rows.indices, rows.weights(data.weights))
            )
    return found


def _gain(tree: Tree, node: Node, features: Sequence[Column], target: Floats, rows: Rows) -> float:
    assert node.split
    n, weight = node.split.n_branches, rows.shares.sum()
    branch, y, w = route(node.split, features, rows.indices), target[rows.indices], rows.shares
    if isinstance(node.split, ByMembership):
        member = memberships(node.split, split_values(node.split, features, rows.indices))
        w = (member * w * (branch < n)).ravel()  # each row is in every set, by its membership
        branch, y = np.arange(n).repeat(len(y)), np.tile(y, n)
    if tree.data.classes:
        sums = [(y == label) * w for label in range(len(tree.data.classes))]
    else:
        sums = [w, w * (y - y.mean()), 0 * w]  # no split changes the sum of squares
    tally = np.array([np.bincount(branch, each, n + 1)[:n] for each in sums], float)
    return float(tree.algorithm.criterion.impurity.gain(tally, weight))


@dataclass(frozen=True)
class Disagreement:
    """How a tree grown on the new rows disagrees with the old one, on those rows."""

    rate: float
    chance: float  # a rate that chance alone would hardly reach; NaN if that cannot be told
    n: int

    def alert(self, limit: float = DRIFT_LIMIT) -> bool:
        chance = self.chance
        if math.isnan(chance):
            chance = limit + 3 * math.sqrt(limit * (1 - limit) / self.n)
        return self.rate > max(limit, chance)


def _disagreement_by_chance(
    data: Dataset, earlier: Ints, later: Ints, algorithm: Algorithm
) -> float:
    try:
        return _disagreement(refit(data.take(earlier), algorithm), data.take(later), algorithm)
    except Refusal:
        return math.nan


def _disagreement(tree: Tree, new: Dataset, algorithm: Algorithm) -> float:
    """The share of the new rows on which a tree grown on them disagrees. NaN if none can be."""
    try:
        shadow = refit(new, replace(algorithm, forces=()))
    except Refusal:  # too few rows to prune on
        return math.nan
    old, refitted = tree.predict(new.features), shadow.predict(new.features)
    if new.classes:
        return float(np.mean(tree.majority(old) != tree.majority(refitted)))
    weight, _, squares = tree.nodes.arrays.tallies[0]
    return float(np.mean(abs(old - refitted) > FAR * np.sqrt(squares / weight)))


def shadow_tree_disagreement(
    tree: Tree, train: Dataset | None, new: Dataset, progress: Progress = no_progress
) -> Disagreement:
    """Grow a shadow tree on the new rows, and compare it with the old one.

    Two trees disagree even when nothing has changed, and two parts of the old rows show how much.
    The parts are no larger than the real sets of rows, so this errs on the side of no alarm.
    """
    jobs = [partial(_disagreement, tree, new, tree.algorithm)]
    if train and len(train) >= 2:
        random, n = np.random.default_rng(0), min(len(new), len(train) // 2)
        for _ in range(RESAMPLES):
            later, earlier = np.split(random.permutation(len(train)), [n])
            jobs.append(partial(_disagreement_by_chance, train, earlier, later, tree.algorithm))
    n_trees = 2 * len(jobs) * trees_per_fit(tree.algorithm)
    results = in_parallel(jobs, n_trees * estimate_work(train or new, tree.algorithm), progress)
    rate = next(results)
    if math.isnan(rate) or len(jobs) == 1:
        return Disagreement(rate, math.nan, len(new))
    rates = np.nan_to_num(list(results), nan=1.0)
    mean = float(rates.mean())
    spread = max(float(rates.std(ddof=1)), math.sqrt(mean * (1 - mean) / len(new)), 1 / len(new))
    return Disagreement(rate, min(mean + 3 * spread, 1.0), len(new))


def shifted(data: Dataset, column: int, amount: float) -> Dataset:
    """Simulate drift: numbers rise by 2 × `amount` deviations, or that share of labels change."""
    old = data.features[column]
    if old.labels:
        moved = np.random.default_rng(0).random(len(data)) < amount
        values = np.where(moved, (old.values + 1) % len(old.labels), old.values)
    else:
        known = old.known_values
        values = old.values + 2 * amount * (known.std() if len(known) else 0)
    return with_feature_values(data, column, values)
