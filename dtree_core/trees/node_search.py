"""The builder's search, run again at one node so that all its cuts can be looked at."""

import threading
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Bools, Floats, Ints
from dtree_core.trees.algorithm import Categories
from dtree_core.trees.bagging import node_seed
from dtree_core.trees.compilation.compiler import fastest, prepare_for
from dtree_core.trees.nodes import Node
from dtree_core.trees.oblique import fit_line, short_threshold
from dtree_core.trees.packing import unpack_splits
from dtree_core.trees.rows import Rows
from dtree_core.trees.search.capacity import add_split, with_capacity
from dtree_core.trees.search.choice import score_node
from dtree_core.trees.search.records import place_cuts, write_cut
from dtree_core.trees.search.rules import search_rules
from dtree_core.trees.search.scoring import score_feature
from dtree_core.trees.search.state import ALLOWED, NO_CUT, BuildState, RowLists, new_build
from dtree_core.trees.search.table import LINE, SortedTable, sorted_rows
from dtree_core.trees.splits import ByThreshold, Split
from dtree_core.trees.tree import Tree


class FeatureScores(NamedTuple):
    """How each feature scored at a node. The arrays are the fields of `search.state.SCORE`."""

    tried: Bools
    divides: Bools
    known_pure: Bools
    allowed: Bools
    gain: Floats
    averaged: Bools
    eligible: Bools
    score: Floats
    best: Bools
    average: float | None  # the gain that a column must reach, if there is such a rule
    winner: int  # if any is best


class FeatureCuts(NamedTuple):
    """Some cuts of one column."""

    column: int
    numbers: Ints  # by which the search knows them
    tallies: Floats  # [class, branch, cut]
    allowed: Bools
    least: float
    bits: float


class NodeSearch:
    """Makes the node the root of a build of its own. `used` columns are exhausted above it."""

    def __init__(
        self, tree: Tree, table: SortedTable, node: Node, rows: Rows, used: Collection[int]
    ) -> None:
        prepare_for(len(rows.indices) * len(table.values))
        self._tree, self._build = tree, _build_at(tree, table, node, rows, used)
        self._lock = threading.Lock()  # visitors share a sample's scoreboards
        self._scored: int | None = None  # the column whose cuts are in the build
        winner = fastest(score_node)(self._build, 0)
        scores, counts = self._build.scores.copy(), self._build.counts[0]
        average = float(counts["average_gain"]) if self._build.rules.average_gain else None
        fields = [scores[name] for name in FeatureScores._fields[:-2]]
        self.feature_scores = FeatureScores._make([*fields, average, int(winner)])
        self.tolerance, self.best_cuts = float(counts["tolerance"]), scores["cut"].tolist()

    def _score(self, column: int) -> None:
        if self._scored != column:
            fastest(score_feature)(self._build, 0, column)
            self._scored = column

    def cuts(self, column: int, only_best: bool = False) -> FeatureCuts:
        """Every cut of a column, or only its best."""
        with self._lock:
            score, cuts = self._build.scores[column], self._build.cuts
            n_cuts, n_branches = int(score["n_cuts"]), int(score["n_branches"])
            tallies = np.empty((n_cuts * n_branches, self._build.tree.tallies.shape[1]))
            keeping = self._build._replace(cuts=cuts._replace(tallies=tallies))
            fastest(score_feature)(keeping, 0, column)
            self._scored = column
            states = cuts.states[:n_cuts]
            numbers = np.array([score["cut"]]) if only_best else np.flatnonzero(states != NO_CUT)
            tallies = np.ascontiguousarray(tallies.reshape(n_cuts, n_branches, -1)[numbers].T)
            allowed = states[numbers] == ALLOWED
            return FeatureCuts(
                column, numbers, tallies, allowed, float(score["min_rows"]), float(score["bits"])
            )

    def split(self, column: int, cut: int) -> Split:
        """One of a column's cuts, as a split object."""
        build, counts = self._build, self._build.counts[0]
        ordinal = self._tree.algorithm.categories is Categories.ORDINAL
        with self._lock:
            self._score(column)
            index, n_entries = int(counts["n_splits"]), int(counts["n_entries"])
            fastest(write_cut)(build, 0, column, cut)
            (split,) = unpack_splits(build.tree, [index], self._tree.data.features, ordinal)
            counts["n_splits"], counts["n_entries"] = index, n_entries
        if isinstance(split, ByThreshold) and split.line:
            short = short_threshold(split.threshold, split.below, split.above)
            return split._replace(threshold=short, limit=short)
        return split

    def thresholds(self, cuts: FeatureCuts) -> tuple[Floats, Floats, Ints]:
        """Each cut's threshold, the value above it, and 1 if missing values go left."""
        n = len(cuts.numbers)
        thresholds, above, sides = np.empty(n), np.empty(n), np.empty(n, np.intp)
        with self._lock:
            self._score(cuts.column)
            fastest(place_cuts)(self._build, cuts.column, cuts.numbers, thresholds, above, sides)
        return thresholds, above, sides


def _build_at(
    tree: Tree, table: SortedTable, node: Node, rows: Rows, used: Collection[int]
) -> BuildState:
    data, algorithm = tree.data, tree.algorithm
    features = table.features.copy()
    features["n_entries"][list(used)] = 0  # fuzzy sets are used only once on a path
    if len(rows.indices) == len(data):
        by_column = table.order
    else:
        orders = [sorted_rows(keys[rows.indices]) for keys in table.keys]
        by_column = rows.indices[np.array(orders)].astype(np.uint32)
    lists = RowLists(by_column, rows.indices.astype(np.uint32), rows.shares)
    build = new_build(table._replace(features=features), search_rules(algorithm, data), lists, 1)
    build.tree.nodes[:1][["weight", "size", "mean"]] = node.weight, node.size, node.mean
    build.tree.tallies[0] = node.tally
    if algorithm.bag:
        build.waiting[0]["seed"] = node_seed(algorithm.bag, node.address())
    if features["kind"][-1] == LINE and (line := fit_line(data, rows)):
        build, index = add_split(build, ByThreshold(len(data.features), 0, 0, 0, 0, line=line))
        build.waiting[0]["line"] = index
    return with_capacity(build)
