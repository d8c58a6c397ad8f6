"""A leaf's conditions, merged column by column; and the nearest leaf that predicts otherwise."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice, pairwise, product
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Bools, Column, Floats
from dtree_core.data.notes import Refusal
from dtree_core.data.preprocessing.transforms import BinEdges, Identity, TargetMeans
from dtree_core.trees.nodes import Node
from dtree_core.trees.rows import branches
from dtree_core.trees.splits import ByMembership, ByThreshold, ByValue, Split, line_of
from dtree_core.trees.tree import Tree

MOST_TRIALS = 2000  # changed rows that are predicted, for each number of changes


class Interval(NamedTuple):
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
            math.nextafter(low.limit, math.inf) if low else math.nan,
        ]
        inside = [value for value in options if math.isfinite(value) and self.holds(value)]
        seen = [value for value in options[:2] if value in inside]
        return _closest(seen or inside[:1], x)


Condition = Interval | frozenset[int]
Conditions = dict[int, Condition]  # by column


def only_missing(condition: Condition) -> bool:
    """Whether no value meets it, so that it says "is missing"."""
    if isinstance(condition, Interval):
        return condition.low is not None and condition.low.threshold == math.inf
    return not condition


def _narrowed(tree: Tree, conditions: Conditions, split: Split, branch: int) -> Conditions:
    old, column = conditions.get(split.column), tree.data.features[split.column]
    new: Condition
    if isinstance(split, ByThreshold):
        new = old if isinstance(old, Interval) else Interval()
        new = new._replace(low=split) if branch else new._replace(high=split)
        if not branch and split.threshold == math.inf and isinstance(old, Interval) and old.high:
            new = old  # "has a value" adds nothing to a bound
    elif isinstance(split, ByValue) and not split.is_other(branch):
        new = frozenset([split.code(branch)])
        new = new & old if isinstance(old, frozenset) else new
    else:
        codes = column.codes().astype(float)
        new = frozenset(np.flatnonzero(branches(split, codes) == branch).tolist())
        new = new & old if isinstance(old, frozenset) else new
    return conditions | {split.column: new}


def is_mergeable(split: Split | None) -> bool:
    """Whether its conditions merge with others on a column. Fuzzy and oblique ones do not."""
    return not (line_of(split) or isinstance(split, ByMembership))


class MergedPath(NamedTuple):
    """The path to a node, summed up."""

    conditions: Conditions
    unmerged: tuple[Node, ...] = ()  # those under a fuzzy or oblique split
    had_missing: bool = False


class MergedPaths:
    """Works out each from its parent's, so that all the rules of a deep tree cost little."""

    def __init__(self, tree: Tree) -> None:
        self._tree, self._known = tree, dict[Node, MergedPath]()

    def to(self, node: Node) -> MergedPath:
        unknown = []
        while node.parent and node not in self._known:
            unknown.append(node)
            node = node.parent
        way = self._known.get(node) or MergedPath({})
        for below in reversed(unknown):
            assert below.parent and below.parent.split
            split, had_missing = below.parent.split, way.had_missing or below.parent.had_missing
            if is_mergeable(split):
                conditions = _narrowed(self._tree, way.conditions, split, below.branch)
                way = MergedPath(conditions, way.unmerged, had_missing)
            else:
                way = MergedPath(way.conditions, (*way.unmerged, below), had_missing)
            if below.children:
                self._known[below] = way
        return way


class FeatureChange(NamedTuple):
    column: int  # among the raw ones
    shown: Column  # what the condition is about
    condition: Condition
    value: float  # a raw value that meets it


class Counterfactual(NamedTuple):
    changes: list[FeatureChange]
    prediction: Floats


def _closest(values: Iterable[float], x: float) -> float:
    return min(values, key=lambda value: abs(value - x), default=math.nan)


class _Search:
    """Conditions here are by raw column: a target-encoded one can only change its category."""

    def __init__(self, tree: Tree, raw: Sequence[Column]) -> None:
        self.tree, self.raw, data = tree, raw, tree.data
        self.transforms = [transform for _, transform in data.transforms] or [Identity()] * len(raw)
        made = {source: j for j, (source, _) in enumerate(data.sources)}
        prepared = tree.prepared(raw)
        self.shown = [
            raw[i] if isinstance(self.transforms[i], TargetMeans) else prepared[j]
            for i, j in made.items()
        ]
        self.row = [float(column.values[0]) for column in self.shown]
        known = (x[~np.isnan(x)] for x in (data.features[j].values for j in made.values()))
        self.spread = [float(values.std()) if len(values) else 0.0 for values in known]

    def narrowed(self, conditions: Conditions, split: Split, branch: int) -> Conditions:
        source, i = self.tree.data.sources[split.column]
        old, transform = conditions.get(source), self.transforms[source]
        new: Condition
        if isinstance(transform, TargetMeans):
            routes = branches(split, np.array(list(transform.means.values())[i]))
            new = frozenset(np.flatnonzero(routes == branch).tolist())
            new = new & old if isinstance(old, frozenset) else new
        else:
            own = {} if old is None else {split.column: old}
            new = _narrowed(self.tree, own, split, branch)[split.column]
        return conditions | {source: new}

    def changes(self, conditions: Conditions) -> Iterator[FeatureChange]:
        for column, condition in conditions.items():
            x, transform = self.row[column], self.transforms[column]
            if condition.holds(x) if isinstance(condition, Interval) else x in condition:
                continue
            if isinstance(condition, frozenset):
                value = _closest(sorted(condition), x)
            elif levels := self.shown[column].levels:  # whole, though a filled gap may not be
                value = _closest(filter(condition.holds, range(len(levels))), x)
            else:
                value = condition.nearest(x)
            if isinstance(transform, BinEdges) and not math.isnan(
                value
            ):  # a bin holds its upper edge
                last = max(transform.edges, default=0.0)
                value = [*transform.edges, last + max(1.0, abs(last) * 1e-9)][int(value)]
            yield FeatureChange(column, self.shown[column], condition, value)

    def cost(self, changes: Sequence[FeatureChange]) -> tuple[int, float]:
        def move(change: FeatureChange) -> float:
            x = self.row[change.column]
            if math.isnan(x) or not isinstance(change.condition, Interval):
                return 1.0
            return abs(change.value - x) / (self.spread[change.column] or abs(x) or 1)

        return len(changes), sum(map(move, changes))

    def flipped(self, values: Floats, now: Floats) -> Bools:
        if self.tree.data.classes:
            return np.asarray(self.tree.majority(values) != self.tree.majority(now))
        return np.asarray(~np.isclose(values[..., 0], now[0], rtol=1e-12, atol=0))

    def to_a_leaf(self, now: Floats) -> Counterfactual | None:
        """The cheapest way to meet every condition of a leaf that predicts otherwise."""
        best, least = None, (math.inf, math.inf)
        stack: list[tuple[Node, Conditions]] = [(self.tree.root, {})]
        while stack:
            node, conditions = stack.pop()
            changes = list(self.changes(conditions))
            if len(changes) > least[0] or any(math.isnan(change.value) for change in changes):
                continue
            if split := node.split:
                below = node.children[::-1]
                stack += [(c, self.narrowed(conditions, split, c.branch)) for c in below]
            elif (
                changes and self.cost(changes) < least and self.flipped(self.tree.value(node), now)
            ):
                best, least = Counterfactual(changes, self.tree.value(node)), self.cost(changes)
        return best

    def moves(self) -> Iterator[list[FeatureChange]]:
        """For each column in use, a change to every value or range that the tree tells apart."""
        splits, sources = self.tree.splits(), self.tree.data.sources
        for column in sorted({sources[split.column][0] for split in splits}):
            cuts = {
                s.limit: s
                for s in splits
                if sources[s.column][0] == column and isinstance(s, ByThreshold)
                if s.limit < math.inf
            }
            ends = [None, *(cuts[limit] for limit in sorted(cuts)), None]
            cells: list[Condition] = [frozenset([c]) for c in self.shown[column].codes().tolist()]
            cells = cells or [Interval(*pair) for pair in pairwise(ends) if cuts]
            found = (change for cell in cells for change in self.changes({column: cell}))
            yield [change for change in found if not math.isnan(change.value)]

    def by_trial(self, now: Floats, most: int) -> Counterfactual | None:
        """Predict every way to change one column, then two, for as long as they are few."""
        moves = list(self.moves())
        for n in range(1, most + 1):
            every = (way for columns in combinations(moves, n) for way in product(*columns))
            ways = list(islice(every, MOST_TRIALS))
            if not ways:
                break
            rows = np.array([column.values[:1] for column in self.raw]).repeat(len(ways), 1)
            for i, way in enumerate(ways):
                for change in way:
                    rows[change.column, i] = change.value
            values = self.tree.predict(
                [replace(c, values=x) for c, x in zip(self.raw, rows, strict=True)]
            )
            if hits := np.flatnonzero(self.flipped(values, now)).tolist():
                best = min(hits, key=lambda i: self.cost(ways[i]))
                return Counterfactual(list(ways[best]), values[best])
            if len(ways) == MOST_TRIALS:
                break
        return None


def nearest_counterfactual(tree: Tree, features: Sequence[Column]) -> Counterfactual | None:
    """For one raw row: the fewest columns to change, then the shortest way, to another prediction.

    Distance is in each column's standard deviations, and a new category counts as one. A row that
    takes a branch without meeting its condition, as a gap does, may flip with fewer changes than
    any leaf asks for, so those are tried too.
    """
    if tree.algorithm.splits != "crisp":
        raise Refusal(f"no_view.flip_{tree.algorithm.splits}")
    search, now = _Search(tree, features), tree.predict(features)[0]
    best = search.to_a_leaf(now)
    if best and len(best.changes) == 1:
        return best
    return search.by_trial(now, len(best.changes) - 1 if best else 1) or best
