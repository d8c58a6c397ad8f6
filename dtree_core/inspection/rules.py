"""The conditions on the path to a node, merged into one for each column."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Column
from dtree_core.trees.nodes import Node
from dtree_core.trees.rows import branches
from dtree_core.trees.splits import ByMembership, ByThreshold, ByValue, Split, line_of
from dtree_core.trees.tree import Tree


class Interval(NamedTuple):
    """The numbers above one threshold, and up to another."""

    low: ByThreshold | None = None
    high: ByThreshold | None = None

    def holds(self, x: float) -> bool:
        above_low = self.low is None or x > self.low.limit
        below_high = self.high is None or x <= self.high.limit
        return above_low and below_high and not math.isnan(x)


Condition = Interval | frozenset[int]  # on numbers, or the codes of some categories
Conditions = dict[int, Condition]  # by column


def only_missing(condition: Condition) -> bool:
    """Whether no value meets a condition, so that it says "is missing"."""
    if isinstance(condition, Interval):
        return condition.low is not None and condition.low.threshold == math.inf
    return not condition


def narrowed(old: Condition | None, column: Column, split: Split, branch: int) -> Condition:
    """A column's condition so far, merged with that of one more branch."""
    if isinstance(split, ByThreshold):
        interval = old if isinstance(old, Interval) else Interval()
        if branch == 1:
            return interval._replace(low=split)
        if split.threshold == math.inf and interval.high:
            return interval  # "has a value" adds nothing to an upper bound
        return interval._replace(high=split)
    if isinstance(split, ByValue) and not split.is_other(branch):
        return intersected(old, [split.code(branch)])
    taken = branches(split, column.codes().astype(float)) == branch
    return intersected(old, np.flatnonzero(taken).tolist())


def intersected(old: Condition | None, codes: Iterable[int]) -> frozenset[int]:
    return old.intersection(codes) if isinstance(old, frozenset) else frozenset(codes)


def is_mergeable(split: Split | None) -> bool:
    """Whether a split's conditions merge with others on its column."""
    return not (line_of(split) or isinstance(split, ByMembership))


class MergedPath(NamedTuple):
    """The merged conditions that lead to a node."""

    conditions: Conditions
    unmerged: tuple[Node, ...] = ()  # those under a fuzzy or oblique split
    had_missing: bool = False


class MergedPaths:
    """Works each path out from its parent's, so that all the rules of a deep tree cost little."""

    def __init__(self, tree: Tree) -> None:
        self._tree, self._known = tree, dict[Node, MergedPath]()

    def to(self, node: Node) -> MergedPath:
        unknown = []
        while node.parent and node not in self._known:
            unknown.append(node)
            node = node.parent
        path = self._known.get(node) or MergedPath({})
        for child in reversed(unknown):
            path = self._extended(path, child)
            if child.children:
                self._known[child] = path
        return path

    def _extended(self, path: MergedPath, child: Node) -> MergedPath:
        assert child.parent and child.parent.split
        split, had_missing = child.parent.split, path.had_missing or child.parent.had_missing
        if not is_mergeable(split):
            return MergedPath(path.conditions, (*path.unmerged, child), had_missing)
        old, column = path.conditions.get(split.column), self._tree.data.features[split.column]
        conditions = path.conditions | {split.column: narrowed(old, column, split, child.branch)}
        return MergedPath(conditions, path.unmerged, had_missing)
