"""Tunes one limit: cross-validates the tree at each of its values."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dtree_core.data.dataset import Bools, Dataset, Floats, Ints
from dtree_core.data.digits import round_significant
from dtree_core.evaluation.alpha_selection import alpha_losses, grow_unpruned
from dtree_core.evaluation.cross_validation import FoldLosses, cross_validate
from dtree_core.trees.algorithm import Algorithm, Categories
from dtree_core.trees.arrays import NONE, Records
from dtree_core.trees.cancellation import Progress, no_progress
from dtree_core.trees.options import Options
from dtree_core.trees.pruning.cost_complexity import CostComplexity
from dtree_core.trees.pruning.methods import convention_pruners
from dtree_core.trees.pruning.pruned_tree import PrunedTree
from dtree_core.trees.pruning.stage_losses import NOT_CUT, not_cut, pruned_loss, stage_losses
from dtree_core.trees.pruning.weakest_links import stages
from dtree_core.trees.search.rules import ROW_SLACK

LIMITS = ("max_depth", "min_samples_leaf", "min_samples_split", "max_leaf_nodes", "min_gain")
SEARCHED = (*LIMITS, "ccp_alpha")
N_VALUES = 12
MAX_LEAVES = 128  # that a sweep of `max_leaf_nodes` goes up to


def _cost(options: Options) -> str:
    pruner = options.pruned_by(CostComplexity.name).pruner()
    assert isinstance(pruner, CostComplexity)
    return pruner.cost


def _whole_numbers(first: float, last: float, n: int) -> list[float]:
    """At most n, evenly spaced on a logarithmic scale."""
    return list(dict.fromkeys(round(x) for x in np.geomspace(first, last, n)))


def values_to_try(name: str, options: Options, whole: PrunedTree, n: int) -> list[float]:
    """About n values that span what an option can do to a tree, from loose to tight."""
    tree, n_rows = whole.tree(), max(whole.root.size, 4)
    if name == "max_depth":
        depth = max(tree.depth, 1)
        return list(range(depth, 0, -1)) if depth <= 2 * n else _whole_numbers(depth, 1, 2 * n)
    if name == "max_leaf_nodes":
        return _whole_numbers(min(max(tree.n_leaves, 2), MAX_LEAVES), 2, n)
    if name == "min_samples_leaf":
        return _whole_numbers(1, n_rows / 4, n)
    if name == "min_samples_split":
        return _whole_numbers(2, n_rows / 2, n)
    top = float(tree.algorithm.criterion.impurity(whole.root.tally)) / 2 or 1.0
    if name == "ccp_alpha":
        top = stages(whole, _cost(options))[-1].alpha or top
    return [0.0, *sorted({round_significant(x, 2) for x in np.geomspace(top / 300, top, n - 1)})]


def only_cuts_back(name: str, algorithm: Algorithm) -> bool:
    """Whether a tighter limit gives a subtree of the looser limit's tree."""
    if convention_pruners(algorithm):  # those look at the tree as a whole
        return False
    if name == "max_leaf_nodes":
        return algorithm.categories is not Categories.VALUES and algorithm.splits != "fuzzy"
    if algorithm.limits.max_leaf_nodes:  # the leaves that one branch loses, another may use
        return False
    return name in ("max_depth", "min_samples_split")


def _stopped(name: str, nodes: Records, value: float) -> Bools:
    """The nodes that such a limit does not let split."""
    if name == "max_depth":
        return np.asarray(nodes["depth"] >= value)
    if name == "min_samples_split":
        return np.asarray(nodes["size"] < value - ROW_SLACK)
    splits_before = np.sort(nodes["id"][nodes["split"] != NONE]).searchsorted(nodes["id"])
    return np.asarray(splits_before + 2 > value)


class Sweep:
    """One option at each of its values, from loose to tight, with all else the same.

    Where the trees are nested, only the largest is grown, and the others are cut from it.
    """

    def __init__(self, options: Options, name: str, values: Sequence[float], data: Dataset) -> None:
        self.name, self.values, self._options = name, values, options
        self._algorithms = [options.with_value(name, value).resolve(data) for value in values]
        self._nested = only_cuts_back(name, self._algorithms[0])

    def _cut_at(self, pruned: PrunedTree) -> Ints:
        """For each node, the place of the first value that cuts it."""
        nodes, cut_at = pruned.unpruned.nodes.arrays.nodes, not_cut(pruned)
        for place, value in reversed(list(enumerate(self.values))):
            cut_at[_stopped(self.name, nodes, value) & (nodes["split"] != NONE)] = place
        return cut_at

    def trees(self, train: Dataset) -> list[PrunedTree]:
        """The tree at each value."""
        if not self._nested:
            return [grow_unpruned(train, algorithm) for algorithm in self._algorithms]
        pruned = grow_unpruned(train, self._algorithms[0])
        places = zip(pruned.unpruned.nodes.objects, self._cut_at(pruned).tolist(), strict=True)
        pruned.cut_at = {node: place for node, place in places if place != NOT_CUT}
        return [pruned.before(place + 1) for place in range(len(self.values))]

    def losses(self, train: Dataset, held: Dataset) -> Floats:
        """The mean loss at each value."""
        if self.name == "ccp_alpha":
            alphas = [value or -np.inf for value in self.values]
            whole = grow_unpruned(train, self._algorithms[0])
            return alpha_losses(whole, _cost(self._options), alphas, held)
        if self._nested:
            whole = grow_unpruned(train, self._algorithms[0])
            return stage_losses(whole, self._cut_at(whole), len(self.values), held)
        trees = (grow_unpruned(train, algorithm) for algorithm in self._algorithms)
        return np.array([pruned_loss(tree, held) for tree in trees])

    def cross_validate(self, data: Dataset, progress: Progress = no_progress) -> FoldLosses:
        n_trees = 1 if self._nested or self.name == "ccp_alpha" else len(self.values)
        return cross_validate(data, self._algorithms[0], self.losses, progress, n_trees)


@dataclass(frozen=True, eq=False)
class SweepResult:
    """For each value of a limit: its tree, and that tree's mean losses."""

    values: Sequence[float]
    trees: list[PrunedTree]
    training: Floats
    curve: FoldLosses


def sweep(
    data: Dataset, options: Options, name: str, progress: Progress = no_progress
) -> SweepResult:
    """Try a limit at values that suit the table."""
    progress(0.0)
    options = options.without(name)
    values = values_to_try(name, options, grow_unpruned(data, options.resolve(data)), N_VALUES)
    limit = Sweep(options, name, values, data)
    trees = limit.trees(data)
    training = np.array([pruned_loss(tree, tree.data) for tree in trees])
    return SweepResult(values, trees, training, limit.cross_validate(data, progress))
