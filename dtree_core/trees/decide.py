"""What becomes of a node: a leaf with its reason, or a split with its children."""

import math
from collections import defaultdict

import numpy as np

from dtree_core.data.dataset import Bools
from dtree_core.trees.search import ROW_SLACK, Search
from dtree_core.trees.splits import ByValue, Rows, divide
from dtree_core.trees.tree import Node, Reason

SIZE_RATIO = 1.35  # nodes searched together differ in length by less than this
BATCH_CELLS = 1 << 19  # and hold about this many numbers at most


class Decider:
    """Makes nodes, and decides each when asked.

    A node's fate depends on its own rows alone. So with `look_ahead` it decides the largest
    waiting nodes together, until it reaches the one that was asked for, and the tree is the same.
    """

    def __init__(self, search: Search, look_ahead: bool) -> None:
        self._search, self._look_ahead = search, look_ahead
        self._data, self._limits = search.data, search.algorithm.limits
        self._y = self._data.target.values
        if self._data.classes:
            self._y = self._y.astype(np.intp)
        # For each size, the undecided nodes, with their rows and the columns worth trying.
        self._waiting: defaultdict[int, dict[Node, tuple[Rows, Bools]]] = defaultdict(dict)
        self._size: dict[Node, int] = {}
        self._n_candidates: dict[Node, int] = {}
        self._worth: dict[Node, float] = {}
        columns = np.ones(len(self._data.features), bool)
        self.root = self._node(None, 0, Rows(np.arange(len(self._data))), columns)

    def decide(self, node: Node) -> int:
        """Give a node its split or its reason, and return how many candidates it had."""
        while node in self._size:
            self._decide(self._largest() if self._look_ahead else [node])
        return self._n_candidates.get(node, 0)

    def worth(self, node: Node) -> float:
        """How much impurity the node's split takes from the whole tree. Leaves go first."""
        self.decide(node)
        return self._worth.get(node, math.inf)

    def _node(self, parent: Node | None, branch: int, rows: Rows, columns: Bools) -> Node:
        y = self._y.take(rows.at)
        weight = len(y) if rows.share is None else float(rows.share.sum())
        mean = 0.0
        if self._data.classes:
            tally = np.bincount(y, rows.share, len(self._data.classes)).astype(np.float64)
            pure = np.count_nonzero(tally) == 1
        else:
            shares = rows.shares
            first = y[0] if weight else 0.0
            y -= first  # measured from a near point, a huge offset costs no precision
            pure = not np.count_nonzero(y)
            offset = shares @ y / (weight or 1)
            y -= offset
            mean, tally = float(first + offset), np.array([weight, 0.0, shares @ (y * y)])
        node = Node(parent, branch, parent.depth + 1 if parent else 0, tally, weight, mean)
        node.reason = Reason.EMPTY if not weight else Reason.PURE if pure else self._limit(node)
        if not node.reason:
            size = self._size[node] = int(math.log(len(y), SIZE_RATIO))
            self._waiting[size][node] = rows, columns
        return node

    def _limit(self, node: Node) -> Reason | None:
        if node.depth == self._limits.max_depth:
            return Reason.MAX_DEPTH
        if node.weight < (self._limits.min_samples_split or 0) - ROW_SLACK:
            return Reason.MIN_SAMPLES_SPLIT
        if node.weight < 1 - ROW_SLACK:
            return Reason.FRAGMENT
        return None

    def _largest(self) -> list[Node]:
        size = max(size for size, nodes in self._waiting.items() if nodes)
        cells = SIZE_RATIO**size * len(self.root.tally)
        return list(self._waiting[size])[: max(1, int(BATCH_CELLS / cells))]

    def _decide(self, nodes: list[Node]) -> None:
        rows, columns = zip(
            *(self._waiting[self._size.pop(node)].pop(node) for node in nodes), strict=True
        )
        search = self._search.at(nodes, rows)
        contest = search.contest(np.array(columns))
        splits = search.winners(contest)
        self._n_candidates.update(zip(nodes, contest.separates.sum(1).tolist(), strict=True))
        for i, node in enumerate(nodes):
            split = node.split = splits.get(i)
            if split:
                if self._limits.max_leaf_nodes:
                    self._worth[node] = node.weight * contest.gain[i, split.column]
                parts = divide(split, self._data.features, rows[i])
                left = contest.separates[i]  # a column with one value here has one value below
                node.children = [self._node(node, b, part, left) for b, part in enumerate(parts)]
            else:
                node.reason = self._no_split(node)

    def _no_split(self, node: Node) -> Reason:
        if self._n_candidates[node]:
            return Reason.MIN_SAMPLES_LEAF
        used = sum(isinstance(above.split, ByValue) for above in node.path())
        return Reason.NO_COLUMNS if used == len(self._data.features) else Reason.IDENTICAL
