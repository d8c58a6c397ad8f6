"""A tree as it is drawn on a sheet, whether by the algorithm or by a student."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from dtree_core.data.dataset import Dataset, Ints
from dtree_core.trees.nodes import Node
from dtree_core.trees.rows import route
from dtree_core.trees.splits import Split
from dtree_core.trees.tree import Tree


@dataclass(eq=False)
class DrawnNode:
    """With neither a split nor a label, it has been left blank."""

    rows: Ints  # of the student's table
    split: Split | None = None
    label: int | None = None
    children: list["DrawnNode"] = field(default_factory=list)
    lacks_threshold: bool = False  # the student gave none, so the best one stands in

    def walk(self) -> Iterator["DrawnNode"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def paths(self, data: Dataset) -> list[list["DrawnNode"]]:
        """The nodes that each row passes. A path ends at a split that has no branch for its row."""
        paths: list[list[DrawnNode]] = [[] for _ in range(len(data))]
        stack = [(self, np.arange(len(data)))]
        while stack:
            node, rows = stack.pop()
            for row in rows:
                paths[row].append(node)
            if node.split:
                stack += zip(node.children, divide(node.split, data, rows), strict=True)
        return paths


def divide(split: Split, data: Dataset, rows: Ints) -> list[Ints]:
    """The rows of each branch."""
    branches = route(split, data.features, rows)
    return [rows[branches == branch] for branch in range(split.n_branches)]


def is_same_split(first: Split, second: Split, data: Dataset, rows: Ints) -> bool:
    """Whether two splits divide some rows alike, on the same column."""

    def groups(split: Split) -> set[tuple[int, ...]]:
        return {tuple(part) for part in divide(split, data, rows) if len(part)}

    return first.column == second.column and groups(first) == groups(second)


def drawn_tree(tree: Tree) -> DrawnNode:
    def drawn(node: Node, rows: Ints) -> DrawnNode:
        if not node.split:
            return DrawnNode(rows, label=tree.label(node))
        children = map(drawn, node.children, divide(node.split, tree.data, rows))
        return DrawnNode(rows, node.split, children=list(children))

    return drawn(tree.root, np.arange(len(tree.data)))


def class_counts(data: Dataset, rows: Ints) -> Ints:
    return np.bincount(data.class_codes[rows], minlength=len(data.classes))


@dataclass(frozen=True)
class PruningTrial:
    """Reduced-error pruning of the last split on the first validation row's path."""

    node: DrawnNode
    label: int  # that it would have as a leaf
    kept: list[int]  # each validation row's predicted class, with the split
    cut: list[int]  # and without it
    errors_kept: int
    errors_cut: int

    @property
    def verdict(self) -> str:
        return verdict_of(self.errors_kept, self.errors_cut)


def verdict_of(errors_kept: float, errors_cut: float) -> str:
    return "cut" if errors_cut <= errors_kept else "keep"


def pruning_trial(
    paths: list[list[DrawnNode]], classes: Ints, data: Dataset
) -> PruningTrial | None:
    """From the validation rows' paths and classes. None unless each path ends at a leaf."""
    kept = [path[-1].label for path in paths if path[-1].label is not None]
    if len(kept) < len(paths) or len(paths[0]) < 2:
        return None
    node = paths[0][-2]
    label = int(class_counts(data, node.rows).argmax())
    cut = [label if node in path else own for path, own in zip(paths, kept, strict=True)]
    errors_kept, errors_cut = (int((classes != labels).sum()) for labels in (kept, cut))
    return PruningTrial(node, label, kept, cut, errors_kept, errors_cut)
