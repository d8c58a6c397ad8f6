"""Validation rows' predictions, kept up to date as subtrees are cut."""

import numpy as np

from dtree_core.data.dataset import Dataset, Floats, Ints
from dtree_core.trees.nodes import Node
from dtree_core.trees.pruning.pruned_tree import PrunedTree
from dtree_core.trees.rows import Rows

FRACTION_DECIMALS = 12  # so that the parts of a row add up to exactly 1


class PredictionCache:
    """The rows go down the tree only once. `losses` has each row's loss as the tree now stands."""

    def __init__(self, pruned: PrunedTree, data: Dataset) -> None:
        self._tree, self._data = pruned.unpruned, data
        self._reached: dict[Node, Rows] = {}
        self._unplaced: dict[
            Node, Rows
        ] = {}  # rows that end at a split, since no branch takes them
        self._leaves: set[Node] = set()
        for node, rows, ending in self._tree.visit(data.features):
            self._reached[node] = rows
            if not pruned.children(node):
                self._leaves.add(node)
            if ending and node.children:
                self._unplaced[node] = ending
        self._predicted = np.zeros((len(data), len(data.classes) or 1))
        self._add_predictions(self._tree.root, 1.0)
        self.losses = self._losses(slice(None))

    def rows(self, node: Node) -> Ints:
        """The rows that reach a node."""
        return self._reached[node].indices if node in self._reached else np.zeros(0, np.intp)

    def cut(self, node: Node) -> None:
        """Make a leaf of a node that is still on the tree."""
        if node in self._reached:
            self._set_leaves(node, {node})

    def split(self, node: Node) -> None:
        """Give a leaf its children back, as leaves."""
        self._set_leaves(node, set(node.children))

    def losses_if_cut(self, node: Node) -> Floats:
        """The losses of a node's rows if it were a leaf. Nothing changes."""
        rows = self.rows(node)
        predicted, losses = self._predicted[rows], self.losses[rows]
        self.cut(node)
        if_cut = self.losses[rows]
        self._leaves.discard(node)
        self._predicted[rows], self.losses[rows] = predicted, losses
        return if_cut

    def _set_leaves(self, node: Node, leaves: set[Node]) -> None:
        self._add_predictions(node, -1.0)
        self._leaves.discard(node)
        self._leaves |= leaves
        self._add_predictions(node, 1.0)
        rows = self.rows(node)
        self.losses[rows] = self._losses(rows)

    def _losses(self, rows: Ints | slice) -> Floats:
        return self._tree.losses(self._predicted[rows], self._data, rows)

    def _value(self, node: Node) -> Floats:
        return self._tree.value(node)

    def _add_predictions(self, top: Node, sign: float) -> None:
        """Add what a subtree predicts for its rows. A sign of −1 takes it back."""
        stack = [top]
        while stack:
            node = stack.pop()
            ending = self._reached.get(node) if node in self._leaves else self._unplaced.get(node)
            if ending:
                shares = ending.shares[:, None]
                self._predicted[ending.indices] += sign * shares * self._value(node)
            if node in self._reached and node not in self._leaves:
                stack.extend(node.children)


class FractionalErrors(PredictionCache):
    """Each part of a divided row is right or wrong by itself, as J48 counts its pruning set."""

    def _value(self, node: Node) -> Floats:
        return np.asarray(self._data.target.codes() == self._tree.label(node), np.float64)

    def _losses(self, rows: Ints | slice) -> Floats:
        predicted, classes = self._predicted[rows], self._data.target.values[rows].astype(np.intp)
        wrong = (1 - predicted[np.arange(len(classes)), classes]).round(FRACTION_DECIMALS)
        return wrong if self._data.weights is None else wrong * self._data.weights[rows]
