"""Chooses the α of cost-complexity pruning by cross-validation. A fold grows only one tree."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Dataset, Floats
from dtree_core.evaluation.cross_validation import FoldLosses, cross_validate
from dtree_core.trees.algorithm import Algorithm
from dtree_core.trees.cancellation import Progress
from dtree_core.trees.driver import TreeBuilder
from dtree_core.trees.pruning.methods import convention_pruners
from dtree_core.trees.pruning.pruned_tree import PrunedTree
from dtree_core.trees.pruning.stage_losses import path_losses
from dtree_core.trees.pruning.weakest_links import AlphaStage, WeakestLinks, alpha_tolerance, stages


class AlphaPath(NamedTuple):
    """The nested trees of cost-complexity pruning, and their cross-validated losses."""

    stages: list[AlphaStage]
    curve: FoldLosses | None  # None if the tree is a single leaf


def grow_unpruned(data: Dataset, algorithm: Algorithm) -> PrunedTree:
    """The tree that a pruning method starts from: only the convention's own cuts are made."""
    pruned = PrunedTree(TreeBuilder.of(data, algorithm.without_pruning()).finish())
    for pruner in convention_pruners(algorithm):
        for verdict in pruner.verdicts(pruned, None):
            pruned.apply(verdict, 0)
    return pruned


def alpha_losses(
    pruned: PrunedTree, cost: str, alphas: Sequence[float] | Floats, held: Dataset
) -> Floats:
    """One tree's mean loss when it is pruned at each α."""
    path = WeakestLinks.of(pruned, cost)
    n_begun = path.alphas.searchsorted(np.add(alphas, alpha_tolerance(pruned, cost)), "right")
    return np.asarray(path_losses(pruned, path, held)[np.maximum(n_begun - 1, 0)])


def alpha_path(
    pruned: PrunedTree, train: Dataset, algorithm: Algorithm, cost: str, progress: Progress
) -> AlphaPath:
    """Each stage stands for a range of α, and is tested at its geometric mean (Breiman, 3.4.2)."""
    path = stages(pruned, cost)
    if len(path) == 1:
        return AlphaPath(path, None)
    means = [math.sqrt(a.alpha * b.alpha) for a, b in pairwise(path[1:])]
    alphas = [-math.inf, *means, math.inf]  # the first is the whole tree, and the last its root

    def losses(train: Dataset, held: Dataset) -> Floats:
        return alpha_losses(grow_unpruned(train, algorithm), cost, alphas, held)

    return AlphaPath(path, cross_validate(train, algorithm, losses, progress))
