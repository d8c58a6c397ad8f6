"""How well trees predict."""

import numpy as np

from dtree_core.data.dataset import Dataset, Floats, Ints
from dtree_core.trees.compilation.compiler import fastest
from dtree_core.trees.losses import NEVER, add_stage_losses, find_losses, find_successors
from dtree_core.trees.nodes import Node
from dtree_core.trees.pruning.cost_complexity import WeakestLinks
from dtree_core.trees.pruning.pruned_tree import PrunedTree
from dtree_core.trees.rows import Rows
from dtree_core.trees.tree import Tree


def row_losses(
    tree: Tree, predicted: Floats, data: Dataset, at: Ints | slice = slice(None)
) -> Floats:
    """For each row, its weight times: 1 if its class is wrong, or its squared error."""
    targets, predicted = np.array(data.target.values[at]), np.array(predicted, order="C")
    loss, tolerance = np.empty(len(targets)), tree.algorithm.convention.tolerance
    fastest(find_losses, len(loss))(predicted, targets, tree.class_order, tolerance, loss)
    return loss if data.weights is None else loss * data.weights[at]


def mean_loss(tree: Tree, data: Dataset) -> float:
    return float(row_losses(tree, tree.predict(data.features), data).sum()) / data.weight


def loss_to_score(loss: Floats | float, classes: bool) -> Floats:
    """Accuracy, or root mean squared error, from the loss a row."""
    mean = np.maximum(loss, 0.0)
    return np.asarray(1 - mean if classes else np.sqrt(mean))


class PredictionCache:
    """Some rows' predictions, kept up to date as subtrees are cut. They go down the tree once."""

    def __init__(self, pruned: PrunedTree, data: Dataset) -> None:
        self._tree, self._data = pruned.unpruned, data
        self._reached: dict[Node, Rows] = {}
        self._staying: dict[Node, Rows] = {}  # at a node that is split, for want of a branch
        self._leaves: set[Node] = set()
        for node, rows, ending in self._tree.visit(data.features):
            self._reached[node] = rows
            if not pruned.children(node):
                self._leaves.add(node)
            if ending and node.children:
                self._staying[node] = ending
        self._predicted = np.zeros((len(data), len(data.classes) or 1))
        self._say(self._predicted, self._tree.root, 1.0)
        self.losses = row_losses(self._tree, self._predicted, data)

    @property
    def loss(self) -> float:
        return float(self.losses.sum())

    def rows(self, node: Node) -> Ints:
        return self._reached[node].indices if node in self._reached else np.zeros(0, np.intp)

    def _say(self, predicted: Floats, top: Node, sign: float) -> None:
        """Add what a subtree predicts for its rows, or take it back."""
        stack = [top]
        while stack:
            node = stack.pop()
            ending = (self._reached if node in self._leaves else self._staying).get(node)
            if ending:
                predicted[ending.indices] += sign * ending.shares[:, None] * self._tree.value(node)
            if node in self._reached and node not in self._leaves:
                stack.extend(node.children)

    def _become(self, node: Node, leaves: set[Node]) -> None:
        self._say(self._predicted, node, -1.0)
        self._leaves.discard(node)
        self._leaves |= leaves
        self._say(self._predicted, node, 1.0)
        at = self.rows(node)
        self.losses[at] = row_losses(self._tree, self._predicted[at], self._data, at)

    def cut(self, node: Node) -> None:
        """Make a leaf of a node that is still on the tree."""
        if node in self._reached:
            self._become(node, {node})

    def split(self, node: Node) -> None:
        """Give a leaf its branches back, as leaves."""
        self._become(node, set(node.children))

    def losses_if_cut(self, node: Node) -> Floats:
        """Of the rows that reach the node."""
        at = self.rows(node)
        predicted, now = self._predicted[at], self.losses[at]
        self.cut(node)
        tried = self.losses[at]
        self._leaves.discard(node)
        self._predicted[at], self.losses[at] = predicted, now
        return tried


def stage_losses(pruned: PrunedTree, cut_at: Ints, n_stages: int, data: Dataset) -> Floats:
    """The loss a row at each stage, if each node of the arrays is cut at its own, or NEVER."""
    tree, arrays = pruned.unpruned, pruned.unpruned.nodes.arrays
    going = np.empty(len(cut_at), np.intp), np.empty(len(cut_at), np.intp)
    add = fastest(add_stage_losses, tree.work(len(data)))
    fastest(find_successors)(arrays.nodes, np.where(pruned.cut_mask(), 0, cut_at), *going)
    targets, weights = np.array(data.target.values), Rows.whole(len(data)).weights(data.weights)
    judge, room = (tree.class_order, tree.algorithm.convention.tolerance), tree.walk_buffers()
    by_node, changes = tree.values(), np.zeros(n_stages)
    for block, values in tree.blocks(data.features):
        add(arrays, by_node, going, (values, targets[block], weights[block]), judge, room, changes)
    return np.asarray(np.maximum(changes.cumsum(), 0.0) / data.weight)


def pruned_loss(pruned: PrunedTree, data: Dataset) -> Floats:
    """The loss a row of the draft as it stands, as one stage."""
    return stage_losses(pruned, np.full(len(pruned.unpruned.nodes.arrays.nodes), NEVER), 1, data)


def path_losses(pruned: PrunedTree, cuts: WeakestLinks, data: Dataset) -> Floats:
    """The loss a row at each stage of cost-complexity pruning."""
    cut_at, links = np.full(len(pruned.unpruned.nodes.arrays.nodes), NEVER), cuts.links[1:]
    cut_at[links["node"]] = links["stage"]
    return stage_losses(pruned, cut_at, len(cuts.alphas), data)
