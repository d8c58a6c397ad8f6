"""Two programs undo splits that do too little for the training errors, before any pruning."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dtree_core.trees.conventions import TIE
from dtree_core.trees.pruning.draft import Draft
from dtree_core.trees.steps import Kind, Verdict
from dtree_core.trees.tallies import risk
from dtree_core.trees.tree import Node

COLLAPSE_SLACK = 1e-3  # J48's


def _risks(draft: Draft) -> dict[Node, float]:
    nodes = list(draft.walk())
    risks = risk(draft.data, np.array([node.tally for node in nodes]).T)
    return dict(zip(nodes, risks.tolist(), strict=True))


def collapse(draft: Draft) -> Iterator[Verdict]:
    """J48: from the root down, undo each subtree that makes no fewer errors than a leaf."""
    as_leaf = _risks(draft)
    errors, leaves = dict(as_leaf), dict.fromkeys(as_leaf, 1)
    for node in draft.bottom_up():
        errors[node] = sum(errors[child] for child in node.children)
        leaves[node] = sum(leaves[child] for child in node.children)
    for node in draft.walk():  # which does not go under a node that has just been cut
        if node.children and errors[node] >= as_leaf[node] - COLLAPSE_SLACK:
            yield Verdict("collapse", Kind.CUT, node, as_leaf[node], errors[node], leaves[node])


class _Report(NamedTuple):
    complexity: float
    as_leaf: float
    errors: float
    leaves: int


def complexity(draft: Draft, cp: float) -> Iterator[Verdict]:
    """rpart: undo each subtree whose splits save no more than cp × the root's errors apiece.

    A child subtree that is worth less than its parent's counts as a leaf in the parent's sum.
    This is rpart's own approximation to the weakest-link sequence.

    rpart also hands each child a bound on its worth, which falls by that same amount at each
    level, and grows nothing where the bound is too low. Now and then that loses a good subtree.
    """
    as_leaf = _risks(draft)
    alpha = cp * as_leaf[draft.root]
    reports = {node: _Report(alpha, errors, errors, 1) for node, errors in as_leaf.items()}
    numbers = draft.data.target.codes()

    def mean_target(node: Node) -> float:
        return float(node.tally @ numbers) / (node.weight or 1) if len(numbers) else node.mean

    # Each with its bound, and how many of its children are done. The lower mean goes first.
    stack = [
        (draft.root, as_leaf[draft.root] if draft.grown.algorithm.rules.bounds_cp else math.inf, 0)
    ]
    while stack:
        node, bound, done = stack.pop()
        if not (children := sorted(draft.children(node), key=mean_target)):
            continue
        own, bar = as_leaf[node], alpha + TIE * as_leaf[node]
        if done < len(children):
            hope = own
            if done:
                so_far = reports[children[done - 1]]
                hope = max((own - so_far.errors) / so_far.leaves, own - so_far.as_leaf)
            # A subtree that the bound rules out is judged without it: mostly it fails anyway.
            handed = min(hope, bound) - alpha if bar < bound < math.inf else math.inf
            stack += [(node, bound, done + 1), (children[done], handed, 0)]
            continue

        below = sorted(
            map(reports.__getitem__, reversed(children)), key=lambda report: report.complexity
        )
        errors, leaves = sum(r.errors for r in below), sum(r.leaves for r in below)
        for child in below:
            if (own - errors) / (leaves - 1) <= child.complexity:
                break
            errors, leaves = errors - child.errors + child.as_leaf, leaves - child.leaves + 1
        saving = (own - errors) / (leaves - 1)
        if saving <= bar:
            yield Verdict("cp", Kind.CUT, node, own, errors, leaves, alpha)
        elif bound <= bar:
            yield Verdict("cp-bound", Kind.CUT, node, own, errors, leaves, bound)
        else:
            reports[node] = _Report(saving, own, errors, leaves)
