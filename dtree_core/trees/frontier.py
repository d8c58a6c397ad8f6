"""The nodes that wait to be opened."""

import heapq
from collections import deque
from collections.abc import Callable, Sequence
from itertools import count
from typing import Protocol

from dtree_core.trees.tree import Node, Reason


class Frontier(Protocol):
    def __len__(self) -> int: ...
    def push(self, nodes: Sequence[Node]) -> None: ...
    def take(self) -> Node: ...


class Stack(list[Node]):
    """Depth first: the order of the books' recursion."""

    def push(self, nodes: Sequence[Node]) -> None:
        self.extend(nodes[::-1])

    def take(self) -> Node:
        return self.pop()


class Queue(deque[Node]):
    """Level by level."""

    def push(self, nodes: Sequence[Node]) -> None:
        self.extend(nodes)

    def take(self) -> Node:
        return self.popleft()


class BestFirst(list[tuple[float, int, Node]]):
    """The node whose split is worth most comes first, and the oldest wins a tie.

    One whose split would give the tree too many leaves comes as a leaf.
    """

    def __init__(self, worth: Callable[[Node], float], most_leaves: int) -> None:
        self._worth, self._age, self._spare = worth, count(), most_leaves - 1

    def push(self, nodes: Sequence[Node]) -> None:
        for node in nodes:
            heapq.heappush(self, (-self._worth(node), next(self._age), node))

    def take(self) -> Node:
        node = heapq.heappop(self)[-1]
        if len(node.children) - 1 > self._spare:
            node.split, node.children, node.n_candidates = None, (), 0
            node.reason = Reason.MAX_LEAF_NODES
        self._spare -= max(len(node.children) - 1, 0)
        return node
