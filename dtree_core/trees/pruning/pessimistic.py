"""C4.5's pessimistic pruning, with subtree raising, as Weka's J48 does it."""

import math
from collections.abc import Iterator
from functools import cache
from statistics import NormalDist

from dtree_core.trees.nodes import Node
from dtree_core.trees.pruning.error_estimates import TOLERANCE, Confidence, upper_bound
from dtree_core.trees.pruning.pruned_tree import PrunedTree
from dtree_core.trees.pruning.raising import SubtreeRaiser
from dtree_core.trees.rows import Rows
from dtree_core.trees.steps import StepKind, Verdict

SLACK = 0.1  # the simpler tree wins unless it is worse by more than this many errors


@cache
def z_score(confidence: float) -> float:
    return NormalDist().inv_cdf(1 - confidence)


def upper_errors(n: float, e: float, confidence: float) -> float:
    return upper_bound(n, e, Confidence(confidence, z_score(confidence)))


def leaf_errors(node: Node) -> float:
    counts = node.tally.tolist()
    return float(sum(counts) - max(counts))


def _has_grandchildren(pruned: PrunedTree, node: Node) -> bool:
    return any(map(pruned.children, pruned.children(node)))


def pessimistic(pruned: PrunedTree, confidence: float, raising: bool) -> Iterator[Verdict]:
    """Children first: weigh a subtree's estimated errors against a leaf's and a branch's."""
    level = Confidence(confidence, z_score(confidence))
    raiser = SubtreeRaiser(pruned, level) if raising else None
    below: dict[Node, tuple[float, int]] = {}  # a pruned subtree's estimate, and its leaves
    stack = [(pruned.root, Rows.whole(len(pruned.data)), False)]
    while stack:
        node, rows, children_done = stack.pop()
        children = pruned.children(node)
        if children and not children_done:
            stack.append((node, rows, True))
            # Only a node with grandchildren has a branch to raise, and so needs its rows.
            deep = {c for c in children if c.children and _has_grandchildren(pruned, c)}
            parts = raiser.divide(node, rows) if raiser and deep else None
            for child in reversed(children):
                own = parts.branch_rows(child.branch) if parts and child in deep else rows
                stack.append((child, own, False))
            continue
        as_leaf = upper_bound(node.weight, leaf_errors(node), level)
        if not children:
            below[node] = as_leaf, node.counts_as
            continue

        as_subtree, leaves = sum(below[c][0] for c in children), sum(below[c][1] for c in children)
        heaviest = max(child.weight for child in children) - TOLERANCE
        largest = [child for child in children if child.weight > heaviest][-1]
        raised, as_branch = None, math.inf
        if raiser and pruned.children(largest):
            as_branch = raiser.estimate(largest, rows)
        slack = SLACK + TOLERANCE
        if as_leaf < min(as_subtree, as_branch) + slack:
            kind, below[node] = StepKind.CUT, (as_leaf, 1)
            if raiser:
                raiser.cut(node)
        elif raiser and as_branch < as_subtree + slack:
            kind, raised = StepKind.RAISE, raiser.raise_branch(node, largest, rows)
            stack.append((raised, rows, False))
        else:
            kind, below[node] = StepKind.KEEP, (as_subtree, leaves)
        yield Verdict("pessimistic", kind, node, as_leaf, as_subtree, leaves, as_branch, raised)
