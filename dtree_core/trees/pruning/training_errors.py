"""Two programs undo splits that do too little for the training errors, before any pruning."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Floats
from dtree_core.trees.conventions import TIE
from dtree_core.trees.criteria import risk
from dtree_core.trees.nodes import Node
from dtree_core.trees.pruning.cost_complexity import links_at
from dtree_core.trees.pruning.pruned_tree import PrunedTree
from dtree_core.trees.steps import StepKind, Verdict

COLLAPSE_SLACK = 1e-3  # J48's


def _risks(pruned: PrunedTree) -> Floats:
    return np.array(risk(bool(pruned.data.classes), pruned.unpruned.nodes.arrays.tallies.T))


def collapse(pruned: PrunedTree) -> Iterator[Verdict]:
    """J48: from the root down, undo each subtree that makes no fewer errors than a leaf."""
    links, nodes = links_at(pruned, _risks(pruned)), pruned.unpruned.nodes.objects
    links = links[links["in_tree"] & (links["as_subtree"] >= links["as_leaf"] - COLLAPSE_SLACK)]
    facts = links[["as_leaf", "as_subtree", "leaves"]].tolist()
    useless = {nodes[index]: own for index, own in zip(links["node"].tolist(), facts, strict=True)}
    for node in pruned.walk():  # which does not go under a node that has just been cut
        if node in useless:
            yield Verdict("collapse", StepKind.CUT, node, *useless[node])


class _Report(NamedTuple):
    complexity: float
    as_leaf: float
    errors: float
    leaves: int


def complexity(pruned: PrunedTree, cp: float) -> Iterator[Verdict]:
    """rpart: undo each subtree whose splits save no more than cp × the root's errors apiece.

    A child subtree that is worth less than its parent's counts as a leaf in the parent's sum.
    This is rpart's own approximation to the weakest-link sequence.
    """
    as_leaf = dict(zip(pruned.unpruned.nodes.objects, _risks(pruned).tolist(), strict=True))
    alpha = cp * as_leaf[pruned.root]
    reports = {node: _Report(alpha, own, own, node.counts_as) for node, own in as_leaf.items()}
    numbers = pruned.data.target.codes()

    def weakest_first(node: Node) -> tuple[float, float]:
        """On a tie, rpart's right child: the one of the higher mean, or mean class number."""
        mean = float(node.tally @ numbers) / (node.weight or 1) if len(numbers) else node.mean
        return reports[node].complexity, -mean

    for node in pruned.bottom_up():
        own = as_leaf[node]
        below = [reports[child] for child in sorted(pruned.children(node), key=weakest_first)]
        errors, leaves = sum(r.errors for r in below), sum(r.leaves for r in below)
        for child in below:
            if (own - errors) / (leaves - 1) <= child.complexity:
                break
            if child.as_leaf > child.errors:  # it is a subtree
                errors, leaves = errors - child.errors + child.as_leaf, leaves - child.leaves + 1
        saving = (own - errors) / (leaves - 1)
        if saving <= alpha + TIE * own:
            yield Verdict("cp", StepKind.CUT, node, own, errors, leaves, alpha)
        else:
            reports[node] = _Report(saving, own, errors, leaves)
