"""The one builder: a generator of the steps that grow a tree."""

from collections.abc import Iterator
from itertools import count

from dtree_core.data.dataset import Dataset
from dtree_core.trees.algorithm import Algorithm, Order
from dtree_core.trees.decide import Decider
from dtree_core.trees.frontier import BestFirst, Frontier, Queue, Stack
from dtree_core.trees.lanes import Ranks
from dtree_core.trees.preparation import prepare_rows
from dtree_core.trees.steps import Detail, Kind, Step
from dtree_core.trees.tree import Node, Reason, Tree


class Growth:
    """A tree being grown."""

    def __init__(self, decider: Decider, root: Node) -> None:
        self._decider, self.ranks = decider, decider.ranks
        self.tree = Tree(self.ranks.data, self.ranks.algorithm, root)
        self.n_steps = 0

    @classmethod
    def of(cls, data: Dataset, algorithm: Algorithm, look_ahead: bool = False) -> "Growth":
        """With `look_ahead`, nodes are searched early and in batches."""
        decider = Decider(Ranks(prepare_rows(data, algorithm), algorithm), look_ahead)
        return cls(decider, decider.roots[0])

    def finish(self) -> Tree:
        """Grow the tree with nobody watching."""
        for _ in self.steps(Detail.NONE):
            pass
        return self.tree

    def steps(self, detail: Detail = Detail.CANDIDATE) -> Iterator[Step]:
        """Grow the tree. Steps that the detail leaves out keep their numbers."""
        most_leaves = self.tree.algorithm.limits.max_leaf_nodes
        nodes, candidates = detail is not Detail.NONE, detail is Detail.CANDIDATE
        frontier = self._frontier()
        frontier.push([self.tree.root])
        ids, number, n_leaves = count(), 0, 1
        while frontier:
            node = frontier.take()
            node.id, node.first_step = next(ids), number
            if not (node.reason or node.split):
                self._decider.decide(node)
            if most_leaves and node.split:
                if n_leaves + len(node.children) - 1 > most_leaves:
                    node.split, node.children, node.n_candidates = None, (), 0
                    node.reason = Reason.MAX_LEAF_NODES
                n_leaves += max(len(node.children) - 1, 0)

            if node.n_candidates:
                if nodes:
                    yield Step(number, Kind.OPEN, node)
                if candidates:
                    for place in range(node.n_candidates):
                        yield Step(number + 1 + place, Kind.CANDIDATE, node, place)
                number += 1 + node.n_candidates

            node.last_step = number
            if nodes:
                yield Step(number, Kind.SPLIT if node.split else Kind.LEAF, node)
            if node.split:
                frontier.push(node.children)
            number += 1
        self.n_steps = number

    def _frontier(self) -> Frontier:
        if self.tree.algorithm.limits.max_leaf_nodes:
            return BestFirst(self._decider.worth)
        return Stack() if self.tree.algorithm.order is Order.DEPTH else Queue()
