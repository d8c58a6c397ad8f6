"""How well trees predict."""

from collections.abc import Iterable, Sequence

import numpy as np

from dtree_core.data.dataset import Dataset, Floats, Ints
from dtree_core.trees.rows import Rows
from dtree_core.trees.tree import Node, Tree


def losses(tree: Tree, predicted: Floats, data: Dataset, at: Ints | slice = slice(None)) -> Floats:
    """For each row, its weight times: 1 if its class is wrong, or its squared error."""
    y = data.target.values[at]
    loss: Floats = (
        (tree.majority(predicted) != y) * 1.0 if data.classes else (predicted[:, 0] - y) ** 2
    )
    return loss if data.weights is None else loss * data.weights[at]


def total_loss(tree: Tree, data: Dataset) -> float:
    return float(losses(tree, tree.predict(data.features), data).sum())


def score(loss: Floats | float, data: Dataset) -> Floats:
    """Accuracy, or root mean squared error, from the loss summed over the rows."""
    mean = np.maximum(loss, 0.0) / (len(data) if data.weights is None else data.weights.sum())
    return 1 - mean if data.classes else np.sqrt(mean)


class Ledger:
    """Some rows' predictions, kept up to date as subtrees are cut. They go down the tree once."""

    def __init__(self, tree: Tree, data: Dataset) -> None:
        self._tree, self._data = tree, data
        self.reached: dict[Node, Rows] = {}
        self._ends: dict[Node, Rows] = {}
        self._cut: set[Node] = set()
        self._predicted = np.zeros((len(data), len(data.classes) or 1))
        for node, rows, ending in tree.visit(data.features):
            self.reached[node] = rows
            if ending:
                self._end(node, ending)
        self._loss = losses(tree, self._predicted, data)

    @property
    def loss(self) -> float:
        return float(self._loss.sum())

    def _end(self, node: Node, rows: Rows, sign: float = 1.0) -> None:
        self._ends[node] = rows
        self._predicted[rows.at] += sign * rows.shares[:, None] * self._tree.value(node)

    def cut(self, node: Node) -> None:
        stack = [node]
        while stack:  # take back what the subtree said
            below = stack.pop()
            if below in self._ends:
                self._end(below, self._ends[below], -1.0)
                del self._ends[below]
            if below in self.reached and below not in self._cut:
                self._cut.add(below)
                stack.extend(below.children)
        if rows := self.reached.get(node):
            self._end(node, rows)
            self._loss[rows.at] = losses(self._tree, self._predicted[rows.at], self._data, rows.at)


def path_scores(tree: Tree, path: Iterable[Sequence[Node]], data: Dataset) -> Floats:
    """The score after each group of cuts."""
    ledger, totals = Ledger(tree, data), []
    for cuts in path:
        for node in cuts:
            ledger.cut(node)
        totals.append(ledger.loss)
    return score(np.array(totals), data)
