"""The order in which rpart lists classes and children, given R's usual sorted levels."""

from functools import cached_property

import numpy as np

from dtree_core.data.dataset import Column, Ints
from dtree_core.trees.conventions import TIE
from dtree_core.trees.nodes import Node
from dtree_core.trees.rows import Rows, partition_rows, route
from dtree_core.trees.tree import Tree


def collation(text: str) -> tuple[str, str]:
    """A sort key for English order: a, A, b, B."""
    return text.casefold(), text.swapcase()


def levels(column: Column) -> Ints:
    """The codes of a column's labels, sorted as `factor` sorts them."""
    labels = column.labels or ()
    try:
        return np.argsort([float(label) for label in labels], kind="stable")
    except ValueError:
        return np.array(sorted(range(len(labels)), key=lambda code: collation(labels[code])))


class RpartOrder:
    def __init__(self, tree: Tree) -> None:
        self._tree, self.classes = tree, levels(tree.data.target)
        self._class_numbers = self.classes.argsort()

    def label(self, node: Node) -> int:
        """The first of the largest classes."""
        counts = node.tally[self.classes]
        return int(self.classes[np.argmax(counts >= counts.max() * (1 - TIE))])

    def children(self, node: Node) -> tuple[Node, Node]:
        """Left and right. The left has the lower mean target, or the lower mean class number."""
        first, second = node.children
        means = self._known_means.get(node) or (self._mean(first), self._mean(second))
        return (first, second) if means[0] < means[1] - TIE * abs(means[1]) else (second, first)

    def _mean(self, node: Node) -> float:
        if not len(self.classes):
            return node.mean
        return float(node.tally @ self._class_numbers) / (node.weight or 1)

    @cached_property
    def _known_means(self) -> dict[Node, tuple[float, float]]:
        """Where surrogates placed some rows: each branch's mean without those rows."""
        data = self._tree.data
        if not len(data) or not any(node.had_missing for node in self._tree.root.walk()):
            return {}
        y = self._class_numbers[data.class_codes] if data.classes else data.target.values
        found, stack = {}, [(self._tree.root, Rows.whole(len(data)))]
        while stack:
            node, rows = stack.pop()
            if not node.split:
                continue
            own = route(node.split._replace(fallback=None), data.features, rows.indices)
            weights, targets = rows.weights(data.weights), y[rows.indices]
            first, second = (
                float(np.average(targets[own == branch], weights=weights[own == branch]))
                for branch in range(2)
            )
            found[node] = first, second
            partition = partition_rows(node.split, data.features, rows, data.weights)
            stack += [(child, partition.branch_rows(child.branch)) for child in node.children]
        return found
