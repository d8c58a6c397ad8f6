"""A tree as pruning has left it. The grown tree never changes, so any earlier step can be seen."""

import math
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace

import numpy as np

from dtree_core.data.dataset import Bools
from dtree_core.trees.cancellation import checkpoint
from dtree_core.trees.nodes import Node, nodes_under
from dtree_core.trees.reasons import LeafReason
from dtree_core.trees.steps import StepKind, Verdict
from dtree_core.trees.tree import Tree


class PrunedTree:
    def __init__(self, unpruned: Tree) -> None:
        self.unpruned, self.data = unpruned, unpruned.data
        self.cut_at: dict[Node, int] = {}
        self._raised: dict[Node, tuple[int, Node]] = {}
        self.split_at: dict[Node, int] = {}  # by pre-pruning, under which the rest are leaves
        self._top_down_from: int | None = None
        self._undone = range(0)  # the steps whose cuts are taken back when they end
        self._now = math.inf

    def apply(self, verdict: Verdict, step: int) -> None:
        checkpoint()
        if verdict.method == "pre" and self._top_down_from is None:
            self._top_down_from = step
        if verdict.kind is StepKind.CUT:
            self.cut_at[verdict.node] = step
        elif verdict.raised:
            self._raised[verdict.node] = step, verdict.raised
        elif verdict.method == "pre":
            self.split_at[verdict.node] = step

    def go_back(self, to: int, step: int) -> None:
        """At one step, return to the tree as it stood when an earlier one began."""
        self._undone = range(to, step)

    def before(self, step: int) -> "PrunedTree":
        """As it stood when that step began."""
        earlier = copy(self)
        earlier._now = step
        return earlier

    def is_cut(self, node: Node) -> bool:
        if self._top_down_from is not None and self._top_down_from <= self._now:
            return self.split_at.get(node, math.inf) >= self._now
        gone_back = self._undone and self._now > self._undone.stop
        return self.cut_at.get(node, math.inf) < (self._undone.start if gone_back else self._now)

    def cut_mask(self) -> Bools:
        """`is_cut` for each node of the grown tree's arrays. No subtree may have been raised."""
        assert not self._raised
        nodes = self.unpruned.nodes
        if self._top_down_from is not None:
            return np.array([self.is_cut(node) for node in nodes.objects])
        mask = np.zeros(len(nodes.arrays.nodes), bool)
        if self.cut_at:
            indexes = nodes.indexes()
            mask[[indexes[node] for node in self.cut_at if self.is_cut(node)]] = True
        return mask

    def current(self, node: Node) -> Node:
        """What stands in a node's place."""
        while node in self._raised and self._raised[node][0] < self._now:
            node = self._raised[node][1]
        return node

    @property
    def root(self) -> Node:
        return self.current(self.unpruned.root)

    def children(self, node: Node, ghosts: bool = False) -> Sequence[Node]:
        """With `ghosts`, branches that were cut are still there."""
        if not node.children or (not ghosts and self.is_cut(node)):
            return ()
        return [self.current(child) for child in node.children] if self._raised else node.children

    def walk(self, top: Node | None = None, ghosts: bool = False) -> Iterator[Node]:
        """Parents first."""
        stack = [top or self.root]
        while stack:
            node = stack.pop()
            yield node
            stack.extend(reversed(self.children(node, ghosts)))

    def leaves(self, top: Node | None = None) -> list[Node]:
        return [node for node in self.walk(top) if not self.children(node)]

    def bottom_up(self, top: Node | None = None) -> list[Node]:
        """The nodes that have children, each after all those under it, from left to right."""
        order, stack = [], [top or self.root]
        while stack:
            if children := self.children(stack[-1]):
                order.append(stack[-1])
            stack[-1:] = children
        return order[::-1]

    def tree(self, ghosts: bool = False) -> Tree:
        """A tree of its own, whose nodes keep their ids."""
        if not self._raised and (ghosts or not (self.cut_at or self.split_at)):
            return self.unpruned
        root = self.root.copy(None)
        stack = [(self.root, root)]
        while stack:
            old, new = stack.pop()
            if children := self.children(old, ghosts):
                new.children = [child.copy(new) for child in children]
                stack.extend(zip(children, new.children, strict=True))
            elif old.children:
                new.split, new.children, new.reason = None, (), LeafReason.PRUNED
        return replace(self.unpruned, nodes=nodes_under(root))
