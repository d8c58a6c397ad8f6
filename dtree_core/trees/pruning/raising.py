"""Subtree raising: a node's largest branch takes its place, and gets all of its rows."""

import numpy as np

from dtree_core.data.dataset import drop_missing
from dtree_core.trees.arrays import NONE, TreeArrays, at_least
from dtree_core.trees.compilation.compiler import fastest, prepare_for
from dtree_core.trees.grouping import group_rows
from dtree_core.trees.nodes import Node, nodes_under, pack
from dtree_core.trees.packing import Packer
from dtree_core.trees.pruning.error_estimates import Confidence, TrainingArrays, subtree_estimate
from dtree_core.trees.pruning.pruned_tree import PrunedTree
from dtree_core.trees.reasons import LeafReason
from dtree_core.trees.rows import Partition, Rows, branches, partition_rows, route
from dtree_core.trees.splits import ByValue, Split, columns_of
from dtree_core.trees.tree import stacked


class SubtreeRaiser:
    """Keeps a copy of the pruned tree in arrays, on which raising a branch is tried."""

    def __init__(self, pruned: PrunedTree, confidence: Confidence) -> None:
        self._pruned, self._data, self._confidence = pruned, pruned.data, confidence
        data, grown = pruned.data, pruned.unpruned
        prepare_for(grown.work(len(data)) * grown.depth)
        self._tree = grown.nodes.arrays.copy()
        self._tree.nodes["split"][pruned.cut_mask()] = NONE
        self._indexes, self._lengths = dict(grown.nodes.indexes()), list(map(len, self._tree))
        self._next_id = len(self._indexes)
        by_value = Packer()
        for i, column in enumerate(data.features):
            by_value.add(ByValue(i, len(column.labels or ())))
        self._table = TrainingArrays(
            stacked(data.features, grown.columns),
            np.array(data.target.values),
            Rows.whole(len(data)).weights(data.weights),
            by_value.arrays(),
        )

    def rows_for_raising(self, node: Node, rows: Rows) -> dict[Node, Rows]:
        """The rows of each child that has grandchildren. No other has a branch to raise."""
        children = self._pruned.children
        deep = [child for child in children(node) if any(map(children, children(child)))]
        if not deep:
            return {}
        split = int(self._tree.nodes["split"][self._indexes[node]])
        missing_branch = int(self._tree.splits["missing_branch"][split])
        values, weights = self._table.values, self._table.weights
        groups = fastest(group_rows)(self._tree, split, missing_branch, values, weights, *rows)
        return {child: Partition(groups).branch_rows(child.branch) for child in deep}

    def cut(self, node: Node) -> None:
        self._tree.nodes["split"][self._indexes[node]] = NONE

    def estimate(self, branch: Node, rows: Rows) -> float:
        """The estimated errors of a branch's subtree, if it gets these rows."""
        estimate = fastest(subtree_estimate)
        top = self._indexes[branch]
        return float(estimate(self._tree, top, self._table, *rows, self._confidence))

    def raise_branch(self, node: Node, branch: Node, rows: Rows) -> Node:
        """A copy of the branch's subtree in the node's place, recounted on the node's rows."""
        top = node.copy(node.parent)
        stack = [(branch, top, rows)]
        while stack:
            old, new, rows = stack.pop()
            assert old.split
            new.split, sources = self._resplit(old, rows)
            new.had_missing, new.children = self._has_missing(new.split, rows), []
            partition = partition_rows(new.split, self._data.features, rows, self._data.weights)
            for place, source in enumerate(sources):
                own = partition.branch_rows(place)
                new.children.append(child := self._recounted(source, new, place, own))
                if self._pruned.children(source):
                    child.reason = None
                    stack.append((source, child, own))
        self._replace(node, top)
        return top

    def _resplit(self, old: Node, rows: Rows) -> tuple[Split, list[Node]]:
        """The split for the new rows, and the old child that each of its branches copies."""
        split, children = old.split, list(self._pruned.children(old))
        assert split
        if not (isinstance(split, ByValue) and split.listed):
            return split, children
        values = self._data.features[split.column].values[rows.indices]
        present = np.unique(drop_missing(values)).astype(np.intp).tolist()
        new = ByValue.of(split.column, split.n_values, {*present, *split.listed})
        codes = np.array([new.code(branch) for branch in range(new.n_branches)], np.float64)
        sources = [children[branch] for branch in branches(split, codes)]
        for place in [i for i, source in enumerate(sources) if source is children[-1]][:-1]:
            sources[place] = sources[place].copy(None)  # a value that leaves the others
            sources[place].id, self._next_id = self._next_id, self._next_id + 1
        return new, sources

    def _has_missing(self, split: Split, rows: Rows) -> bool:
        if self._data.filled:
            return not set(columns_of(split)).isdisjoint(self._data.filled)
        own = route(split._replace(fallback=None), self._data.features, rows.indices)
        return bool((own == split.n_branches).any())

    def _recounted(self, source: Node, parent: Node, place: int, rows: Rows) -> Node:
        """A copy of a node as a leaf, with the counts of these rows."""
        data, weights = self._data, rows.weights(self._data.weights)
        labels = data.target.values[rows.indices].astype(np.intp)
        tally = np.bincount(labels, weights, len(data.classes)).astype(np.float64)
        weight, size = float(weights.sum()), float(rows.shares.sum())
        node = Node(parent, place, parent.depth + 1, tally, weight, size, 0.0)
        node.id, node.first_step, node.last_step = source.id, source.first_step, source.last_step
        if np.count_nonzero(tally) > 1:
            node.reason = LeafReason.PRUNED
        else:
            node.reason = LeafReason.PURE if weight else LeafReason.EMPTY
        return node

    def _replace(self, old: Node, top: Node) -> None:
        """Append the new subtree to the arrays, and put its top in the old node's record."""
        nodes = nodes_under(top).objects
        added, (n_nodes, _, n_splits, n_entries) = pack(nodes), self._lengths
        added.nodes["first_child"] += n_nodes
        added.nodes["split"][added.nodes["split"] != NONE] += n_splits
        added.splits["first_entry"] += n_entries
        arrays = []
        for i, (array, more) in enumerate(zip(self._tree, added, strict=True)):
            start, end = self._lengths[i], self._lengths[i] + len(more)
            arrays.append(at_least(array, end))
            arrays[i][start:end], self._lengths[i] = more, end
        self._tree = TreeArrays._make(arrays)
        self._indexes.update(zip(nodes, range(n_nodes, n_nodes + len(nodes)), strict=True))
        self._indexes[top] = self._indexes[old]
        self._tree.nodes[self._indexes[top]] = added.nodes[0]
