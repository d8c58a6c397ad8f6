"""Cost-complexity pruning: cut the weakest link, again and again (Breiman and others, 1984).

A node's cost R(t) is its share of the rows times its error rate (Breiman's "errors") or times its
impurity (scikit-learn's "impurity").
"""

import heapq
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Floats
from dtree_core.trees.conventions import TIE
from dtree_core.trees.pruning.draft import Draft
from dtree_core.trees.steps import Kind, Verdict
from dtree_core.trees.tallies import risk
from dtree_core.trees.tree import Node


def _costs(draft: Draft, cost: str, tallies: Floats) -> Floats:
    impurity = draft.grown.algorithm.criterion.impurity
    totals = risk(draft.data, tallies) if cost == "errors" else impurity.total(tallies)
    return np.maximum(totals, 0.0) / draft.root.weight


class Links:
    """R(t), R(T_t) and |T_t| of every node, or of those under `top`."""

    def __init__(self, draft: Draft, cost: str, top: Node | None = None) -> None:
        nodes, self.inner = list(draft.walk(top)), draft.bottom_up(top)
        costs = _costs(draft, cost, np.array([node.tally for node in nodes]).T)
        self.as_leaf: dict[Node, float] = dict(zip(nodes, costs.tolist(), strict=True))
        self.as_subtree, self.leaves = dict(self.as_leaf), dict.fromkeys(nodes, 1)
        for node in self.inner:
            self.as_subtree[node] = sum(self.as_subtree[child] for child in node.children)
            self.leaves[node] = sum(self.leaves[child] for child in node.children)

    def g(self, node: Node) -> float:
        """g(t) = (R(t) − R(T_t)) / (|T_t| − 1)."""
        return max(self.as_leaf[node] - self.as_subtree[node], 0.0) / (self.leaves[node] - 1)


def weakest_links(draft: Draft, cost_name: str) -> Iterator[Verdict]:
    """Yield the cuts in order, until only the root is left. A verdict's `bar` is its g(t)."""
    links = Links(draft, cost_name)
    g, as_leaf, cost, leaves = links.g, links.as_leaf, links.as_subtree, links.leaves
    heap = [(g(node), node.id, node) for node in links.inner]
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


def slack(draft: Draft, cost: str) -> float:
    """α's this close are equal."""
    return TIE * float(_costs(draft, cost, draft.root.tally))


def cost_complexity(draft: Draft, cost: str, alpha: float) -> Iterator[Verdict]:
    """Cut every link no stronger than α, and keep the first that is."""
    most = alpha + slack(draft, cost)
    for link in weakest_links(draft, cost):
        if link.bar > most:
            yield link._replace(kind=Kind.KEEP)
            return
        yield link


class Stage(NamedTuple):
    """One tree of the nested sequence: the best one from this α up to the next."""

    alpha: float
    cuts: list[Node]  # what is cut from the stage before
    leaves: int
    cost: float  # R(T)


def stages(draft: Draft, cost: str = "impurity") -> list[Stage]:
    """The whole tree, then each smaller one. Links of equal strength are cut together."""
    leaves, near = draft.leaves(), slack(draft, cost)
    whole = _costs(draft, cost, np.array([leaf.tally for leaf in leaves]).T).sum()
    path = [Stage(0.0, [], len(leaves), float(whole))]
    for link in weakest_links(draft, cost):
        last = path[-1]
        if not last.cuts or link.bar > last.alpha + near:
            path.append(last := last._replace(alpha=link.bar if link.bar > near else 0.0, cuts=[]))
        last.cuts.append(link.node)
        path[-1] = last._replace(
            leaves=last.leaves - link.leaves + 1, cost=last.cost + link.as_leaf - link.as_subtree
        )
    return path
