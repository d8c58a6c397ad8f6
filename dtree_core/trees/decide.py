"""What becomes of a node: a leaf with its reason, or a split with its children."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Bools, Ints
from dtree_core.trees.algorithm import Bag
from dtree_core.trees.bagging import Seeds, bootstrap, child_seeds, node_seed
from dtree_core.trees.conventions import Gaps
from dtree_core.trees.lanes import Ranks
from dtree_core.trees.pacing import checkpoint
from dtree_core.trees.rows import Division, Parts, Rows, divide, join, meet_gaps, run_ends
from dtree_core.trees.scoreboard import Scoreboard
from dtree_core.trees.search import Contest, Search
from dtree_core.trees.splits import Split, uses_up
from dtree_core.trees.surrogates import with_surrogates
from dtree_core.trees.tallies import everything, stops, tally_up
from dtree_core.trees.tree import Node, Reason

SIZE_RATIO = 1.6  # nodes searched together differ in length by less than this
BATCH_CELLS = 1 << 19  # and hold about this many numbers at most


class _Batch(NamedTuple):
    """Nodes that wait for their search."""

    nodes: list[Node]
    parts: Parts
    columns: Bools  # [node, column]: worth trying
    seeds: Seeds


def _samples(ranks: Ranks, bags: Sequence[Bag]) -> Division:
    """A slot for each sample. Unless rows get divided, one drawn twice has a share of 2."""
    drawn = [bootstrap(len(ranks.data), bag) for bag in bags]
    if ranks.has_gaps or ranks.algorithm.splits != "crisp":
        samples = [Rows(np.arange(len(counts)).repeat(counts)) for counts in drawn]
    else:
        samples = [
            Rows(np.flatnonzero(counts), counts[counts > 0].astype(np.float64)) for counts in drawn
        ]
    rows, lengths = join(samples)
    slot = np.arange(len(bags)).repeat(lengths)
    return Division(rows, slot, [0, *lengths.cumsum().tolist()], np.ones(len(bags), np.intp))


class Decider:
    """Makes nodes, and decides each when asked.

    A node's fate depends on its own rows alone. So with `look_ahead` it decides the largest
    waiting nodes together, until it reaches the one that was asked for, and the tree is the same.
    Given `bags`, it makes a root for the bootstrap sample of each, and decides them all together.
    """

    def __init__(self, ranks: Ranks, look_ahead: bool, bags: Sequence[Bag] = ()) -> None:
        self.ranks, self._data, self._algorithm = ranks, ranks.data, ranks.algorithm
        self._look_ahead = look_ahead and not self._algorithm.limits.max_leaf_nodes
        self._waiting: dict[Node, _Batch] = {}  # each alone; or, looking ahead:
        self._by_size: defaultdict[int, list[_Batch]] = defaultdict(list)
        self._worth: dict[Node, float] = {}
        self._forces = {force.path: force for force in self._algorithm.forces}
        rows = _samples(ranks, bags) if bags else everything(self._data)
        self._root_tally = tally_up(self._data, rows).tally[0]
        own: Sequence[Bag | None] = bags or [self._algorithm.bag]
        seeds = np.concatenate([node_seed(bag) for bag in own])
        self.roots = self._make(
            [None] * len(own), rows, np.ones((len(own), ranks.n_columns), bool), seeds
        )

    def decide(self, node: Node) -> None:
        """Give a node its split or its reason."""
        while not (node.split or node.reason):
            self._decide(*(self._largest() if self._look_ahead else self._waiting.pop(node)))

    def worth(self, node: Node) -> float:
        """How much impurity the node's split takes from the whole tree. Leaves go first."""
        self.decide(node)
        return self._worth.get(node, math.inf)

    def _largest(self) -> _Batch:
        size = max(self._by_size)
        batches = self._by_size.pop(size)
        nodes = [node for batch in batches for node in batch.nodes]
        rows = join([batch.parts.rows for batch in batches]).rows
        parts = Parts(rows, np.concatenate([batch.parts.lengths for batch in batches]))
        columns = np.concatenate([batch.columns for batch in batches])
        seeds = np.concatenate([batch.seeds for batch in batches])
        most = max(1, int(BATCH_CELLS / (SIZE_RATIO**size * len(self._root_tally))))
        runs = parts.runs(np.array([*range(most, len(nodes), most), len(nodes)]))
        first, *later = (_Batch(nodes[run], own, columns[run], seeds[run]) for run, own in runs)
        if later:
            self._by_size[size] = later
        return first

    def _decide(self, nodes: list[Node], rows: Parts, columns: Bools, seeds: Seeds) -> None:
        checkpoint()
        search = Search(self.ranks, nodes, rows)
        contest = search.contest(columns, seeds)
        for node, n in zip(nodes, contest.separates.sum(1).tolist(), strict=True):
            node.n_candidates = n
        which = np.flatnonzero(self._worth_splitting(nodes, search, contest))
        which = which[contest.winner[which].argsort(kind="stable")]  # one column is read at a time
        chosen = dict(zip(which.tolist(), search.splits(which, contest.winner[which]), strict=True))
        if self._forces:
            chosen |= self._forced(nodes, rows)
        if not chosen:
            return

        which = np.fromiter(chosen, np.intp, len(chosen))
        parents, parts = [nodes[i] for i in chosen], rows.pick(which)
        splits = list(chosen.values())
        if self._algorithm.rules.gaps is Gaps.SURROGATES:
            splits = with_surrogates(self.ranks, splits, parts)
        if self._algorithm.limits.max_leaf_nodes:
            for i, split in chosen.items():
                self._worth[nodes[i]] = nodes[i].weight * contest.gain[i, split.column]
        # A column with one value here has one below. Values too close to part may drift apart.
        left = (contest.separates | contest.known_pure | (columns & ~contest.tried))[which]
        n = len(self._data.features)
        left[:, :n] |= self.ranks.ordered & (self.ranks.reach is not None)
        left[:, n:] = True  # each node fits its own line
        if self.ranks.sets:
            left[np.arange(len(splits)), [s.column for s in splits]] &= ~np.array(
                [*map(uses_up, splits)]
            )
        division = divide(splits, self._data.features, parts, self._data.weights)
        children = self._make(parents, division, left, seeds[which])
        start = 0
        for node, split, end in zip(
            parents, splits, division.fanout.cumsum().tolist(), strict=True
        ):
            node.split, node.children, node.reason = split, children[start:end], None
            start = end
        if self.ranks.has_gaps or self._data.filled:
            for node, met in zip(parents, meet_gaps(splits, self._data, parts), strict=True):
                node.met_gaps = met

    def _worth_splitting(self, nodes: list[Node], search: Search, contest: Contest) -> Bools:
        """Which nodes have a winner that is good enough. The others get their reason."""
        limits, rules = self._algorithm.limits, self._algorithm.rules
        at = np.arange(len(nodes)), contest.winner
        ruled_out = Reason.RULED_OUT if rules.two_branches else Reason.MIN_SAMPLES_LEAF
        tests = {
            Reason.IDENTICAL: ~(contest.separates | contest.known_pure).any(1),
            Reason.KNOWN_PURE: ~contest.separates.any(1),
            ruled_out: ~contest.allowed.any(1),
            Reason.NO_AVERAGE: ~contest.eligible.any(1),
            Reason.NO_GAIN: ~contest.best.any(1),
        }
        if limits.min_gain:
            tests[Reason.MIN_GAIN] = contest.score[at] < limits.min_gain - search.tolerance
        if least := limits.min_impurity_decrease:
            decrease = (contest.gain[at] + search.tolerance) * search.weight / self.roots[0].weight
            tests[Reason.MIN_IMPURITY_DECREASE] = decrease < least
        failed, reasons = np.array(list(tests.values())), list(tests)
        stopped = np.asarray(failed.any(0))
        for i in np.flatnonzero(stopped).tolist():
            nodes[i].reason = reasons[failed[:, i].argmax()]
            if nodes[i].reason is Reason.IDENTICAL and self._used_up(nodes[i]):
                nodes[i].reason = Reason.NO_COLUMNS
        return ~stopped

    def _used_up(self, node: Node) -> bool:
        n = len(self._data.features)
        return node.depth == n and all(uses_up(a.split) for a in node.path()[:-1])

    def _forced(self, nodes: list[Node], parts: Parts) -> dict[int, Split]:
        found, depths = {}, set(map(len, self._forces))
        for i, (node, rows) in enumerate(zip(nodes, parts.each(), strict=True)):
            force = node.depth in depths and self._forces.get(node.address())
            if force and (candidate := Scoreboard(self.ranks, node, rows).find(force)):
                found[i], node.forced = candidate.split, True
        return found

    def _make(
        self, parents: Sequence[Node | None], division: Division, columns: Bools, seeds: Seeds
    ) -> list[Node]:
        """A node for each branch. Those that no rule stops wait for their search."""
        new, fanout = tally_up(self._data, division), division.fanout
        owner = np.arange(len(parents)).repeat(fanout)
        branch = np.arange(len(owner)) - (fanout.cumsum() - fanout)[owner]
        depth = np.array([parent.depth + 1 if parent else 0 for parent in parents])[owner]
        reasons = stops(self._data, self._algorithm, division, new, depth, self._root_tally)
        numbers = (array.tolist() for array in (new.weight, new.size, new.mean))
        above = map(parents.__getitem__, owner.tolist())
        nodes = list(
            map(Node, above, branch.tolist(), depth.tolist(), new.tally, *numbers, reasons)
        )

        waiting = np.array([i for i, reason in enumerate(reasons) if reason is None], np.intp)
        if len(waiting):
            parts = Parts(division.rows, np.diff(division.edges))
            seeds = (
                child_seeds(seeds[owner], branch)
                if parents[0] and self._algorithm.bag
                else seeds[owner]
            )
            self._queue(nodes, waiting, parts, columns[owner], seeds)
        return nodes

    def _queue(
        self, nodes: list[Node], waiting: Ints, parts: Parts, columns: Bools, seeds: Seeds
    ) -> None:
        keys = waiting
        if self._look_ahead:
            keys = (np.log(parts.lengths[waiting]) // math.log(SIZE_RATIO)).astype(np.intp)
        order = keys.argsort(kind="stable")
        waiting, keys = waiting[order], keys[order]
        nodes, columns, seeds = (
            [nodes[i] for i in waiting.tolist()],
            columns[waiting],
            seeds[waiting],
        )
        for run, own in parts.pick(waiting).runs(run_ends(keys)):
            batch = _Batch(nodes[run], own, columns[run], seeds[run])
            if self._look_ahead:
                self._by_size[int(keys[run.start])].append(batch)
            else:
                self._waiting[nodes[run.start]] = batch
