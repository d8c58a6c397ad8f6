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
from dtree_core.trees.tree import Node, Tree


class Growth:
    """A tree being grown."""

    def __init__(self, decider: Decider, root: Node) -> None:
        self._decider, self.ranks = decider, decider.ranks
        self.tree = Tree(self.ranks.data, self.ranks.algorithm, root)
        self.n_steps = 0  # so far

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
        """TreeGenerate (Zhou, figure 4.2), with a frontier of waiting nodes in place of recursion.

        Steps that the detail leaves out keep their numbers.
        """
        frontier, ids, self.n_steps = self._frontier(), count(), 0
        frontier.push([self.tree.root])
        while frontier:
            node = frontier.take()
            if not (node.reason or node.split):
                self._decider.decide(node)  # a leaf with its reason, or the best split
            node.id, node.first_step = next(ids), self.n_steps
            node.last_step = node.first_step + (node.n_candidates and 1 + node.n_candidates)
            self.n_steps = node.last_step + 1
            if detail is not Detail.NONE:
                yield from _told(node, detail)
            if node.children:
                frontier.push(node.children)

    def _frontier(self) -> Frontier:
        if most_leaves := self.tree.algorithm.limits.max_leaf_nodes:
            return BestFirst(self._decider.worth, most_leaves)
        return Stack() if self.tree.algorithm.order is Order.DEPTH else Queue()


def _told(node: Node, detail: Detail) -> Iterator[Step]:
    """Open the node, try each column that divides its rows, and split it or make it a leaf."""
    if node.n_candidates:
        yield Step(node.first_step, Kind.OPEN, node)
    if detail is Detail.CANDIDATE:
        for place in range(node.n_candidates):
            yield Step(node.first_step + 1 + place, Kind.CANDIDATE, node, place)
    yield Step(node.last_step, Kind.SPLIT if node.split else Kind.LEAF, node)
