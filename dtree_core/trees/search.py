"""Scores every cut, finds each column's best, and chooses among the columns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from dtree_core.data.dataset import Bools, Dataset, Floats, Ints
from dtree_core.trees import cuts as kinds
from dtree_core.trees.algorithm import TIE, Algorithm, Categories
from dtree_core.trees.criteria import gain_ratio, split_info
from dtree_core.trees.cuts import Cuts
from dtree_core.trees.lanes import Block, Ranks
from dtree_core.trees.splits import Rows, Split
from dtree_core.trees.tree import Node

ROW_SLACK = 1e-9  # fractions of rows that make a whole number of rows may sum to a little less


@dataclass(frozen=True)
class Contest:
    """How the columns fared at some nodes. Arrays are [node, column]."""

    separates: Bools  # it has two values here, and so is a candidate
    allowed: Bools  # it has a split that the limits allow
    gain: Floats
    average: Floats | None  # [node]: the gain that a column must reach, if there is such a rule
    eligible: Bools
    score: Floats
    best: Bools  # the winner, and all that tie with it


class Scan:
    """The cuts of some lanes, scored."""

    def __init__(self, cuts: Cuts, algorithm: Algorithm, slack: Floats) -> None:
        self.cuts = cuts
        impurity, least = algorithm.criterion.impurity, algorithm.limits.min_samples_leaf
        self.allowed = cuts.real
        if least:
            sizes = impurity.weight(cuts.tally)
            self.allowed = cuts.real & ((sizes >= least - ROW_SLACK) | (sizes == 0)).all(0)
        self.usable: Bools = np.asarray(self.allowed.any(1))
        # A column with no allowed cut still shows its best, so that the step can say what is wrong.
        running = np.where(self.usable[:, None], self.allowed, cuts.real) if least else cuts.real
        left_over = np.where(running, impurity.total(cuts.tally).sum(0), np.inf)
        self.ties: Bools = left_over <= (left_over.min(1) + slack)[:, None]
        self.best: Ints = self.ties.argmax(1)
        self.tally: Floats = cuts.tally[:, :, np.arange(len(self.best)), self.best]


class Search:
    """Looks for splits in one table, by one algorithm."""

    def __init__(self, data: Dataset, algorithm: Algorithm) -> None:
        self.data, self.algorithm = data, algorithm
        self.ranks = Ranks(data)
        self.numeric = np.array([column.numeric for column in data.features])

    def at(self, nodes: Sequence[Node], rows: Sequence[Rows]) -> "NodeSearch":
        return NodeSearch(self, nodes, rows)


class NodeSearch:
    """The search at some nodes, all at once."""

    def __init__(self, search: Search, nodes: Sequence[Node], rows: Sequence[Rows]) -> None:
        self.search = search
        self.block = Block(search.data, search.ranks, nodes, rows)
        self.weight = np.array([node.weight for node in nodes])
        self.tolerance = np.full(len(nodes), TIE)
        if not search.data.classes:  # squared error has the target's units, so ties are relative
            tallies = np.stack([node.tally for node in nodes], axis=1)
            self.tolerance *= search.algorithm.criterion.impurity(tallies)

    def scan(self, nodes: Ints, columns: Ints) -> Iterator[Scan]:
        """Score the lanes (nodes[i], columns[i])."""
        data, algorithm = self.search.data, self.search.algorithm
        nominal = kinds.by_value if algorithm.categories is Categories.VALUES else kinds.subsets
        slack = (self.tolerance * self.weight)[nodes]
        for numeric in (True, False):
            ids = np.flatnonzero(self.search.numeric[columns] == numeric)
            for lanes in self.block.lanes(ids, nodes, columns):
                for cuts in kinds.thresholds(lanes) if numeric else nominal(lanes, data):
                    yield Scan(cuts, algorithm, slack[cuts.ids])

    def contest(self, worth_trying: Bools) -> Contest:
        """Let the columns compete, each with its best split. The first of the best wins."""
        algorithm = self.search.algorithm
        criterion = algorithm.criterion
        nodes, columns = np.nonzero(worth_trying)
        separates, allowed = np.zeros((2, *worth_trying.shape), bool)
        gain, score = np.zeros((2, *worth_trying.shape))
        for scan in self.scan(nodes, columns):
            at = nodes[scan.cuts.ids], columns[scan.cuts.ids]
            separates[at], allowed[at] = scan.cuts.real.any(1), scan.usable
            gain[at] = score[at] = criterion.impurity.gain(scan.tally, self.weight[at[0]])
            if criterion.ratio:
                score[at] = gain_ratio(gain[at] * separates[at], split_info(scan.tally))

        tolerance = self.tolerance[:, None]
        average, eligible = None, allowed
        if algorithm.average_gain and criterion.ratio:
            average = (gain * allowed).sum(1) / np.maximum(allowed.sum(1), 1)
            eligible = allowed & (gain >= average[:, None] - tolerance)
        top = np.where(eligible, score, -np.inf).max(1, keepdims=True)
        best = eligible & (score >= top - tolerance)
        return Contest(separates, allowed, gain, average, eligible, score, best)

    def winners(self, contest: Contest) -> dict[int, Split]:
        """The chosen split of each node that has one."""
        nodes = np.flatnonzero(contest.best.any(1))
        return {
            node: scan.cuts.split(lane, cut)
            for scan in self.scan(nodes, contest.best[nodes].argmax(1))
            for lane, (node, cut) in enumerate(
                zip(nodes[scan.cuts.ids].tolist(), scan.best.tolist(), strict=True)
            )
        }
