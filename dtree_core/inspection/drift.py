"""Whether a tree still holds on newer rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from dtree_core.data.dataset import Column, Dataset, Floats, Ints
from dtree_core.data.notes import Refusal
from dtree_core.evaluation.metrics import refit, trees_per_fit
from dtree_core.trees.algorithm import Algorithm
from dtree_core.trees.cancellation import Progress
from dtree_core.trees.driver import estimate_work
from dtree_core.trees.nodes import Node
from dtree_core.trees.parallel import in_parallel
from dtree_core.trees.rows import Rows, memberships, route, split_values
from dtree_core.trees.splits import ByMembership
from dtree_core.trees.tree import Tree

LIMIT = 0.15  # the disagreement above which there is an alert
FALSE_ALARMS = 0.01  # the chance that any node of a tree is marked though nothing has changed
DEALS = 8  # of the training rows, to see how much trees disagree by chance
FAR = 0.5  # standard deviations of the target: regression trees this far apart disagree


class NodeShare(NamedTuple):
    then: float
    now: float
    real: bool  # more than chance would give


def _reach(tree: Tree, features: Sequence[Column]) -> Floats:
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
    nodes, n = tree.nodes.objects, len(features[0].values)
    sizes = _reach(tree, train.features) if train else np.array([x.size for x in nodes])
    m = sizes[0]
    then, now = sizes / m, _reach(tree, features) / n
    # The arcsine makes the spread the same for all shares; half a row is allowed for rounding.
    nearer = now + np.clip(then - now, -0.5 / n, 0.5 / n)
    gap = 2 * abs(np.arcsin(np.sqrt(nearer.clip(0, 1))) - np.arcsin(np.sqrt(then.clip(0, 1))))
    real = gap / np.sqrt(1 / m + 1 / n) > NormalDist().inv_cdf(1 - FALSE_ALARMS / 2 / len(nodes))
    found = dict(
        zip(nodes, map(NodeShare, then.tolist(), now.tolist(), real.tolist()), strict=True)
    )
    return {node: found[node] for node in tree.root.walk()}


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
        branch, y, w = (
            np.arange(n).repeat(len(y)),
            np.tile(y, n),
            (member * w * (branch < n)).ravel(),
        )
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

    def alert(self, limit: float = LIMIT) -> bool:
        chance = (
            self.chance if self.chance >= 0 else limit + 3 * np.sqrt(limit * (1 - limit) / self.n)
        )
        return bool(self.rate > max(limit, chance))


def _regrown_says(new: Dataset, algorithm: Algorithm) -> Floats | None:
    """What a tree grown on these rows predicts for them. None if they are too few to prune."""
    try:
        return refit(new, replace(algorithm, forces=())).predict(new.features)
    except Refusal:
        return None


def _by_chance(data: Dataset, earlier: Ints, later: Ints, algorithm: Algorithm) -> float | None:
    try:
        tree, new = refit(data.take(earlier), algorithm), data.take(later)
    except Refusal:
        return None
    fresh = _regrown_says(new, algorithm)
    return None if fresh is None else _disagreement(tree, new, fresh)


def _disagreement(tree: Tree, new: Dataset, fresh: Floats) -> float:
    old = tree.predict(new.features)
    if new.classes:
        return float(np.mean(tree.majority(old) != tree.majority(fresh)))
    weight, _, squares = tree.nodes.arrays.tallies[0]
    return float(np.mean(abs(old - fresh) > FAR * np.sqrt(squares / weight)))


def shadow_tree_disagreement(
    tree: Tree, train: Dataset | None, new: Dataset, progress: Progress | None = None
) -> Disagreement:
    """Two trees disagree even when nothing has changed. Two parts of the old rows show how much.

    The parts are no larger than the real sets of rows, so this errs on the side of no alarm.
    """
    algorithm = tree.algorithm
    jobs: list[Callable[[], Any]] = [partial(_regrown_says, new, algorithm)]
    if train and len(train) >= 2:
        random, n = np.random.default_rng(0), min(len(new), len(train) // 2)
        deals = (np.split(random.permutation(len(train)), [n]) for _ in range(DEALS))
        jobs += [partial(_by_chance, train, earlier, later, algorithm) for later, earlier in deals]
    work = 2 * len(jobs) * trees_per_fit(algorithm) * estimate_work(train or new, algorithm)
    results = in_parallel(jobs, work)
    if (fresh := next(results)) is None:
        return Disagreement(np.nan, np.nan, len(new))
    rate, rates = _disagreement(tree, new, fresh), []
    if len(jobs) == 1:
        return Disagreement(rate, np.nan, len(new))
    for result in results:
        rates.append(1.0 if result is None else result)
        if progress:
            progress(len(rates) / DEALS)
    mean = float(np.mean(rates))
    spread = max(float(np.std(rates, ddof=1)), np.sqrt(mean * (1 - mean) / len(new)), 1 / len(new))
    return Disagreement(rate, min(mean + 3 * spread, 1.0), len(new))


def shifted(data: Dataset, column: int, amount: float) -> Dataset:
    """Numbers rise by `amount` × 2 standard deviations; that share of categories change."""
    old = data.features[column]
    if old.labels:
        moved = np.random.default_rng(0).random(len(data)) < amount
        values = np.where(moved, (old.values + 1) % len(old.labels), old.values)
    else:
        known = old.values[~np.isnan(old.values)]
        values = old.values + 2 * amount * (known.std() if len(known) else 0)
    features = (*data.features[:column], replace(old, values=values), *data.features[column + 1 :])
    return replace(data, features=features)
