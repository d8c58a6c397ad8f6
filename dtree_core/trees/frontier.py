"""The nodes that wait to be opened."""

import heapq
from collections import deque
from collections.abc import Callable, Sequence
from itertools import count
from typing import Protocol

from dtree_core.trees.tree import Node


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
    """The node whose split is worth most comes first, and the oldest wins a tie."""

    def __init__(self, worth: Callable[[Node], float]) -> None:
        self._worth, self._age = worth, count()

    def push(self, nodes: Sequence[Node]) -> None:
        for node in nodes:
            heapq.heappush(self, (-self._worth(node), next(self._age), node))

    def take(self) -> Node:
        return heapq.heappop(self)[-1]
