"""A node's candidates with all their measures, worked out only when someone looks."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np

from dtree_core.data.dataset import Floats, Ints
from dtree_core.trees.algorithm import Force
from dtree_core.trees.bagging import node_seed
from dtree_core.trees.conventions import Gaps
from dtree_core.trees.criteria import ENTROPY, IMPURITIES, SQUARED_ERROR, gain_ratio
from dtree_core.trees.cuts import between
from dtree_core.trees.lanes import Ranks
from dtree_core.trees.rows import Division, Rows, divide, join
from dtree_core.trees.scan import Scan
from dtree_core.trees.search import Search
from dtree_core.trees.splits import BySubset, ByThreshold, ByValue, Split, uses_up
from dtree_core.trees.tallies import everything
from dtree_core.trees.tree import Node


@dataclass(frozen=True, eq=False)
class Candidate:
    split: Split
    tally: Floats  # [class, branch], of the rows that the split can place
    measures: dict[str, float]
    allowed: bool  # its branches are large enough
    least: float  # how large that is
    bits: float  # taken from its gain, for naming one threshold among many


class Alternatives:
    """Every threshold or subset of one column at one node."""

    def __init__(self, board: "Scoreboard", scan: Scan) -> None:
        self._board, self._scan = board, scan
        self._cuts = np.flatnonzero(scan.cuts.real[0])
        self.measures = board.measure(scan.tallies[:, :, 0].take(self._cuts, axis=-1), scan.bits)
        self.allowed = scan.allowed[0, self._cuts]
        self.best = int(self._cuts.searchsorted(scan.best[0]))
        self.tied: list[int] = np.flatnonzero(scan.ties[0, self._cuts]).tolist()

    @cached_property
    def thresholds(self) -> tuple[Floats, Floats, Ints]:
        """Of a numeric column: each threshold, the value above it, and the side of the gaps."""
        lanes = self._scan.cuts.lanes
        assert lanes
        side, position = np.divmod(self._cuts, len(lanes.ranks[0]))
        threshold, _, _, above = between(lanes, 0 * position, position)
        return threshold, above, side

    def nearest(self, threshold: float, side: int | None = None) -> int:
        """The part that divides the rows as a threshold would, or the nearest that there is."""
        own, above, sides = self.thresholds
        parts = np.flatnonzero(sides == (sides[self.best] if side is None else side))
        if len(exact := parts[own[parts] == threshold]):
            return int(exact[0])
        return int(parts[min(int(above[parts].searchsorted(threshold, "right")), len(parts) - 1)])

    def __len__(self) -> int:
        return len(self._cuts)

    def __getitem__(self, part: int) -> Candidate:
        scan, cut = self._scan, self._cuts[[part]]
        measures = {name: values[[part]] for name, values in self.measures.items()}
        return self._board.records(scan, 0 * cut, cut, measures)[0]


class Scoreboard:
    """The search at one node, run again and kept whole."""

    def __init__(self, ranks: Ranks, node: Node, rows: Rows) -> None:
        self.node, self.rows, self.data = node, rows, ranks.data
        self._search = Search(ranks, [node], join([rows]), full=True)
        self.used = {n.split.column for n in node.path()[:-1] if n.split and uses_up(n.split)}
        open_ = np.array([[column not in self.used for column in range(ranks.n_columns)]])
        bag = ranks.algorithm.bag
        self._best: dict[int, Candidate] = {}
        seed = node_seed(bag, node.address() if bag else ())
        self.contest = self._search.contest(open_, seed, self._note)
        self.tolerance = float(self._search.tolerance[0])
        self.columns: list[int] = np.flatnonzero(self.contest.separates[0]).tolist()
        self.candidates = [self._best[column] for column in self.columns]  # each one's best split
        self.alternatives = lru_cache(maxsize=4)(self._alternatives)

    def _note(self, scan: Scan, columns: Ints) -> None:
        if len(lanes := np.flatnonzero(scan.separates)):
            measures = {k: x[lanes] for k, x in self.measure(scan.tally, scan.bits).items()}
            records = self.records(scan, lanes, scan.best[lanes], measures)
            self._best |= dict(zip(columns[lanes].tolist(), records, strict=True))

    @cached_property
    def ties(self) -> list[Candidate]:
        """The best splits, the winner first."""
        tied, winner = [], self.contest.winner[0]
        places = np.flatnonzero(self.contest.best[0, self.columns]).tolist()
        for place in sorted(places, key=lambda place: self.columns[place] != winner):
            options = self.alternatives(place)
            parts = dict.fromkeys([options.best, *options.tied])
            if self._search.algorithm.criterion.ratio:
                ratio = options.measures["gain_ratio"]
                parts = {
                    p: None for p in parts if abs(ratio[p] - ratio[options.best]) <= self.tolerance
                }
            tied += [options[part] for part in parts]
        return tied

    @property
    def took_a_best(self) -> bool:
        """Whether the node's split is among the best, as a forced one may not be."""
        if not (split := self.node.split):
            return False
        own = split._replace(fallback=None)
        return not self.node.forced or any(
            t.split._replace(fallback=None) == own for t in self.ties
        )

    def n_parts(self, place: int) -> int:
        """How many splits a candidate holds. One that holds only itself has no parts."""
        n = len(self.alternatives(place))
        return n if n > 1 else 0

    def find(self, force: Force) -> Candidate | None:
        """The split that the user asked for, if this node has it."""
        if force.column not in self.columns:
            return None
        place = self.columns.index(force.column)
        options, best = self.alternatives(place), self.candidates[place]
        if isinstance(force.cut, float) and isinstance(best.split, ByThreshold):
            _, above, sides = options.thresholds
            parts = [options.nearest(force.cut, side) for side in np.unique(sides).tolist()]
            found = [options[part] for part in parts if above[part] == above[parts[0]]]
        elif isinstance(force.cut, tuple) and isinstance(best.split, BySubset):
            values = self.data.features[force.column].values[self.rows.at]
            present = set(values[~np.isnan(values)].astype(int).tolist())
            asked = present.intersection(force.cut)
            found = [
                option
                for option in map(options.__getitem__, range(len(options)))
                if isinstance(option.split, BySubset)
                and asked in map(present.intersection, option.split.groups)
            ]
        else:
            return best
        # A cut may be there twice, with the gaps on either side.
        impurity = self._search.algorithm.criterion.impurity
        return min(found, key=lambda option: float(impurity.after(option.tally)), default=None)

    def measure(self, branches: Floats, bits: Floats | float) -> dict[str, Floats]:
        """Every measure of some splits. An impurity is that left after the split."""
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
        info = self._search.split_info(branches, weight)
        measures = {
            "entropy": ENTROPY.after(branches),
            "gain": gain,
            "split_info": info,
            "gain_ratio": gain_ratio(gain, info),
        }
        for other in IMPURITIES[1:]:
            measures[other.name] = other.after(branches)
            measures[f"{other.name}_gain"] = other.gain(branches, weight)
        return measures

    def records(
        self, scan: Scan, lanes: Ints, cuts: Ints, measures: dict[str, Floats]
    ) -> list[Candidate]:
        least, bits = (
            np.broadcast_to(np.ravel(x), scan.best.shape) for x in (scan.least, scan.bits)
        )
        found = []
        for i, split in enumerate(scan.cuts.splits(lanes, cuts)):
            lane, cut = lanes[i], cuts[i]
            tally = scan.tallies[:, : split.n_branches, lane, cut].copy()
            if isinstance(split, ByValue):  # the search leaves out the branches that get no rows
                values = self.data.features[split.column].values[self.rows.at]
                present = np.unique(values[~np.isnan(values)]).astype(np.intp)
                tally, filled = np.zeros((len(tally), split.n_branches)), tally
                tally[:, present] = filled[:, : len(present)]
            scores = {name: float(values[i]) for name, values in measures.items()}
            allowed = bool(scan.allowed[lane, cut])
            found.append(
                Candidate(split, tally, scores, allowed, float(least[lane]), float(bits[lane]))
            )
        return found

    def _alternatives(self, place: int) -> Alternatives:
        (scan,) = self._search.scan(np.zeros(1, np.intp), np.array([self.columns[place]]))
        return Alternatives(self, scan)


class Scoreboards:
    """Finds any node's rows and scoreboard, and remembers the latest."""

    def __init__(self, ranks: Ranks) -> None:
        self._data = ranks.data
        by_gaps = ranks.has_gaps and ranks.algorithm.rules.gaps is Gaps.DIVIDE
        self.divides_rows = by_gaps or bool(ranks.sets)
        self._divided: dict[Node, Division] = {}
        self.at = lru_cache(maxsize=8)(lambda node: Scoreboard(ranks, node, self.rows(node)))

    def rows(self, node: Node) -> Rows:
        """Route the rows down to a node, reusing the way to the last one asked for."""
        data, known, divided = self._data, self._divided, {}
        rows = None
        for above, below in pairwise(node.path()):
            divided[above] = known.get(above) or self.divide(above, rows or everything(data).rows)
            rows = divided[above].part(below.branch)
        self._divided = divided
        return rows or everything(data).rows

    def divide(self, node: Node, rows: Rows) -> Division:
        assert node.split
        return divide([node.split], self._data.features, [rows], self._data.weights)
