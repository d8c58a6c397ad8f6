"""A trained tree, and its predictions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dtree_core.data.dataset import Column, Dataset, Floats, Ints
from dtree_core.trees.algorithm import Algorithm
from dtree_core.trees.arrays import NONE, THRESHOLD, TreeArrays
from dtree_core.trees.cancellation import checkpoint
from dtree_core.trees.compilation.compiler import fastest
from dtree_core.trees.criteria import risk
from dtree_core.trees.grouping import group_rows
from dtree_core.trees.losses import find_likeliest, find_losses
from dtree_core.trees.nodes import GrownNodes, Node, Nodes
from dtree_core.trees.preparation import fill
from dtree_core.trees.routing import (
    WalkBuffers,
    add_predictions,
    add_to_ends,
    missing_branch_of_new_row,
)
from dtree_core.trees.rows import Partition, Rows, partition_new_rows
from dtree_core.trees.splits import Split, with_surrogates

BLOCK_ROWS = 4096  # go down the tree together, and stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Tree:
    data: Dataset  # the training rows, as the algorithm prepared them
    algorithm: Algorithm
    nodes: Nodes

    @classmethod
    def of_arrays(cls, data: Dataset, algorithm: Algorithm, arrays: TreeArrays) -> "Tree":
        """From arrays that the builder has finished."""
        return cls(data, algorithm, GrownNodes.finished(data, algorithm, arrays))

    @property
    def root(self) -> Node:
        return self.nodes.root

    def leaves(self) -> list[Node]:
        return [node for node in self.root.walk() if not node.children]

    @property
    def n_nodes(self) -> int:
        """Every empty branch counts, drawn or not, as it does in `n_leaves`."""
        return int(self.nodes.arrays.nodes["n_leaves"].sum())

    @property
    def n_leaves(self) -> int:
        records = self.nodes.arrays.nodes
        return int(records["n_leaves"][records["split"] == NONE].sum())

    @property
    def depth(self) -> int:
        return int(self.nodes.arrays.nodes["depth"].max())

    @cached_property
    def class_order(self) -> Ints:
        """The classes, in the order in which they win a tie."""
        target, is_sorted = self.data.target, self.algorithm.convention.sorted_classes
        return target.sorted_codes() if is_sorted else target.codes()

    def majority(self, shares: Floats) -> Ints:
        """The likeliest class, along the last axis."""
        lines = np.array(shares, np.float64, order="C", ndmin=2)
        labels, tolerance = np.empty(len(lines), np.intp), self.algorithm.convention.tolerance
        fastest(find_likeliest, len(lines))(lines, self.class_order, tolerance, labels)
        return labels.reshape(shares.shape[:-1])

    def value(self, node: Node) -> Floats:
        """What a node predicts: the share of each class, or the mean."""
        source = node.prediction_node
        if not self.data.classes:
            return np.array([source.mean])
        return self._shares(source.tally, source.weight)

    def _shares(self, tally: Floats, weight: Floats | float) -> Floats:
        if self.algorithm.laplace:
            return (tally + 1) / (weight + len(self.data.classes))
        return tally / weight

    def values(self) -> Floats:
        """The `value` of every node, in the order of the arrays."""
        records, tallies, *_ = self.nodes.arrays
        source = np.arange(len(records))
        while len(empty := np.flatnonzero(records["weight"][source] == 0)):
            source[empty] = records["parent"][source[empty]]
        if self.data.classes:
            return self._shares(tallies[source], records["weight"][source, None])
        return np.asarray(records["mean"][source, None])

    def label(self, node: Node) -> int:
        """The class that a node predicts."""
        return int(self.majority(self.value(node)))

    def risk(self, node: Node) -> float:
        """A node's training errors as a leaf: the weight it gets wrong, or its squared error."""
        return float(risk(bool(self.data.classes), node.tally))

    def risks(self) -> Floats:
        """Every node's training errors as a leaf, in the order of the arrays."""
        return np.array(risk(bool(self.data.classes), self.nodes.arrays.tallies.T))

    def losses(self, predicted: Floats, data: Dataset, rows: Ints | slice = slice(None)) -> Floats:
        """For each row, its weight times: 1 if its class is wrong, or its squared error."""
        targets, predicted = np.array(data.target.values[rows]), np.array(predicted, order="C")
        losses, tolerance = np.empty(len(targets)), self.algorithm.convention.tolerance
        fastest(find_losses, len(losses))(predicted, targets, self.class_order, tolerance, losses)
        return losses if data.weights is None else losses * data.weights[rows]

    def mean_loss(self, data: Dataset, predicted: Floats | None = None) -> float:
        """The error rate or mean squared error of some predictions: by default, this tree's."""
        if predicted is None:
            predicted = self.predict(data.features)
        return float(self.losses(predicted, data).sum()) / data.weight

    def splits(self) -> list[Split]:
        """Every split, and every surrogate."""
        splits = [node.split for node in self.root.walk() if node.split]
        return [each for split in splits for each in with_surrogates(split)]

    def split_columns(self, surrogates: bool) -> list[int]:
        """The columns that the splits use, or else those that their surrogates use."""
        nodes, _, splits, entries = self.nodes.arrays
        indexes = nodes["split"][nodes["split"] != NONE]
        if surrogates:
            counts = splits["n_surrogates"][indexes]
            nth = [indexes[counts >= n] + n for n in range(1, counts.max(initial=0) + 1)]
            indexes = np.concatenate([indexes[:0], *nth])
        own = splits[indexes]
        oblique = (own["kind"] == THRESHOLD) & (own["n_entries"] > 0)
        columns = set(np.unique(own["column"][~oblique]).tolist())
        for first, n in own[oblique][["first_entry", "n_entries"]].tolist():
            columns.update(entries["key"][first : first + n].tolist())
        return sorted(columns)

    @cached_property
    def columns(self) -> list[int]:
        """The columns that any split or surrogate uses."""
        return sorted({*self.split_columns(False), *self.split_columns(True)})

    def prepared(self, features: Sequence[Column]) -> Sequence[Column]:
        """New rows' columns, prepared as the training rows' were. Twice is the same as once."""
        return fill(self.data.transform(features), self.data.fills)

    def divide(self, node: Node, features: Sequence[Column], rows: Rows) -> Partition:
        """Send new rows down a node's split."""
        assert node.split
        by_rows = node.split.fallback and node.split.fallback.larger
        sizes = np.array([child.size if by_rows else child.weight for child in node.children])
        return partition_new_rows(node.split, features, rows, sizes)

    def visit(
        self, features: Sequence[Column], least: float = 0.0
    ) -> Iterator[tuple[Node, Rows, Rows | None]]:
        """Send rows down. Yield each node that some reach, its rows, and any that end there.

        Nodes that had fewer than `least` training rows are left out.
        """
        arrays, objects = self.nodes.arrays, self.nodes.objects
        values = stacked(self.prepared(features), self.columns)
        everything, fractions = Rows.whole(values.shape[1]), arrays.nodes["fraction"].copy()
        group = fastest(group_rows, self.work(values.shape[1]))
        stack: list[tuple[int, Partition | None]] = [(0, None)]
        while stack:
            index, above = stack.pop()
            if (node := objects[index]).size < least:
                continue
            rows = above.branch_rows(node.branch) if above else everything
            if not len(rows.indices):
                continue
            if not node.split:
                yield node, rows, rows
                continue
            checkpoint()
            record = arrays.nodes[index]
            split, first = int(record["split"]), int(record["first_child"])
            missing_branch = missing_branch_of_new_row(arrays, record)
            groups = group(arrays, split, missing_branch, values, everything.shares, *rows)
            own_fractions = fractions[first : first + len(node.children)]
            partition = Partition(groups._replace(fractions=own_fractions))
            staying = partition.staying
            yield node, rows, staying if len(staying.indices) else None
            stack += [(first + branch, partition) for branch in reversed(partition.taken())]

    def work(self, n_rows: int) -> float:
        """About how many splits so many rows pass through."""
        return n_rows * float(np.log2(len(self.nodes.arrays.nodes)))

    def blocks(self, features: Sequence[Column]) -> Iterator[tuple[slice, Floats]]:
        """New rows, a few at a time, as [column, row]."""
        features = self.prepared(features)
        for start in range(0, len(features[0].values), BLOCK_ROWS):
            checkpoint()
            block = slice(start, start + BLOCK_ROWS)
            yield block, stacked(features, self.columns, block)

    def walk_buffers(self) -> WalkBuffers:
        n = len(self.nodes.arrays.nodes) + 1
        starts, moving = np.empty(BLOCK_ROWS, np.intp), np.empty(BLOCK_ROWS, np.uint32)
        return WalkBuffers(starts, moving, np.empty(n, np.intp), np.empty(n))

    def predict(self, features: Sequence[Column]) -> Floats:
        """For each row, the values of the nodes where it ends, weighted by its share in each."""
        n, by_node, buffers = len(features[0].values), self.values(), self.walk_buffers()
        predicted, add = np.zeros((n, by_node.shape[1])), fastest(add_predictions, self.work(n))
        for block, values in self.blocks(features):
            add(self.nodes.arrays, values, by_node, predicted[block], buffers)
        return predicted

    def sum_at_ends(self, features: Sequence[Column], by_row: Floats) -> Floats:
        """[node, sum]: the amounts of the rows that end at each node, times their shares there."""
        sums = np.zeros((len(self.nodes.arrays.nodes), by_row.shape[1]))
        buffers = self.walk_buffers()
        add = fastest(add_to_ends, self.work(len(by_row)))
        for block, values in self.blocks(features):
            add(self.nodes.arrays, values, by_row[block], sums, buffers)
        return sums


def stacked(features: Sequence[Column], wanted: Sequence[int], rows: slice = slice(None)) -> Floats:
    """Columns as one array [column, row]. Only the wanted ones are filled in."""
    values = np.empty((len(features), len(features[0].values[rows])))
    for column in wanted:
        values[column] = features[column].values[rows]
    return values
