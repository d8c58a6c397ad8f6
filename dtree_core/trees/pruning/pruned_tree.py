"""A tree as pruning has left it."""

import math
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace

import numpy as np

from dtree_core.data.dataset import Bools
from dtree_core.trees.cancellation import checkpoint
from dtree_core.trees.nodes import Node, count_nodes, nodes_under
from dtree_core.trees.pruning.pruner import Verdict
from dtree_core.trees.reasons import LeafReason
from dtree_core.trees.steps import StepKind
from dtree_core.trees.tree import Tree


class PrunedTree:
    """Records cuts beside the grown tree, which never changes, so any earlier step can be seen."""

    def __init__(self, unpruned: Tree) -> None:
        self.unpruned, self.data = unpruned, unpruned.data
        self.cut_at: dict[Node, int] = {}  # the step that cut each node
        self.split_at: dict[Node, int] = {}  # the step at which a top-down pruner split it
        self._raised: dict[Node, tuple[int, Node]] = {}  # the step, and what took the node's place
        self._top_down_from: int | None = None  # from this step, only nodes in `split_at` are split
        self._undone = range(0)  # the steps whose cuts are taken back when they end
        self._now = math.inf  # the step at whose start the tree is seen

    def apply(self, verdict: Verdict, step: int, top_down: bool = False) -> None:
        """Record a verdict, as of that step. `top_down` is its pruner's."""
        checkpoint()
        if top_down and self._top_down_from is None:
            self._top_down_from = step
        if verdict.kind is StepKind.CUT:
            self.cut_at[verdict.node] = step
        elif verdict.raised:
            self._raised[verdict.node] = step, verdict.raised
        elif top_down:
            self.split_at[verdict.node] = step

    def go_back(self, to: int, step: int) -> None:
        """At one step, return to the tree as it stood when an earlier one began."""
        self._undone = range(to, step)

    def before(self, step: int) -> "PrunedTree":
        """The tree as it stood when that step began."""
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
        """The node itself, or the subtree that has been raised into its place."""
        while node in self._raised and self._raised[node][0] < self._now:
            node = self._raised[node][1]
        return node

    @property
    def root(self) -> Node:
        return self.current(self.unpruned.root)

    def children(self, node: Node, keep_cut: bool = False) -> Sequence[Node]:
        """A node's children. With `keep_cut`, also those of a node that has been cut."""
        if not node.children or (not keep_cut and self.is_cut(node)):
            return ()
        return [self.current(child) for child in node.children] if self._raised else node.children

    def walk(self, top: Node | None = None, keep_cut: bool = False) -> Iterator[Node]:
        """Every node under `top` or the root, parents first."""
        stack = [top or self.root]
        while stack:
            node = stack.pop()
            yield node
            stack.extend(reversed(self.children(node, keep_cut)))

    def leaves(self, top: Node | None = None) -> list[Node]:
        return [node for node in self.walk(top) if not self.children(node)]

    def size(self) -> tuple[int, int]:
        """Its number of leaves, and its depth."""
        leaves = self.leaves()
        return count_nodes(leaves), max(leaf.depth for leaf in leaves)

    def bottom_up(self, top: Node | None = None) -> list[Node]:
        """The nodes that have children, each after all those under it, from left to right."""
        order, stack = [], [top or self.root]
        while stack:
            if children := self.children(stack[-1]):
                order.append(stack[-1])
            stack[-1:] = children
        return order[::-1]

    def tree(self, keep_cut: bool = False) -> Tree:
        """A `Tree` of its own, whose nodes keep their ids."""
        if not self._raised and (keep_cut or not (self.cut_at or self.split_at)):
            return self.unpruned
        root = self.root.copy(None)
        stack = [(self.root, root)]
        while stack:
            old, new = stack.pop()
            if children := self.children(old, keep_cut):
                new.children = [child.copy(new) for child in children]
                stack.extend(zip(children, new.children, strict=True))
            elif old.children:
                new.split, new.children, new.reason = None, (), LeafReason.PRUNED
        return replace(self.unpruned, nodes=nodes_under(root))
