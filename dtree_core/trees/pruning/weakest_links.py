"""The weakest-link sequence of nested trees (Breiman and others, 1984).

A node's cost R(t) is its share of the rows times its error rate (Breiman's "errors") or times its
impurity (scikit-learn's "impurity").
"""

import heapq
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Bools, Floats
from dtree_core.trees.arrays import NONE, Records, TreeArrays, record_type
from dtree_core.trees.compilation.compilable import allocating, entry_point, inlined
from dtree_core.trees.compilation.compiler import fastest
from dtree_core.trees.conventions import TIE
from dtree_core.trees.nodes import Node
from dtree_core.trees.pruning.pruned_tree import PrunedTree

# A link is a node t, with R(t), R(T_t), |T_t| and its strength g(t).
LINK = record_type(
    as_leaf=np.float64,
    as_subtree=np.float64,
    leaves=np.int64,
    g=np.float64,
    node=np.int64,
    stage=np.int64,  # links of equal strength are cut together
    in_tree=np.bool_,
)


def _node_costs(pruned: PrunedTree, cost: str) -> Floats:
    """R(t) of every node."""
    tree = pruned.unpruned
    nodes, tallies, *_ = tree.nodes.arrays
    impurity = tree.algorithm.criterion.impurity
    totals = tree.risks() if cost == "errors" else impurity.total(tallies.T)
    return np.asarray(np.maximum(totals, 0.0) / nodes[0]["weight"])


def alpha_tolerance(pruned: PrunedTree, cost: str) -> float:
    """How close two values of α must be to count as equal."""
    return TIE * float(_node_costs(pruned, cost)[0])


@inlined
def _strength(as_leaf: float, as_subtree: float, leaves: int) -> float:
    """g(t) = (R(t) − R(T_t)) / (|T_t| − 1)."""
    return max(as_leaf - as_subtree, 0.0) / (leaves - 1)


@entry_point
def sum_subtrees(tree: TreeArrays, costs: Floats, cut: Bools, links: Records) -> None:
    """Fill in a link for every node. Those that the pruned tree still splits are `in_tree`."""
    nodes = tree.nodes
    for index in range(len(nodes)):
        link, parent = links[index], nodes[index]["parent"]
        link["node"], link["leaves"] = index, nodes[index]["n_leaves"]
        link["as_leaf"] = link["as_subtree"] = costs[index]
        is_split = nodes[index]["split"] != NONE and not cut[index]
        link["in_tree"] = is_split and (parent == NONE or links[parent]["in_tree"])
    for index in range(len(nodes) - 1, -1, -1):
        link, first = links[index], nodes[index]["first_child"]
        if link["in_tree"]:
            link["as_subtree"], link["leaves"] = 0.0, 0
            for child in range(first, first + tree.splits[nodes[index]["split"]]["n_branches"]):
                link["as_subtree"] += links[child]["as_subtree"]
                link["leaves"] += links[child]["leaves"]
            link["g"] = _strength(link["as_leaf"], link["as_subtree"], link["leaves"])


@entry_point
@allocating
def cut_weakest(nodes: Records, links: Records, tolerance: float, cuts: Records) -> int:
    """Copy the links to `cuts` as they are cut, until only the root is left. Returns how many."""
    heap = [(links[i]["g"], nodes[i]["id"], i) for i in range(len(links)) if links[i]["in_tree"]]
    heapq.heapify(heap)
    n_cuts, stage, stage_alpha = 0, 0, 0.0
    while heap and links[0]["in_tree"]:
        alpha, number, index = heapq.heappop(heap)
        link, above = links[index], index
        while above != NONE and links[above]["in_tree"]:
            above = nodes[above]["parent"]
        if above != NONE:  # it went with a cut above it
            continue
        link["g"] = _strength(link["as_leaf"], link["as_subtree"], link["leaves"])
        if link["g"] > alpha:  # a cut below has made it stronger; no cut can make it weaker
            heapq.heappush(heap, (link["g"], number, index))
            continue
        if stage == 0 or alpha > stage_alpha + tolerance:
            stage, stage_alpha = stage + 1, alpha if alpha > tolerance else 0.0
        link["g"], link["stage"], link["in_tree"] = alpha, stage, False
        cuts[n_cuts] = link
        n_cuts += 1
        above = nodes[index]["parent"]
        while above != NONE:
            links[above]["as_subtree"] += link["as_leaf"] - link["as_subtree"]
            links[above]["leaves"] -= link["leaves"] - 1
            above = nodes[above]["parent"]
    return n_cuts


def subtree_links(pruned: PrunedTree, costs: Floats) -> Records:
    """A link for each node, in the order of the arrays, given each node's cost as a leaf."""
    arrays = pruned.unpruned.nodes.arrays
    links = np.zeros(len(arrays.nodes), LINK)
    fastest(sum_subtrees, len(links))(arrays, costs, pruned.cut_mask(), links)
    return links


def cost_links(pruned: PrunedTree, cost: str) -> Records:
    """A link for each node, with R(t) as the cost."""
    return subtree_links(pruned, _node_costs(pruned, cost))


class WeakestLinks(NamedTuple):
    """The root's link in the whole tree, and then the links that are cut, in order."""

    links: Records
    alphas: Floats  # at which each stage begins

    @classmethod
    def of(cls, pruned: PrunedTree, cost: str) -> "WeakestLinks":
        links, tolerance = cost_links(pruned, cost), alpha_tolerance(pruned, cost)
        cuts = np.zeros(len(links) + 1, LINK)
        cuts[0] = links[0]
        cut = fastest(cut_weakest, pruned.unpruned.work(len(links)))
        cuts = cuts[: 1 + cut(pruned.unpruned.nodes.arrays.nodes, links, tolerance, cuts[1:])]
        firsts = cuts["g"][1:][np.diff(cuts["stage"]) > 0]
        return cls(cuts, np.r_[0.0, np.where(firsts > tolerance, firsts, 0.0)])


class AlphaStage(NamedTuple):
    """One tree of the nested sequence: the best one from this α up to the next."""

    alpha: float
    cuts: list[Node]  # what is cut from the stage before
    leaves: int
    cost: float  # R(T)


def stages(pruned: PrunedTree, cost: str = "impurity") -> list[AlphaStage]:
    """The nested trees, from the whole tree to the root alone."""
    links, alphas = WeakestLinks.of(pruned, cost)
    whole, cuts = links[0], links[1:]
    leaves = whole["leaves"] - np.r_[0, (cuts["leaves"] - 1).cumsum()]
    costs = np.r_[whole["as_subtree"], cuts["as_leaf"] - cuts["as_subtree"]].cumsum()
    ends = links["stage"].searchsorted(np.arange(len(alphas)), "right") - 1
    nodes = pruned.unpruned.nodes.objects
    cut_nodes = [nodes[index] for index in cuts["node"].tolist()]
    groups = [cut_nodes[start:end] for start, end in pairwise([0, *ends.tolist()])]
    return list(
        map(AlphaStage, alphas.tolist(), groups, leaves[ends].tolist(), costs[ends].tolist())
    )
