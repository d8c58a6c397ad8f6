"""Whether a tree still holds on newer rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from dtree_core.analysis.cross_validation import Progress
from dtree_core.analysis.quality import regrow
from dtree_core.data.dataset import Column, Dataset, Floats
from dtree_core.data.notes import Refusal
from dtree_core.trees.rows import Rows, route
from dtree_core.trees.splits import ByMembership, asked
from dtree_core.trees.tree import Node, Tree

LIMIT = 0.15  # the disagreement above which there is an alert
FALSE_ALARMS = 0.01  # the chance that any node of a tree is marked though nothing has changed
DEALS = 8  # of the training rows, to see how much trees disagree by chance
FAR = 0.5  # standard deviations of the target: regression trees this far apart disagree


class Share(NamedTuple):
    then: float
    now: float
    real: bool  # more than chance would give


def _reach(tree: Tree, features: Sequence[Column]) -> Floats:
    reached = {node: rows.shares.sum() for node, rows, _ in tree.visit(features)}
    return np.array([reached.get(node, 0.0) for node in tree.root.walk()])


def shares(
    tree: Tree, features: Sequence[Column], training: Dataset | None = None
) -> dict[Node, Share]:
    """Each node's share of the training rows and of the new ones, with a two-proportion test.

    The training rows are sent down as the new ones are, since growth may have dropped some, or
    encoded them from other folds.
    """
    nodes, n = list(tree.root.walk()), len(features[0].values)
    sizes = _reach(tree, training.features) if training else np.array([x.size for x in nodes])
    m = sizes[0]
    then, now = sizes / m, _reach(tree, features) / n
    # The arcsine makes the spread the same for all shares; half a row is allowed for rounding.
    nearer = now + np.clip(then - now, -0.5 / n, 0.5 / n)
    gap = 2 * abs(np.arcsin(np.sqrt(nearer.clip(0, 1))) - np.arcsin(np.sqrt(then.clip(0, 1))))
    real = gap / np.sqrt(1 / m + 1 / n) > NormalDist().inv_cdf(1 - FALSE_ALARMS / 2 / len(nodes))
    return dict(zip(nodes, map(Share, then.tolist(), now.tolist(), real.tolist()), strict=True))


def gains(tree: Tree, data: Dataset) -> dict[Node, float]:
    """The gain of each split that some of the rows reach, on those rows."""
    features, y, found = tree.prepared(data.features), data.target.values, {}
    for node, rows, _ in tree.visit(data.features):
        if node.split:
            found[node] = _gain(tree, node, features, y, Rows(rows.at, rows.weights(data.weights)))
    return found


def _gain(tree: Tree, node: Node, features: Sequence[Column], target: Floats, rows: Rows) -> float:
    assert node.split
    n, weight = node.split.n_branches, rows.shares.sum()
    branch, y, w = route(node.split, features, rows.at), target[rows.at], rows.shares
    if isinstance(node.split, ByMembership):
        member = np.nan_to_num(node.split.memberships(asked(node.split, features, rows.at)))
        branch, y, w = (
            np.arange(n).repeat(len(y)),
            np.tile(y, n),
            (member * w * (branch < n)).ravel(),
        )
    if tree.data.classes:
        sums = [(y == label) * w for label in range(len(tree.data.classes))]
    else:
        sums = [w, w * (y - y.mean())]
    tally = np.array([np.bincount(branch, each, n + 1)[:n] for each in sums], float)
    return float(tree.algorithm.criterion.impurity.gain(tally, weight))


@dataclass(frozen=True)
class Shadow:
    """How a tree grown on the new rows disagrees with the old one, on those rows."""

    rate: float
    chance: float  # a rate that chance alone would hardly reach; NaN if that cannot be told
    n: int

    def alert(self, limit: float = LIMIT) -> bool:
        chance = (
            self.chance if self.chance >= 0 else limit + 3 * np.sqrt(limit * (1 - limit) / self.n)
        )
        return bool(self.rate > max(limit, chance))


def _disagreement(tree: Tree, new: Dataset) -> float:
    shadow = regrow(new, replace(tree.algorithm, forces=()))
    old, fresh = tree.predict(new.features), shadow.predict(new.features)
    if new.classes:
        return float(np.mean(tree.majority(old) != tree.majority(fresh)))
    return float(np.mean(abs(old - fresh) > FAR * np.sqrt(tree.root.tally[2] / tree.root.weight)))


def shadow(
    tree: Tree, training: Dataset | None, new: Dataset, progress: Progress | None = None
) -> Shadow:
    """Two trees disagree even when nothing has changed. Two parts of the old rows show how much.

    The parts are no larger than the real sets of rows, so this errs on the side of no alarm.
    """
    try:
        rate = _disagreement(tree, new)
    except Refusal:  # too few rows for the pruning
        return Shadow(np.nan, np.nan, len(new))
    if not training or len(training) < 2:
        return Shadow(rate, np.nan, len(new))
    random, rates, n = np.random.default_rng(0), [], min(len(new), len(training) // 2)
    for deal in range(DEALS):
        later, earlier = np.split(random.permutation(len(training)), [n])
        try:
            rates.append(
                _disagreement(regrow(training.take(earlier), tree.algorithm), training.take(later))
            )
        except Refusal:
            rates.append(1.0)
        if progress:
            progress((deal + 1) / DEALS)
    mean = float(np.mean(rates))
    spread = max(float(np.std(rates, ddof=1)), np.sqrt(mean * (1 - mean) / len(new)), 1 / len(new))
    return Shadow(rate, min(mean + 3 * spread, 1.0), len(new))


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
