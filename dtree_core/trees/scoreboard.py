"""A node's candidate splits with all their measures, worked out only when they are shown."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from dtree_core.data.dataset import Floats, Ints, drop_missing
from dtree_core.trees.algorithm import ForcedSplit
from dtree_core.trees.chi_square import degrees_of_freedom, deviation, expected_table, p_value
from dtree_core.trees.conventions import MissingRule
from dtree_core.trees.criteria import ENTROPY, IMPURITIES, SQUARED_ERROR, gain_ratio, split_info
from dtree_core.trees.node_search import FeatureCuts, NodeSearch
from dtree_core.trees.nodes import Node
from dtree_core.trees.rows import Partition, Rows, partition_rows
from dtree_core.trees.search.table import SortedTable
from dtree_core.trees.splits import BySubset, ByThreshold, ByValue, Split, exhausts_column
from dtree_core.trees.tree import Tree


@dataclass(frozen=True, eq=False)
class Candidate:
    """One way to split a node, with its measures."""

    split: Split
    tally: Floats  # [class, branch], of the rows that the split can place
    measures: dict[str, float]
    allowed: bool  # its branches are large enough
    least: float  # the rows that a branch needs
    bits: float  # J48's MDL correction to its gain


class ColumnSplits:
    """Every threshold or subset of one column at one node. Each is called a *part*."""

    def __init__(self, board: "Scoreboard", cuts: FeatureCuts, best: int) -> None:
        self._board, self._cuts, self.allowed = board, cuts, cuts.allowed
        self.measures = board.measure(cuts.tallies, cuts.bits)
        self.best = int(cuts.numbers.searchsorted(best))
        after = board.impurity.total(cuts.tallies).sum(0)
        if "chi_square" in self.measures:
            after = -self.measures["chi_square"]
        if board.picks_by_ratio(cuts.column):
            after = -self.measures["gain_ratio"] * board.node.weight
        after[cuts.allowed != cuts.allowed[self.best]] = np.inf
        ties = after <= after.min() + board.tolerance * board.node.weight
        self.tied: list[int] = np.flatnonzero(ties).tolist()

    @cached_property
    def thresholds(self) -> tuple[Floats, Floats, Ints]:
        """Of a numeric column: each threshold, the value above it, and where missing values go."""
        return self._board.search.thresholds(self._cuts)

    def nearest(self, threshold: float, side: int | None = None) -> int:
        """The part that divides the rows as a threshold would, or the nearest that there is."""
        own, above, sides = self.thresholds
        parts = np.flatnonzero(sides == (sides[self.best] if side is None else side))
        if len(exact := parts[own[parts] == threshold]):
            return int(exact[0])
        return int(parts[min(int(above[parts].searchsorted(threshold, "right")), len(parts) - 1)])

    def __len__(self) -> int:
        return len(self._cuts.numbers)

    def __getitem__(self, part: int) -> Candidate:
        measures = {name: float(values[part]) for name, values in self.measures.items()}
        return self._board.candidate(self._cuts, part, measures)


class Scoreboard:
    """The search at one node, run again with every result kept.

    `candidates` has the best split of each of `columns`. A *place* is an index into both.
    """

    def __init__(self, tree: Tree, table: SortedTable, node: Node, rows: Rows) -> None:
        self.node, self.rows, self.data, self.algorithm = node, rows, tree.data, tree.algorithm
        self.impurity = tree.algorithm.criterion.impurity
        self.used = {
            n.split.column for n in node.path()[:-1] if n.split and exhausts_column(n.split)
        }
        self.search = NodeSearch(tree, table, node, rows, self.used)
        self.feature_scores, self.tolerance = self.search.feature_scores, self.search.tolerance
        self.columns: list[int] = np.flatnonzero(self.feature_scores.divides).tolist()
        self.candidates = [self._best_of(column) for column in self.columns]
        self.alternatives = lru_cache(maxsize=4)(self._alternatives)

    def picks_by_ratio(self, column: int) -> bool:
        """Whether the column's best split is picked by gain ratio."""
        return self.algorithm.picks_value_by_ratio and not self.data.features[column].numeric

    def _best_of(self, column: int) -> Candidate:
        cuts = self.search.cuts(column, only_best=True)
        measures = self.measure(cuts.tallies[..., 0], cuts.bits)
        return self.candidate(cuts, 0, {name: float(x) for name, x in measures.items()})

    def _alternatives(self, place: int) -> ColumnSplits:
        column = self.columns[place]
        return ColumnSplits(self, self.search.cuts(column), self.search.best_cuts[column])

    def candidate(self, cuts: FeatureCuts, part: int, measures: dict[str, float]) -> Candidate:
        split = self.search.split(cuts.column, int(cuts.numbers[part]))
        tally = cuts.tallies[..., part].copy()
        if isinstance(split, ByValue):  # the search leaves out the branches that get no rows
            values = self.data.features[split.column].values[self.rows.indices]
            present = np.unique(drop_missing(values)).astype(np.intp)
            tally, filled = np.zeros((len(tally), split.n_branches)), tally
            tally[:, np.arange(len(present)) if split.listed else present] = filled
        return Candidate(split, tally, measures, bool(cuts.allowed[part]), cuts.least, cuts.bits)

    @cached_property
    def ties(self) -> list[Candidate]:
        """The best splits, the winner first."""
        tied, winner = [], self.feature_scores.winner
        places = np.flatnonzero(self.feature_scores.best[self.columns]).tolist()
        for place in sorted(places, key=lambda place: self.columns[place] != winner):
            splits = self.alternatives(place)
            parts = list(dict.fromkeys([splits.best, *splits.tied]))
            if self.algorithm.criterion.ratio:
                ratio = splits.measures["gain_ratio"]
                parts = [p for p in parts if abs(ratio[p] - ratio[splits.best]) <= self.tolerance]
            tied += [splits[part] for part in parts]
        return tied

    @property
    def took_a_best(self) -> bool:
        """Whether the node's split is among the best, as a forced one may not be."""
        if not (split := self.node.split):
            return False
        if self.node.imported:
            return any(self._divides_alike(tie.split) for tie in self.ties)
        own = split._replace(fallback=None)
        best = (tie.split._replace(fallback=None) for tie in self.ties)
        return not self.node.forced or own in best

    def _divides_alike(self, other: Split) -> bool:
        """Whether a threshold on the node's own column sends each row the same way as its own."""
        own = self.node.split
        if not (isinstance(own, ByThreshold) and isinstance(other, ByThreshold)):
            return False
        same_side = not self.node.had_missing or own.fallback == other.fallback
        return same_side and (own.column, own.above) == (other.column, other.above)

    def imported(self) -> Candidate:
        """The node's imported split, whose threshold may be none that the search tries."""
        assert self.node.split
        tallies = []
        for child in self.node.children:
            if self.data.classes:
                tallies.append(child.tally)
            else:  # measured from this node's mean, instead of the child's
                weight, total, squares = child.tally
                shift = child.mean - self.node.mean
                squares += 2 * shift * total + weight * shift**2
                tallies.append(np.array([weight, total + weight * shift, squares]))
        tally = np.column_stack(tallies)
        measures = {name: float(x) for name, x in self.measure(tally, 0.0).items()}
        least = self.algorithm.limits.min_samples_leaf or 0
        return Candidate(self.node.split, tally, measures, True, least, 0.0)

    def n_parts(self, place: int) -> int:
        """How many splits a candidate's column has; 0 if it has only the one."""
        n = len(self.alternatives(place))
        return n if n > 1 else 0

    def find(self, force: ForcedSplit) -> Candidate | None:
        """The split that the user asked for, if this node has it."""
        if force.column not in self.columns:
            return None
        place = self.columns.index(force.column)
        splits, best = self.alternatives(place), self.candidates[place]
        if isinstance(force.cut, float) and isinstance(best.split, ByThreshold):
            _, above, sides = splits.thresholds
            parts = [splits.nearest(force.cut, side) for side in np.unique(sides).tolist()]
            found = [splits[part] for part in parts if above[part] == above[parts[0]]]
        elif isinstance(force.cut, tuple) and isinstance(best.split, BySubset):
            values = self.data.features[force.column].values[self.rows.indices]
            present = set(drop_missing(values).astype(int).tolist())
            asked = present.intersection(force.cut)
            found = [
                each
                for each in map(splits.__getitem__, range(len(splits)))
                if isinstance(each.split, BySubset)
                and asked in map(present.intersection, each.split.groups)
            ]
        else:
            return best
        # A cut may be there twice, with the missing values on either side.

        return min(found, key=lambda each: float(self.impurity.after(each.tally)), default=None)

    def measure(self, branches: Floats, bits: Floats | float) -> dict[str, Floats]:
        """Every measure of some splits. An impurity is the one that is left after the split."""
        weight = self.node.weight
        if not self.data.classes:
            gain = SQUARED_ERROR.gain(branches, weight)
            return {
                "sse": np.maximum(SQUARED_ERROR.total(branches).sum(0), 0.0),
                "sse_gain": gain * weight,
                "squared_error": SQUARED_ERROR.after(branches),
                "squared_error_gain": gain,
            }
        gain = ENTROPY.gain(branches, weight) - bits / weight
        sizes = branches.sum(0)
        unknown = np.maximum(weight - sizes.sum(0), 0.0)
        info = split_info(sizes, unknown if self.algorithm.convention.missing_is_a_branch else 0.0)
        measures = {
            "entropy": ENTROPY.after(branches),
            "gain": gain,
            "split_info": info,
            "gain_ratio": gain_ratio(gain, info),
        }
        for other in IMPURITIES[1:]:
            measures[other.name] = other.after(branches)
            measures[f"{other.name}_gain"] = other.gain(branches, weight)
        return (
            measures | _chi_square_test(branches)
            if self.algorithm.criterion.chi_square
            else measures
        )


def _chi_square_test(branches: Floats) -> dict[str, Floats]:
    chi_square = deviation(branches, expected_table(branches)).sum((0, 1))
    n_branches, n_classes = (np.count_nonzero(branches.sum(axis), 0) for axis in (0, 1))
    degrees = degrees_of_freedom(n_branches, n_classes)
    p = np.vectorize(p_value, otypes=[float])(chi_square, degrees)
    return {"chi_square": chi_square, "degrees_of_freedom": degrees * 1.0, "p_value": p}


class Scoreboards:
    """Finds any node's rows and scoreboard, and remembers the latest."""

    def __init__(self, tree: Tree, table: SortedTable) -> None:
        self._data = tree.data
        has_missing = bool((table.features["n_known"][: len(table.values)] < len(tree.data)).any())
        divides_missing = has_missing and tree.algorithm.convention.missing is MissingRule.DIVIDE
        self.divides_rows = divides_missing or tree.algorithm.splits == "fuzzy"
        self._partitions: dict[Node, Partition] = {}
        self.at = lru_cache(maxsize=8)(lambda node: Scoreboard(tree, table, node, self.rows(node)))

    def rows(self, node: Node) -> Rows:
        """Route the rows down to a node, reusing the way to the last one asked for."""
        known, partitions = self._partitions, dict[Node, Partition]()
        for above in node.path()[:-1]:
            partitions[above] = known.get(above) or self.divide(
                above, self._rows_from(partitions, above)
            )
        self._partitions = partitions
        return self._rows_from(partitions, node)

    def _rows_from(self, partitions: dict[Node, Partition], node: Node) -> Rows:
        if not node.parent:
            return Rows.whole(len(self._data))
        return partitions[node.parent].branch_rows(node.branch)

    def divide(self, node: Node, rows: Rows) -> Partition:
        assert node.split
        return partition_rows(node.split, self._data.features, rows, self._data.weights)
