"""Cost-complexity pruning: cut the weakest link, again and again (Breiman and others, 1984).

The cost is scikit-learn's: R(t) is a node's impurity times its share of the rows.
"""

import heapq
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from dtree_core.trees.conventions import TIE
from dtree_core.trees.pruning.draft import Draft
from dtree_core.trees.steps import Kind, Verdict
from dtree_core.trees.tree import Node


def weakest_links(draft: Draft) -> Iterator[Verdict]:
    """Yield the cuts in order, until only the root is left. A verdict's `bar` is its g(t)."""
    nodes, inner = list(draft.walk()), draft.bottom_up()
    impurity = draft.grown.algorithm.criterion.impurity
    totals = np.maximum(impurity.total(np.array([node.tally for node in nodes]).T), 0)
    as_leaf = dict(zip(nodes, (totals / draft.root.weight).tolist(), strict=True))
    cost, leaves = dict(as_leaf), dict.fromkeys(nodes, 1)
    for node in inner:
        cost[node] = sum(cost[child] for child in node.children)
        leaves[node] = sum(leaves[child] for child in node.children)

    def g(node: Node) -> float:
        """g(t) = (R(t) − R(T_t)) / (|T_t| − 1)."""
        return float(max(as_leaf[node] - cost[node], 0.0) / (leaves[node] - 1))

    heap = [(g(node), node.id, node) for node in inner]
    heapq.heapify(heap)
    gone: set[Node] = set()
    while heap:
        alpha, _, node = heapq.heappop(heap)
        if node in gone:
            continue
        if g(node) > alpha:  # a cut below has made it stronger; no cut can make it weaker
            heapq.heappush(heap, (g(node), node.id, node))
            continue
        yield Verdict(
            "cost-complexity", Kind.CUT, node, as_leaf[node], cost[node], leaves[node], alpha
        )
        rise, lost = as_leaf[node] - cost[node], leaves[node] - 1
        for above in node.path():
            cost[above] += rise
            leaves[above] -= lost
        stack = [node]
        while stack:
            gone.add(stack[-1])
            stack.extend(child for child in stack.pop().children if child not in gone)


def slack(draft: Draft) -> float:
    """α's this close are equal."""
    return TIE * float(draft.grown.algorithm.criterion.impurity(draft.root.tally))


def cost_complexity(draft: Draft, alpha: float) -> Iterator[Verdict]:
    """Cut every link no stronger than α."""
    most = alpha + slack(draft)
    return takewhile(lambda link: link.bar <= most, weakest_links(draft))


class Stage(NamedTuple):
    """One tree of the nested sequence: the best one from this α up to the next."""

    alpha: float
    cuts: list[Node]  # what is cut from the stage before
    leaves: int


def stages(draft: Draft) -> list[Stage]:
    """The whole tree, then each smaller one. Links of equal strength are cut together."""
    path, near = [Stage(0.0, [], len(draft.leaves()))], slack(draft)
    for link in weakest_links(draft):
        last = path[-1]
        if not last.cuts or link.bar > last.alpha + near:
            path.append(last := Stage(link.bar if link.bar > near else 0.0, [], last.leaves))
        last.cuts.append(link.node)
        path[-1] = last._replace(leaves=last.leaves - link.leaves + 1)
    return path
