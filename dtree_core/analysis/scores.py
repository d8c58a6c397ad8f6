"""How well trees predict."""

from collections.abc import Sequence

import numpy as np

from dtree_core.data.dataset import Dataset, Floats
from dtree_core.trees.cost_complexity import Stage
from dtree_core.trees.tree import Node, Tree, majority


def losses(predicted: Floats, y: Floats, classes: bool) -> Floats:
    """For each row: 1 if its class is wrong, or its squared error."""
    loss: Floats = (majority(predicted) != y) * 1.0 if classes else (predicted[:, 0] - y) ** 2
    return loss


def total_loss(tree: Tree, data: Dataset) -> float:
    return float(losses(tree.predict(data.features), data.target.values, bool(data.classes)).sum())


def score(loss: Floats | float, data: Dataset) -> Floats:
    """Accuracy, or root mean squared error, from the loss summed over the rows."""
    mean = np.maximum(loss, 0.0) / len(data)
    return 1 - mean if data.classes else np.sqrt(mean)


def path_scores(tree: Tree, path: Sequence[Stage], data: Dataset) -> Floats:
    """The score of every tree of a pruning path, from one trip of the rows down the tree."""
    reached = dict(tree.visit(data.features))
    predicted, y, classes = tree.predict(data.features), data.target.values, bool(data.classes)
    loss = losses(predicted, y, classes)
    cut: set[Node] = set()
    totals = []
    for stage in path:
        for node in stage.cuts:
            stack = [node]
            while stack:  # take back what the subtree's leaves said
                below = stack.pop()
                if below in reached and (below in cut or not below.children):
                    rows = reached[below]
                    predicted[rows.at] -= rows.shares[:, None] * tree.value(below)
                elif below in reached:
                    stack.extend(below.children)
            cut.add(node)
            if node in reached:
                rows = reached[node]
                predicted[rows.at] += rows.shares[:, None] * tree.value(node)
                loss[rows.at] = losses(predicted[rows.at], y[rows.at], classes)
        totals.append(loss.sum())
    return score(np.array(totals), data)
