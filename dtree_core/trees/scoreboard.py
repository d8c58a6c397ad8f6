"""A node's candidates with all their measures, worked out only when someone looks."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np

from dtree_core.data.dataset import Floats
from dtree_core.trees.criteria import ENTROPY, ERROR, GINI, SQUARED_ERROR, gain_ratio, split_info
from dtree_core.trees.search import Scan, Search
from dtree_core.trees.splits import ByValue, Rows, Split, divide
from dtree_core.trees.tree import Node


def measure(branches: Floats, weight: float, classes: bool) -> dict[str, Floats]:
    """Every measure of some splits of one node. An impurity is that left after the split."""
    if not classes:
        gain = SQUARED_ERROR.gain(branches, weight)
        return {
            "sse": np.maximum(SQUARED_ERROR.total(branches).sum(0), 0.0),
            "sse_gain": gain * weight,
            "squared_error": SQUARED_ERROR.after(branches),
            "squared_error_gain": gain,
        }
    gain, info = ENTROPY.gain(branches, weight), split_info(branches)
    return {
        "entropy": ENTROPY.after(branches),
        "gain": gain,
        "split_info": info,
        "gain_ratio": gain_ratio(gain, info),
        "gini": GINI.after(branches),
        "gini_gain": GINI.gain(branches, weight),
        "error": ERROR.after(branches),
        "error_gain": ERROR.gain(branches, weight),
    }


@dataclass(frozen=True, eq=False)
class Candidate:
    split: Split
    tally: Floats  # [class, branch], of the rows whose value is known
    measures: dict[str, float]
    allowed: bool


class Alternatives:
    """Every threshold or subset of one column at one node."""

    def __init__(self, board: "Scoreboard", scan: Scan) -> None:
        self._board, self._scan = board, scan
        self._cuts = np.flatnonzero(scan.cuts.real[0])
        self.measures = board.measure(scan.cuts.tally[:, :, 0, self._cuts])
        self.allowed = scan.allowed[0, self._cuts]
        self.best: list[int] = np.flatnonzero(scan.ties[0, self._cuts]).tolist()

    @property
    def thresholds(self) -> Floats:
        """Of a numeric column, to plot."""
        board = self._board
        values = board.data.features[self[0].split.column].values[board.rows.at]
        levels = np.unique(values[~np.isnan(values)])
        return np.asarray(levels[:-1] / 2 + levels[1:] / 2)

    def __len__(self) -> int:
        return len(self._cuts)

    def __getitem__(self, part: int) -> Candidate:
        return self._board.candidate(self._scan, 0, int(self._cuts[part]), self.measures, part)


class Scoreboard:
    """The search at one node, run again and kept whole."""

    def __init__(self, search: Search, node: Node, rows: Rows) -> None:
        self.node, self.rows, self.data = node, rows, search.data
        self._search = search.at([node], [rows])
        self.contest = self._search.contest(np.ones((1, len(self.data.features)), bool))
        self.tolerance = float(self._search.tolerance[0])
        self.columns: list[int] = np.flatnonzero(self.contest.separates[0]).tolist()
        self.alternatives = lru_cache(maxsize=4)(self._alternatives)

    @cached_property
    def candidates(self) -> list[Candidate]:
        """Each column's best split, in the table's order."""
        found = {}
        for scan in self._search.scan(np.zeros(len(self.columns), np.intp), np.array(self.columns)):
            measures = self.measure(scan.tally)
            for lane, place in enumerate(scan.cuts.ids.tolist()):
                found[place] = self.candidate(scan, lane, int(scan.best[lane]), measures, lane)
        return [found[place] for place in range(len(found))]

    @cached_property
    def ties(self) -> list[Candidate]:
        """The best splits, the winner first."""
        tied = []
        for place in np.flatnonzero(self.contest.best[0, self.columns]).tolist():
            options = self.alternatives(place)
            equal = [options[part] for part in options.best]
            if self._search.search.algorithm.criterion.ratio:
                top = equal[0].measures["gain_ratio"] - self.tolerance
                equal = [
                    c for c in equal if 0 <= c.measures["gain_ratio"] - top <= 2 * self.tolerance
                ]
            tied += equal
        return tied

    def n_parts(self, place: int) -> int:
        """How many splits a candidate holds. One that holds only itself has no parts."""
        n = len(self.alternatives(place))
        return n if n > 1 else 0

    def measure(self, branches: Floats) -> dict[str, Floats]:
        return measure(branches, self.node.weight, bool(self.data.classes))

    def candidate(
        self, scan: Scan, lane: int, cut: int, measures: dict[str, Floats], at: int
    ) -> Candidate:
        split, tally = scan.cuts.split(lane, cut), scan.cuts.tally[:, :, lane, cut].copy()
        if isinstance(split, ByValue):  # the search leaves out the branches that get no rows
            values = self.data.features[split.column].values[self.rows.at]
            present = np.unique(values[~np.isnan(values)]).astype(np.intp)
            tally, filled = np.zeros((len(tally), split.n_branches)), tally
            tally[:, present] = filled[:, : len(present)]
        scores = {name: float(values[at]) for name, values in measures.items()}
        return Candidate(split, tally, scores, bool(scan.allowed[lane, cut]))

    def _alternatives(self, place: int) -> Alternatives:
        (scan,) = self._search.scan(np.zeros(1, np.intp), np.array([self.columns[place]]))
        return Alternatives(self, scan)


class Scoreboards:
    """Finds any node's rows and scoreboard, and remembers the latest."""

    def __init__(self, search: Search) -> None:
        self._search = search
        self._divided: dict[Node, list[Rows]] = {}
        self.at = lru_cache(maxsize=8)(lambda node: Scoreboard(search, node, self.rows(node)))

    def rows(self, node: Node) -> Rows:
        """Route the rows down to a node, reusing the way to the last one asked for."""
        data, known, divided = self._search.data, self._divided, {}
        rows = None
        for above, below in pairwise(node.path()):
            assert above.split
            parts = known.get(above) or divide(
                above.split, data.features, rows or Rows(np.arange(len(data)))
            )
            divided[above], rows = parts, parts[below.branch]
        self._divided = divided
        return rows or Rows(np.arange(len(data)))
