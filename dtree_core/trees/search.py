"""Lets the columns compete at some nodes, each with its best split."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from dtree_core.data.dataset import Bools, Column, Floats, Ints
from dtree_core.trees.bagging import Seeds, turns
from dtree_core.trees.category_cuts import category_cuts
from dtree_core.trees.criteria import gain_ratio, split_info
from dtree_core.trees.cuts import Cuts, fuzzy_cuts, thresholds
from dtree_core.trees.lanes import Block, Lanes, Ranks
from dtree_core.trees.oblique import fit_line, on_line, projected
from dtree_core.trees.rows import Parts, Rows
from dtree_core.trees.scan import Scan, first_lowest
from dtree_core.trees.splits import ByThreshold, Line, Split
from dtree_core.trees.tree import Node

Watch = Callable[[Scan, Ints], None]  # is shown each scan, with its lanes' columns
_ORDERED, _CATEGORIES, _FUZZY, _LINE = range(4)
_CUTS: dict[int, Callable[[Lanes], Iterable[Cuts]]] = {
    _ORDERED: lambda lanes: [thresholds(lanes)],
    _CATEGORIES: category_cuts,
    _FUZZY: lambda lanes: [fuzzy_cuts(lanes)],
}


def _on_lines(
    make: Callable[[Ints, Ints], list[Split]],
    lines: Sequence[Line | None],
    column: int,
    lanes: Ints,
    cuts: Ints,
) -> list[Split]:
    return [
        on_line(split, column, lines[lane])
        for lane, split in zip(lanes.tolist(), make(lanes, cuts), strict=True)
        if isinstance(split, ByThreshold)
    ]


@dataclass(frozen=True)
class Contest:
    """How the columns fared. Arrays are [node, column], or [node]."""

    tried: Bools
    separates: Bools  # it has two values here, and so is a candidate
    known_pure: Bools  # it would be one, but the rows that have a value all have one target
    allowed: Bools  # it has a split that the rules allow
    gain: Floats
    averaged: Bools | None  # its gain is part of the average, if columns must reach one
    average: Floats | None
    eligible: Bools
    score: Floats
    best: Bools  # the winner, and all that tie with it
    winner: Ints  # if any is best


class Search:
    """The search at some nodes, all at once. A `full` one tallies all that a screen may show."""

    def __init__(
        self, ranks: Ranks, nodes: Sequence[Node], parts: Parts, full: bool = False
    ) -> None:
        self.ranks, self.data, self.algorithm = ranks, ranks.data, ranks.algorithm
        self.block = Block(ranks, parts)
        self.weight = np.array([node.weight for node in nodes])
        rules = self.algorithm.rules
        self.tolerance = np.full(len(nodes), rules.tolerance)

        limited = bool(self.algorithm.limits.min_samples_leaf) and not rules.two_branches
        self._counted = limited and self.data.weights is not None
        self._nodes, self._parts, self._full = nodes, parts, full
        self._y = self.data.target.values.take(parts.rows.at)
        self._w = Rows(parts.rows.at, parts.rows.weights(self.data.weights)).shares
        if not self.data.classes:
            self._y -= np.array([node.mean for node in nodes]).repeat(self.block.lengths)
            # Squared error has the target's units, so its ties are relative.
            self.tolerance *= np.array([node.tally[2] for node in nodes]) / self.weight

    @cached_property
    def _tallies(self) -> Floats:
        y, w, block = self._y, self._w, self.block
        if self.data.classes:
            sums = block.pad_classes(y.astype(np.intp), w, len(self.data.classes))
        else:
            sums = block.pad([w, w * y, w * y * y] if self._full else [w, w * y])
        return np.concatenate([sums, block.pad([block.rows.shares])]) if self._counted else sums

    @cached_property
    def _lean_tallies(self) -> tuple[Floats, Ints | None]:
        """Tallies of only the classes at each node, and how many those are. Scores are the same."""
        if len(self.data.classes) < 3 or self._full or self._counted:
            return self._tallies, None
        places = (np.array([node.tally for node in self._nodes]) > 0).cumsum(1)
        node = np.arange(len(places)).repeat(self.block.lengths)
        labels, used = places[node, self._y.astype(np.intp)] - 1, places[:, -1]
        return self.block.pad_classes(labels, self._w, used.max()), used

    def scan(self, nodes: Ints, columns: Ints) -> Iterator[Scan]:
        """Score the lanes (nodes[i], columns[i])."""
        slack = (self.tolerance * self.weight)[nodes]
        ranks, n = self.ranks, len(self.data.features)
        kind = np.append(np.where(ranks.ordered, _ORDERED, _CATEGORIES), _LINE)
        kind[list(ranks.sets)] = _FUZZY
        for own, make in _CUTS.items():
            if len(ids := np.flatnonzero(kind[columns] == own)):
                tallies, used = (self._tallies, None) if own == _CATEGORIES else self._lean_tallies
                for lanes in self.block.lanes(tallies, ids, nodes, columns, used):
                    for cuts in make(lanes):
                        yield Scan(cuts, self.algorithm, slack[cuts.ids], self._counted)
        if len(ids := np.flatnonzero(columns == n)):
            for scan in self._along[0].scan(nodes[ids], 0 * ids):
                lines = [self._along[1][node] for node in nodes[ids[scan.cuts.ids]].tolist()]
                splits = partial(_on_lines, scan.cuts.splits, lines, n)
                scan.cuts = scan.cuts._replace(ids=ids[scan.cuts.ids], splits=splits)
                yield scan

    @cached_property
    def _along(self) -> tuple["Search", list[Line | None]]:
        """Each node's line, and the search of a table whose one column is its rows along that."""
        data, (rows, lengths) = self.data, self._parts
        each = self._parts.each()
        lines = [fit_line(data, own) for own in each]
        values = np.concatenate([projected(data, *pair) for pair in zip(lines, each, strict=True)])
        table = replace(replace(data, features=()).take(rows.at), features=(Column("", values),))
        ranks = Ranks(table, replace(self.algorithm, splits="crisp"))
        parts = Parts(Rows(np.arange(len(values)), rows.share), lengths)
        return Search(ranks, self._nodes, parts, self._full), lines

    def split_info(self, branches: Floats, weight: Floats | float) -> Floats:
        return split_info(branches, weight if self.algorithm.rules.gaps_are_a_branch else None)

    def contest(self, worth_trying: Bools, seeds: Seeds, watch: Watch | None = None) -> Contest:
        """In a forest, a few columns are offered; and a few more, until one divides the rows."""
        if not (bag := self.algorithm.bag):
            return self._contest(worth_trying, watch)
        n = self.ranks.n_columns
        turn = turns(seeds, n, bag.offered(n, bool(self.data.classes)))
        now = np.where(worth_trying, turn, n).min(1, keepdims=True)
        while True:
            contest = self._contest(worth_trying & (turn <= now), watch)
            later = np.where(worth_trying & (turn > now), turn, n).min(1, keepdims=True)
            if not (again := (later < n) & ~contest.separates.any(1, keepdims=True)).any():
                return contest
            now = np.where(again, later, now)

    def _contest(self, worth_trying: Bools, watch: Watch | None) -> Contest:
        criterion, rules = self.algorithm.criterion, self.algorithm.rules
        nodes, columns = np.nonzero(worth_trying)
        separates, allowed = np.zeros((2, *worth_trying.shape), bool)
        gain, score = np.zeros((2, *worth_trying.shape))
        for scan in self.scan(nodes, columns):
            at = nodes[scan.cuts.ids], columns[scan.cuts.ids]
            weight = self.weight[at[0]]
            if watch:
                watch(scan, at[1])
            gains = criterion.impurity.gain(scan.tally, weight, scan.left_over)
            if rules.mdl:
                gains -= scan.bits / weight
            gain[at] = score[at] = gains
            separates[at], allowed[at] = scan.separates, scan.usable
            if rules.mdl and scan.cuts.lanes:
                allowed[at] &= gains >= rules.tolerance
            if criterion.ratio:
                score[at] = gain_ratio(gains, self.split_info(scan.tally, weight))

        known_pure = np.zeros_like(separates)
        if rules.needs_mixed and self.ranks.has_gaps:
            known_pure = self._known_pure(separates)
            separates, allowed = separates & ~known_pure, allowed & ~known_pure

        tolerance = self.tolerance[:, None]
        averaged, average, eligible = None, None, allowed
        if self.algorithm.average_gain and criterion.ratio:
            averaged = allowed & ~self.ranks.many_valued
            average = (gain * averaged).sum(1) / np.maximum(averaged.sum(1), 1)
            bar = average[:, None] - (rules.average_slack or tolerance)
            eligible = allowed & (gain >= bar) & averaged.any(1, keepdims=True)
        running = eligible & (score > tolerance) if rules.needs_gain else eligible
        costs = np.where(running, -score, np.inf)
        winner, ties = first_lowest(costs, self.tolerance, rules.running_best)
        best = ties & running
        return Contest(
            worth_trying,
            separates,
            known_pure,
            allowed,
            gain,
            averaged,
            average,
            eligible,
            score,
            best,
            winner,
        )

    def _known_pure(self, among: Bools) -> Bools:
        """[node, column]: whether the rows that have a value there all have the same target."""
        rows, lengths = self._parts
        y, starts = self.data.target.values.take(rows.at), lengths.cumsum() - lengths
        pure = np.zeros_like(among)
        for column in self.ranks.with_gaps:
            if among[:, column].any():
                known = np.where(
                    self.ranks.table[column].take(rows.at) == self.ranks.gap, np.nan, y
                )
                pure[:, column] = np.fmin.reduceat(known, starts) == np.fmax.reduceat(known, starts)
        return pure & among

    def splits(self, nodes: Ints, columns: Ints) -> list[Split]:
        """The best split of each of some lanes."""
        ids, found = [], []
        for scan in self.scan(nodes, columns):
            ids.append(scan.cuts.ids)
            found += scan.cuts.splits(np.arange(len(scan.best)), scan.best)
        return [found[i] for i in np.concatenate(ids).argsort().tolist()] if ids else []
