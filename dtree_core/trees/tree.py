"""A tree and its nodes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from dtree_core.data.dataset import Column, Dataset, Floats
from dtree_core.trees.algorithm import TIE, Algorithm
from dtree_core.trees.splits import Rows, Split, divide


class Reason(StrEnum):
    """Why a node is a leaf."""

    PURE = "pure"
    NO_COLUMNS = "no_columns"
    IDENTICAL = "identical"
    EMPTY = "empty"
    FRAGMENT = "fragment"  # gaps have left it less than one row
    MAX_DEPTH = "max_depth"
    MIN_SAMPLES_SPLIT = "min_samples_split"
    MIN_SAMPLES_LEAF = "min_samples_leaf"
    MAX_LEAF_NODES = "max_leaf_nodes"
    PRUNED = "pruned"


@dataclass(slots=True, eq=False)
class Node:
    """Keeps no rows: they are found again by routing, so that memory follows the tree."""

    parent: "Node | None" = field(repr=False)
    branch: int  # its place among its parent's children
    depth: int
    tally: Floats  # for regression, measured from `mean`
    weight: float
    mean: float = 0.0
    id: int = -1  # nodes are numbered as they are opened
    split: Split | None = None
    children: Sequence["Node"] = field(default=(), repr=False)
    reason: Reason | None = None
    first_step: int = -1
    last_step: int = -1  # the step that splits it, or makes it a leaf

    @property
    def voters(self) -> "Node":
        """The node whose rows decide this one's prediction: an empty branch asks its parent."""
        return self if self.weight or self.parent is None else self.parent

    def path(self) -> list["Node"]:
        """From the root down to this node."""
        nodes = [self]
        while nodes[-1].parent:
            nodes.append(nodes[-1].parent)
        return nodes[::-1]

    def walk(self) -> Iterator["Node"]:
        """This node and all under it, parents first."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack.extend(reversed(node.children))


def majority(weights: Floats) -> np.ndarray[tuple[int, ...], np.dtype[np.intp]]:
    """The heaviest class, along the last axis. The first wins a tie."""
    top = weights.max(-1, keepdims=True)
    return np.asarray((weights >= top * (1 - TIE)).argmax(-1))


@dataclass(frozen=True, eq=False)
class Tree:
    data: Dataset
    algorithm: Algorithm
    root: Node

    def leaves(self) -> list[Node]:
        return [node for node in self.root.walk() if not node.children]

    def value(self, node: Node) -> Floats:
        """What a node predicts: the share of each class, or the mean."""
        voters = node.voters
        return voters.tally / voters.weight if self.data.classes else np.array([voters.mean])

    def label(self, node: Node) -> int:
        return int(majority(node.voters.tally))

    def visit(self, features: Sequence[Column]) -> Iterator[tuple[Node, Rows]]:
        """Send rows down the tree, and yield each node that some reach, parents first."""
        stack = [(self.root, Rows(np.arange(len(features[0].values))))]
        while stack:
            node, rows = stack.pop()
            if len(rows.at):
                yield node, rows
                if node.split:
                    sizes = [child.weight for child in node.children]
                    parts = divide(node.split, features, rows, sizes)
                    stack.extend(zip(node.children, parts, strict=True))

    def predict(self, features: Sequence[Column]) -> Floats:
        """For each row, the values of the leaves that it reaches, weighted by its share in each."""
        result = np.zeros((len(features[0].values), len(self.data.classes) or 1))
        for node, rows in self.visit(features):
            if not node.children:
                result[rows.at] += rows.shares[:, None] * self.value(node)
        return result
