"""The one builder: a generator of the steps that grow a tree."""

from collections.abc import Iterator
from enum import StrEnum
from itertools import count
from typing import NamedTuple

from dtree_core.data.dataset import Dataset
from dtree_core.trees.algorithm import Algorithm, Order
from dtree_core.trees.decide import Decider
from dtree_core.trees.frontier import BestFirst, Frontier, Queue, Stack
from dtree_core.trees.search import Search
from dtree_core.trees.tree import Node, Reason, Tree


class Kind(StrEnum):
    OPEN = "open"
    CANDIDATE = "candidate"
    SPLIT = "split"
    LEAF = "leaf"
    DONE = "done"


class Step(NamedTuple):
    """One thing that happened. `Scoreboards` gives its arithmetic to whoever looks."""

    number: int
    kind: Kind
    node: Node
    candidate: int | None = None  # its place on the node's scoreboard
    part: int | None = None  # one of that column's thresholds or subsets, instead of its best


class Growth:
    """A tree being grown. With `look_ahead`, nodes are searched early and in batches."""

    def __init__(self, data: Dataset, algorithm: Algorithm, look_ahead: bool = False) -> None:
        self.search = Search(data, algorithm)
        self.decider = Decider(self.search, look_ahead and not algorithm.limits.max_leaf_nodes)
        self.tree = Tree(data, algorithm, self.decider.root)

    def steps(self, candidates: bool = True) -> Iterator[Step]:
        """Grow the tree. Without `candidates`, their steps are left out and keep their numbers."""
        most_leaves = self.tree.algorithm.limits.max_leaf_nodes
        frontier = self._frontier()
        frontier.push([self.tree.root])
        ids, number, n_leaves = count(), 0, 1
        while frontier:
            node = frontier.take()
            node.id, node.first_step = next(ids), number
            n_candidates = self.decider.decide(node)
            if most_leaves and node.split and n_leaves + len(node.children) - 1 > most_leaves:
                node.split, node.children, node.reason = None, (), Reason.MAX_LEAF_NODES
                n_candidates = 0

            if n_candidates:
                yield Step(number, Kind.OPEN, node)
                for candidate in range(n_candidates if candidates else 0):
                    yield Step(number + 1 + candidate, Kind.CANDIDATE, node, candidate)
                number += 1 + n_candidates

            node.last_step = number
            if node.split:
                yield Step(number, Kind.SPLIT, node)
                frontier.push(node.children)
                n_leaves += len(node.children) - 1
            else:
                yield Step(number, Kind.LEAF, node)
            number += 1
        yield Step(number, Kind.DONE, self.tree.root)

    def _frontier(self) -> Frontier:
        if self.tree.algorithm.limits.max_leaf_nodes:
            return BestFirst(self.decider.worth)
        return Stack() if self.tree.algorithm.order is Order.DEPTH else Queue()


def fit(data: Dataset, algorithm: Algorithm) -> Tree:
    growth = Growth(data, algorithm, look_ahead=True)
    for _ in growth.steps(candidates=False):
        pass
    return growth.tree
