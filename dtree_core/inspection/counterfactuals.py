"""The smallest change to a row that changes its prediction."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice, pairwise, product
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Bools, Column, Floats
from dtree_core.data.notes import Refusal
from dtree_core.data.preprocessing.transforms import BinEdges, Identity, TargetMeans
from dtree_core.inspection.rules import Condition, Conditions, Interval, intersected, narrowed
from dtree_core.trees.nodes import Node
from dtree_core.trees.rows import branches
from dtree_core.trees.splits import ByThreshold, Split
from dtree_core.trees.tree import Tree

MAX_TRIALS = 2000  # changed rows that are predicted, for each number of changes


class FeatureChange(NamedTuple):
    column: int  # among the table's own features
    shown: Column  # what the condition is about
    condition: Condition
    value: float  # a raw value that meets it


class Counterfactual(NamedTuple):
    changes: list[FeatureChange]
    prediction: Floats


def nearest_counterfactual(tree: Tree, row: Sequence[Column]) -> Counterfactual | None:
    """The fewest columns to change, and then the shortest distance, to another prediction.

    Distance is in each column's standard deviations, and a new category counts as one. A row that
    takes a branch without meeting its condition, as with a missing value, may need fewer changes
    than any leaf asks for, so those are tried too.
    """
    if tree.algorithm.splits != "crisp":
        raise Refusal(f"no_view.flip_{tree.algorithm.splits}")
    search = _CounterfactualSearch(tree, row)
    best = search.over_leaves()
    if best and len(best.changes) == 1:
        return best
    return search.by_trial(len(best.changes) - 1 if best else 1) or best


def _closest(values: Iterable[float], x: float) -> float:
    return min(values, key=lambda value: abs(value - x), default=math.nan)


def _nearest_inside(interval: Interval, x: float) -> float:
    """A value in the interval: one that a training row has, where that is possible."""
    low, high = interval
    seen = [low.above if low else math.nan, high.below if high else math.nan]
    edges = [high.limit if high else 0.0, math.nextafter(low.limit, math.inf) if low else math.nan]

    def inside(values: list[float]) -> list[float]:
        return [value for value in values if math.isfinite(value) and interval.holds(value)]

    return _closest(inside(seen) or inside(edges)[:1], x)


class _CounterfactualSearch:
    """Conditions here are by the table's own columns: a target-encoded one changes its category."""

    def __init__(self, tree: Tree, raw: Sequence[Column]) -> None:
        self.tree, self.raw, self.prediction = tree, raw, tree.predict(raw)[0]
        data, prepared = tree.data, tree.prepared(raw)
        self.transforms = [transform for _, transform in data.transforms] or [Identity()] * len(raw)
        made_from = {source: j for j, (source, _) in enumerate(data.sources)}
        self.shown, self.spread = [], []
        for i, j in made_from.items():
            self.shown.append(
                raw[i] if isinstance(self.transforms[i], TargetMeans) else prepared[j]
            )
            known = data.features[j].known_values
            self.spread.append(float(known.std()) if len(known) else 0.0)
        self.row = [float(column.values[0]) for column in self.shown]

    def over_leaves(self) -> Counterfactual | None:
        """The cheapest way to meet every condition of a leaf that predicts otherwise."""
        best, least = None, (math.inf, math.inf)
        stack: list[tuple[Node, Conditions]] = [(self.tree.root, {})]
        while stack:
            node, conditions = stack.pop()
            changes = list(self._changes(conditions))
            if len(changes) > least[0] or any(math.isnan(change.value) for change in changes):
                continue
            if node.split:
                for child in reversed(node.children):
                    stack.append((child, self._narrowed(conditions, node.split, child.branch)))
            elif changes and self._cost(changes) < least and self._differs(self.tree.value(node)):
                best, least = Counterfactual(changes, self.tree.value(node)), self._cost(changes)
        return best

    def by_trial(self, most_changes: int) -> Counterfactual | None:
        """Predict every way to change one column, then two, for as long as the ways are few."""
        by_column = list(self._single_changes())
        for n in range(1, most_changes + 1):
            every = (way for columns in combinations(by_column, n) for way in product(*columns))
            ways = list(islice(every, MAX_TRIALS))
            if not ways:
                break
            rows = np.array([column.values[:1] for column in self.raw]).repeat(len(ways), 1)
            for i, way in enumerate(ways):
                for change in way:
                    rows[change.column, i] = change.value
            changed = [replace(c, values=x) for c, x in zip(self.raw, rows, strict=True)]
            predicted = self.tree.predict(changed)
            if hits := np.flatnonzero(self._differs(predicted)).tolist():
                best = min(hits, key=lambda i: self._cost(ways[i]))
                return Counterfactual(list(ways[best]), predicted[best])
            if len(ways) == MAX_TRIALS:
                break
        return None

    def _narrowed(self, conditions: Conditions, split: Split, branch: int) -> Conditions:
        source, nth = self.tree.data.sources[split.column]
        old, transform = conditions.get(source), self.transforms[source]
        if isinstance(transform, TargetMeans):
            taken = branches(split, np.array(list(transform.means.values())[nth])) == branch
            return conditions | {source: intersected(old, np.flatnonzero(taken).tolist())}
        column = self.tree.data.features[split.column]
        return conditions | {source: narrowed(old, column, split, branch)}

    def _changes(self, conditions: Conditions) -> Iterator[FeatureChange]:
        """One for each condition that the row does not meet. Its value is NaN if none can."""
        for column, condition in conditions.items():
            x, transform = self.row[column], self.transforms[column]
            is_met = condition.holds(x) if isinstance(condition, Interval) else x in condition
            if is_met:
                continue
            if isinstance(condition, frozenset):
                value = _closest(sorted(condition), x)
            elif levels := self.shown[column].levels:  # whole, though a filled value may not be
                value = _closest(filter(condition.holds, range(len(levels))), x)
            else:
                value = _nearest_inside(condition, x)
            if isinstance(transform, BinEdges) and not math.isnan(value):
                last = max(transform.edges, default=0.0)  # a bin holds its upper edge
                value = [*transform.edges, last + max(1.0, abs(last) * 1e-9)][int(value)]
            yield FeatureChange(column, self.shown[column], condition, value)

    def _single_changes(self) -> Iterator[list[FeatureChange]]:
        """For each column in use, a change to every value or interval that the tree tells apart."""
        thresholds: dict[int, dict[float, ByThreshold]] = {}
        for split in self.tree.splits():
            of_column = thresholds.setdefault(self.tree.data.sources[split.column][0], {})
            if isinstance(split, ByThreshold) and split.limit < math.inf:
                of_column[split.limit] = split
        for column, by_limit in sorted(thresholds.items()):
            codes = self.shown[column].codes().tolist()
            cells: list[Condition] = [frozenset([code]) for code in codes]
            if not cells and by_limit:
                ends = [None, *(by_limit[limit] for limit in sorted(by_limit)), None]
                cells = [Interval(low, high) for low, high in pairwise(ends)]
            found = (change for cell in cells for change in self._changes({column: cell}))
            yield [change for change in found if not math.isnan(change.value)]

    def _cost(self, changes: Sequence[FeatureChange]) -> tuple[int, float]:
        """The number of changes, and their total distance."""

        def distance(change: FeatureChange) -> float:
            x = self.row[change.column]
            if math.isnan(x) or not isinstance(change.condition, Interval):
                return 1.0
            return abs(change.value - x) / (self.spread[change.column] or abs(x) or 1)

        return len(changes), sum(map(distance, changes))

    def _differs(self, predicted: Floats) -> Bools:
        if self.tree.data.classes:
            return np.asarray(self.tree.majority(predicted) != self.tree.majority(self.prediction))
        return np.asarray(~np.isclose(predicted[..., 0], self.prediction[0], rtol=1e-12, atol=0))
