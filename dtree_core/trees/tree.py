"""A tree and its nodes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

import numpy as np

from dtree_core.data.dataset import Column, Dataset, Floats, Ints
from dtree_core.trees.algorithm import Algorithm
from dtree_core.trees.conventions import Gaps
from dtree_core.trees.pacing import checkpoint
from dtree_core.trees.preparation import fill
from dtree_core.trees.rows import Division, Rows, divide, halve, join
from dtree_core.trees.splits import Split, columns_of

MANY_ROWS = 500  # a node with more is divided by itself, and smaller ones all together


class Reason(StrEnum):
    """Why a node is a leaf."""

    PURE = "pure"
    NO_COLUMNS = "no_columns"
    IDENTICAL = "identical"
    KNOWN_PURE = "known_pure"  # in each column that divides its rows, the known ones agree
    EMPTY = "empty"
    FRAGMENT = "fragment"  # gaps have left it less than one row
    SLIVERS = "slivers"  # its rows agree, but for slivers of rows that gaps have left
    NO_GAIN = "no_gain"
    RULED_OUT = "ruled_out"  # J48's rules leave no column
    NO_AVERAGE = "no_average"  # or none whose gain it would average
    MAX_DEPTH = "max_depth"
    MIN_SAMPLES_SPLIT = "min_samples_split"
    MIN_SAMPLES_LEAF = "min_samples_leaf"
    MAX_LEAF_NODES = "max_leaf_nodes"
    MIN_GAIN = "min_gain"
    MIN_IMPURITY_DECREASE = "min_impurity_decrease"
    PURITY = "purity"
    CP = "cp"
    PRUNED = "pruned"


@dataclass(slots=True, eq=False)
class Node:
    """Keeps no rows: they are found again by routing, so that memory follows the tree."""

    parent: "Node | None" = field(repr=False)
    branch: int  # its place among its parent's children
    depth: int
    tally: Floats  # for regression, measured from `mean`
    weight: float
    size: float  # its number of rows, which is its weight unless rows or classes have weights
    mean: float
    reason: Reason | None = None
    split: Split | None = None
    children: Sequence["Node"] = field(default=(), repr=False)
    n_candidates: int = 0
    forced: bool = False
    met_gaps: bool = False  # some training rows here had no value for its split, or a filled one
    id: int = -1  # nodes are numbered as they are opened
    first_step: int = -1
    last_step: int = -1  # the step that splits it, or makes it a leaf

    @property
    def voters(self) -> "Node":
        """The node whose rows decide this one's prediction: an empty branch asks its parent."""
        node = self
        while not node.weight and node.parent:
            node = node.parent
        return node

    def path(self) -> list["Node"]:
        """From the root down to this node."""
        nodes = [self]
        while nodes[-1].parent:
            nodes.append(nodes[-1].parent)
        return nodes[::-1]

    def address(self) -> tuple[int, ...]:
        """The branches that lead to it, which stay the same when other parts regrow."""
        return tuple(node.branch for node in self.path()[1:])

    def walk(self) -> Iterator["Node"]:
        """This node and all under it, parents first."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack.extend(reversed(node.children))


@dataclass(frozen=True, eq=False)
class Tree:
    data: Dataset  # the training rows, as the algorithm prepared them
    algorithm: Algorithm
    root: Node

    def leaves(self) -> list[Node]:
        return [node for node in self.root.walk() if not node.children]

    @cached_property
    def class_order(self) -> Ints:
        """The classes, in the order in which they win a tie."""
        classes = self.data.target
        return classes.sorted_codes() if self.algorithm.rules.sorted_classes else classes.codes()

    def majority(self, shares: Floats) -> Ints:
        """The likeliest class, along the last axis."""
        shares = shares.T[self.class_order]  # NumPy reduces a short last axis slowly
        tied = shares >= shares.max(0) - self.algorithm.rules.tolerance
        return np.asarray(self.class_order[tied.argmax(0)])

    def value(self, node: Node) -> Floats:
        """What a node predicts: the share of each class, or the mean."""
        voters = node.voters
        return voters.tally / voters.weight if self.data.classes else np.array([voters.mean])

    def label(self, node: Node) -> int:
        return int(self.majority(self.value(node)))

    def splits(self) -> list[Split]:
        """Every split, and every surrogate."""
        splits = [node.split for node in self.root.walk() if node.split]
        return splits + [
            s.split for each in splits if each.fallback for s in each.fallback.surrogates
        ]

    @cached_property
    def columns(self) -> list[int]:
        """Those that some split or surrogate asks about."""
        return sorted({column for split in self.splits() for column in columns_of(split)})

    def prepared(self, features: Sequence[Column]) -> Sequence[Column]:
        """New rows' columns, made ready as the training rows' were. Twice is the same as once."""
        return fill(self.data.replay(features), self.data.fills)

    def divide(
        self, nodes: Sequence[Node], features: Sequence[Column], parts: Sequence[Rows]
    ) -> Division:
        """Send new rows down some nodes' splits."""
        checkpoint()
        by_rows = self.algorithm.rules.gaps is Gaps.SURROGATES
        sizes = [
            child.size if by_rows else child.weight for node in nodes for child in node.children
        ]
        return divide(
            [node.split for node in nodes if node.split], features, parts, sizes=np.array(sizes)
        )

    def visit(self, features: Sequence[Column]) -> Iterator[tuple[Node, Rows, Rows | None]]:
        """Send rows down. Yield each node that some reach, its rows, and any that end there."""
        features = self.prepared(features)
        level = [(self.root, Rows(np.arange(len(features[0].values))))]
        while level:
            inner, level = level, []
            while inner:
                node, rows = inner.pop()
                if not node.split:
                    yield node, rows, rows
                elif len(rows.at) > MANY_ROWS and (parts := halve(node.split, features, rows)):
                    yield node, rows, None
                    inner += [
                        pair for pair in zip(node.children, parts, strict=True) if len(pair[1].at)
                    ]
                else:
                    level.append((node, rows))
            if not level:
                return
            children = [child for node, _ in level for child in node.children]
            division = self.divide(
                [node for node, _ in level], features, [rows for _, rows in level]
            )
            filled = np.diff(division.edges).tolist()
            for slot, (node, rows) in enumerate(level, len(children)):
                yield node, rows, division.part(slot) if filled[slot] else None
            level = [(child, division.part(i)) for i, child in enumerate(children) if filled[i]]

    def predict(self, features: Sequence[Column]) -> Floats:
        """For each row, the values of the nodes where it ends, weighted by its share in each."""
        ends = [(node, rows) for node, _, rows in self.visit(features) if rows]
        rows, lengths = join([rows for _, rows in ends])
        values, n = np.array([self.value(node) for node, _ in ends]), len(features[0].values)
        if rows.share is None:  # each row ends in one place
            end = np.empty(n, np.intp)
            end[rows.at] = np.arange(len(ends)).repeat(lengths)
            return values.take(end, axis=0)
        sums = [np.bincount(rows.at, v.repeat(lengths) * rows.share, n) for v in values.T]
        return np.array(sums, np.float64).T
