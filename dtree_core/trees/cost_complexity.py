"""Cost-complexity pruning: cut the weakest link, again and again (Breiman and others, 1984).

The cost is scikit-learn's: R(t) is a node's impurity times its share of the rows.
"""

import heapq
from collections.abc import Collection, Iterator
from copy import copy
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dtree_core.trees.algorithm import TIE
from dtree_core.trees.tree import Node, Reason, Tree


class Link(NamedTuple):
    """A subtree, at the moment when it is the weakest."""

    node: Node
    alpha: float  # g(t) = (R(t) − R(T_t)) / (|T_t| − 1)
    as_leaf: float  # R(t)
    as_subtree: float  # R(T_t)
    leaves: int  # |T_t|


def weakest_links(tree: Tree) -> Iterator[Link]:
    """Yield the cuts in order, until only the root is left. The tree itself is not changed."""
    nodes = list(tree.root.walk())
    totals = tree.algorithm.criterion.impurity.total(np.array([n.tally for n in nodes]).T)
    as_leaf = dict(zip(nodes, (np.maximum(totals, 0) / tree.root.weight).tolist(), strict=True))
    cost, leaves = dict(as_leaf), dict.fromkeys(nodes, 1)
    for node in reversed(nodes):
        if node.children:
            cost[node] = sum(cost[child] for child in node.children)
            leaves[node] = sum(leaves[child] for child in node.children)

    def g(node: Node) -> float:
        return float(max(as_leaf[node] - cost[node], 0.0) / (leaves[node] - 1))

    heap = [(g(node), node.id, node) for node in nodes if node.children]
    heapq.heapify(heap)
    gone: set[Node] = set()
    while heap:
        alpha, _, node = heapq.heappop(heap)
        if node in gone:
            continue
        if g(node) > alpha:  # a cut below has made it stronger; no cut can make it weaker
            heapq.heappush(heap, (g(node), node.id, node))
            continue
        yield Link(node, alpha, as_leaf[node], cost[node], leaves[node])
        rise, lost = as_leaf[node] - cost[node], leaves[node] - 1
        for above in node.path():
            cost[above] += rise
            leaves[above] -= lost
        stack = [node]
        while stack:
            gone.add(stack[-1])
            stack.extend(child for child in stack.pop().children if child not in gone)


class Stage(NamedTuple):
    """One tree of the nested sequence: the best one from this α up to the next."""

    alpha: float
    cuts: list[Node]  # what is cut from the stage before
    leaves: int


def _slack(tree: Tree) -> float:
    return TIE * float(tree.algorithm.criterion.impurity(tree.root.tally))


def stages(tree: Tree) -> list[Stage]:
    """The whole tree, then each smaller one. Links of equal strength are cut together."""
    path = [Stage(0.0, [], len(tree.leaves()))]
    slack = _slack(tree)
    for link in weakest_links(tree):
        last = path[-1]
        if not last.cuts or link.alpha > last.alpha + slack:
            path.append(last := Stage(link.alpha if link.alpha > slack else 0.0, [], last.leaves))
        last.cuts.append(link.node)
        path[-1] = last._replace(leaves=last.leaves - link.leaves + 1)
    return path


def prune(tree: Tree, alpha: float) -> Tree:
    """Cut every link no stronger than α. As in scikit-learn, α = 0 cuts nothing."""
    if not alpha:
        return tree
    alpha += _slack(tree)
    return cut(tree, {node for s in stages(tree) if s.alpha <= alpha for node in s.cuts})


def cut(tree: Tree, nodes: Collection[Node]) -> Tree:
    """A copy of the tree in which these nodes are leaves."""
    root = copy(tree.root)
    stack = [(tree.root, root)]
    while stack:
        old, new = stack.pop()
        if old in nodes:
            new.split, new.children, new.reason = None, (), Reason.PRUNED
        else:
            new.children = [replace(child, parent=new) for child in old.children]
            stack.extend(zip(old.children, new.children, strict=True))
    return replace(tree, root=root)
