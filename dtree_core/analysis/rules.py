"""A leaf's conditions, merged column by column; and the nearest leaf that predicts otherwise."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Column
from dtree_core.trees.splits import ByThreshold, Split
from dtree_core.trees.tree import Node, Tree


class Range(NamedTuple):
    """Above one threshold, and up to another."""

    low: ByThreshold | None = None
    high: ByThreshold | None = None

    def holds(self, x: float) -> bool:
        return (
            (self.low.limit if self.low else -math.inf)
            < x
            <= (self.high.limit if self.high else math.inf)
        )

    def nearest(self, x: float) -> float:
        """A value within it, from the training rows where that is possible."""
        low, high = self.low, self.high
        options = [
            low.above if low else math.nan,
            high.below if high else math.nan,
            high.limit if high else 0.0,
        ]
        inside = [value for value in options if math.isfinite(value) and self.holds(value)][:2]
        return min(inside, key=lambda value: abs(value - x), default=math.nan)


Condition = Range | frozenset[int]
Conditions = dict[int, Condition]  # by column


def _narrowed(tree: Tree, conditions: Conditions, split: Split, branch: int) -> Conditions:
    old, column = conditions.get(split.column), tree.data.features[split.column]
    new: Condition
    if isinstance(split, ByThreshold):
        new = old if isinstance(old, Range) else Range()
        new = new._replace(low=split) if branch else new._replace(high=split)
        if not branch and split.threshold == math.inf and isinstance(old, Range) and old.high:
            new = old  # "has a value" adds nothing to a bound
    else:
        new = frozenset(
            np.flatnonzero(split.route(column.codes().astype(float)) == branch).tolist()
        )
        new = new & old if isinstance(old, frozenset) else new
    return conditions | {split.column: new}


def rule(tree: Tree, node: Node) -> Conditions:
    conditions: Conditions = {}
    for below in node.path()[1:]:
        assert below.parent and below.parent.split
        conditions = _narrowed(tree, conditions, below.parent.split, below.branch)
    return conditions


class Change(NamedTuple):
    column: int
    condition: Condition
    value: float  # one that meets it


class Flip(NamedTuple):
    changes: list[Change]
    leaf: Node


def _changes(conditions: Conditions, row: Sequence[float]) -> Iterator[Change]:
    for column, condition in conditions.items():
        x = row[column]
        if isinstance(condition, Range) and not condition.holds(x):
            yield Change(column, condition, condition.nearest(x))
        elif isinstance(condition, frozenset) and x not in condition:
            yield Change(column, condition, min(condition, default=math.nan))


def smallest_flip(tree: Tree, features: Sequence[Column]) -> Flip | None:
    """For one row: the fewest columns to change, and then the shortest way, to another prediction.

    Distance is in each column's standard deviations, and a new category counts as one. A gap on
    the new path has to be filled, which is a change too.
    """
    now = tree.predict(features)[0]
    row = [float(column.values[0]) for column in tree.prepared(features)]
    known = (column.values[~np.isnan(column.values)] for column in tree.data.features)
    spread = [float(values.std()) if len(values) else 0.0 for values in known]

    def cost(changes: list[Change]) -> tuple[int, float]:
        moves = (
            abs(c.value - row[c.column]) / (spread[c.column] or abs(row[c.column]) or 1)
            if isinstance(c.condition, Range) and not math.isnan(row[c.column])
            else 1.0
            for c in changes
        )
        return len(changes), sum(moves)

    best, least = None, (math.inf, math.inf)
    stack: list[tuple[Node, Conditions]] = [(tree.root, {})]
    while stack:
        node, conditions = stack.pop()
        changes = list(_changes(conditions, row))
        if len(changes) > least[0] or any(math.isnan(change.value) for change in changes):
            continue
        if split := node.split:
            stack += [
                (c, _narrowed(tree, conditions, split, c.branch)) for c in node.children[::-1]
            ]
            continue
        same = (
            tree.label(node) == tree.majority(now)
            if tree.data.classes
            else tree.value(node)[0] == now[0]
        )
        if changes and not same and cost(changes) < least:
            best, least = Flip(changes, node), cost(changes)
    return best
