"""Feature importance: by the impurity that splits remove, and by permutation."""

from dataclasses import replace

import numpy as np

from dtree_core.data.dataset import Dataset, Floats
from dtree_core.data.notes import Refusal
from dtree_core.trees.arrays import NONE
from dtree_core.trees.compilation.compiler import prepare_for
from dtree_core.trees.tree import Tree

SHUFFLES = 5


def impurity_importance(tree: Tree) -> Floats:
    """Each feature's share of the impurity that the splits remove, weighted by their rows."""
    if tree.algorithm.splits == "oblique":
        raise Refusal("no_view.importance")
    nodes, tallies, splits, _ = tree.nodes.arrays
    impurities = tree.algorithm.criterion.impurity.total(tallies.T)
    of_children = np.bincount(nodes["parent"][1:], impurities[1:], len(nodes))
    is_split = nodes["split"] != NONE
    columns = splits["column"][nodes["split"][is_split]]
    removed = np.bincount(columns, (impurities - of_children)[is_split], len(tree.data.features))
    removed = np.maximum(removed, 0.0)  # rounding can dip below zero
    return np.asarray(removed / (removed.sum() or 1))


def permutation_importance(tree: Tree, data: Dataset, seed: int = 0) -> Floats:
    """[column, shuffle]: how much the mean loss rises when a column of the table is shuffled."""
    data = replace(data, weights=None)  # every row counts once, as in an Evaluation
    random, loss = np.random.default_rng(seed), tree.mean_loss(data)
    rises = np.zeros((len(data.features), SHUFFLES))
    columns = sorted({tree.data.sources[used][0] for used in tree.columns})
    prepare_for(len(columns) * SHUFFLES * tree.work(len(data)))
    for column in columns:
        for shuffle in range(SHUFFLES):
            features = list(data.features)
            features[column] = data.features[column].take(random.permutation(len(data)))
            rises[column, shuffle] = tree.mean_loss(data, tree.predict(features)) - loss
    return rises
