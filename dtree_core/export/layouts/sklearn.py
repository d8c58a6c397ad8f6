"""A tree as scikit-learn's `export_text` prints it, with its features coded as numbers."""

import math
from collections.abc import Iterator

import numpy as np

from dtree_core.data.dataset import Column, Floats, drop_missing
from dtree_core.trees.algorithm import Categories
from dtree_core.trees.nodes import Node
from dtree_core.trees.splits import BySubset, ByThreshold
from dtree_core.trees.tree import Tree


def _ordinal_threshold(column: Column, split: BySubset, at_node: Floats | None) -> float:
    """Halfway between the node's nearest codes. Without its rows, between the table's."""
    places = column.sorted_codes().argsort()
    present = column.codes() if at_node is None else np.unique(drop_missing(at_node))
    low, high = (places[np.intersect1d(group, present).astype(int)] for group in split.groups)
    return float(low.max() + high.min()) / 2 if len(high) else math.inf


def _ordinal_values(tree: Tree) -> dict[Node, Floats]:
    """The values of the training rows at each split of an ordinal-coded column."""
    if tree.algorithm.categories is not Categories.ORDINAL or not len(tree.data):
        return {}
    return {
        node: tree.data.features[node.split.column].values[rows.indices]
        for node, rows, _ in tree.visit(tree.data.features)
        if isinstance(node.split, BySubset)
    }


def _branches(tree: Tree, node: Node, values: Floats | None) -> list[tuple[str, Node]]:
    """Each test with its child, the low side first."""
    split, (low, high) = node.split, node.children
    assert isinstance(split, ByThreshold | BySubset)
    column = tree.data.features[split.column]
    name = column.name
    if isinstance(split, ByThreshold):
        threshold = split.threshold
    elif tree.algorithm.categories is Categories.ORDINAL:
        threshold = _ordinal_threshold(column, split, values)
    else:  # a column of `pandas.get_dummies`, which is 1 for the first child's value
        assert column.labels
        name, threshold = f"{name}_{column.labels[split.groups[0][0]]}", 0.5
        low, high = high, low
    return [(f"{name} <= {threshold:.2f}", low), (f"{name} >  {threshold:.2f}", high)]


def sklearn_lines(tree: Tree) -> Iterator[str]:
    values, stack = _ordinal_values(tree), [("", tree.root)]
    while stack:
        test, node = stack.pop()
        if test:
            yield "|   " * (node.depth - 1) + f"|--- {test}"
        if node.children:
            stack += _branches(tree, node, values.get(node))[::-1]
        elif tree.data.classes:
            yield "|   " * node.depth + f"|--- class: {tree.data.classes[tree.label(node)]}"
        else:
            yield "|   " * node.depth + f"|--- value: [{node.mean:.2f}]"
