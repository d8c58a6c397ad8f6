"""C4.5's pessimistic pruning, with subtree raising, as Weka's J48 does it."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from statistics import NormalDist

from dtree_core.trees.conventions import WEKA
from dtree_core.trees.pruning.draft import Draft
from dtree_core.trees.rows import Rows, divide, join, meet_gaps
from dtree_core.trees.steps import Kind, Verdict
from dtree_core.trees.tallies import everything, tally_up
from dtree_core.trees.tree import Node, Reason

SLACK = 0.1  # the simpler tree wins unless it is worse by more than this many errors


@cache
def z_score(confidence: float) -> float:
    return NormalDist().inv_cdf(1 - confidence)


def upper_errors(n: float, e: float, confidence: float) -> float:
    """n × U: the upper confidence bound on the errors of a leaf that gets e of its n rows wrong."""
    if n < WEKA.tolerance:
        return 0.0
    if e < 1:  # exact for no errors, and a straight line from there to one error
        none: float = n * (1 - confidence ** (1 / n))
        return none + e * (upper_errors(n, 1, confidence) - none) if e else none
    if e + 0.5 >= n:
        return max(n, e)
    f, z = (e + 0.5) / n, z_score(confidence)
    spread = z * math.sqrt(f / n - f * f / n + z * z / (4 * n * n))
    return n * (f + z * z / (2 * n) + spread) / (1 + z * z / n)


def leaf_errors(node: Node) -> float:
    counts = node.tally.tolist()
    return float(sum(counts) - max(counts))


def pessimistic(draft: Draft, confidence: float, raising: bool) -> Iterator[Verdict]:
    """Children first: weigh a subtree's estimated errors against a leaf's and a branch's."""
    data = draft.data
    below: dict[Node, tuple[float, int]] = {}  # a pruned subtree's estimate, and its leaves

    def estimate(node: Node) -> float:
        return upper_errors(node.weight, leaf_errors(node), confidence)

    stack = [(draft.root, everything(data).rows, False)]
    while stack:
        node, rows, children_done = stack.pop()
        if not (children := draft.children(node)):
            below[node] = estimate(node), 1
            continue
        if not children_done:
            assert node.split
            stack.append((node, rows, True))
            needed = raising and any(map(draft.children, children))
            parts = divide([node.split], data.features, [rows], data.weights) if needed else None
            for child in reversed(children):
                stack.append((child, parts.part(child.branch) if parts else rows, False))
            continue

        as_leaf = estimate(node)
        as_subtree, leaves = sum(below[c][0] for c in children), sum(below[c][1] for c in children)
        heaviest = max(child.weight for child in children) - WEKA.tolerance
        largest = [child for child in children if child.weight > heaviest][-1]
        raised, as_branch = None, math.inf
        if raising and draft.children(largest):
            raised, ends = _raise(draft, node, largest, rows)
            as_branch = sum(map(estimate, ends))
        slack = SLACK + WEKA.tolerance
        if as_leaf < min(as_subtree, as_branch) + slack:
            kind, below[node] = Kind.CUT, (as_leaf, 1)
        elif raised and as_branch < as_subtree + slack:
            kind = Kind.RAISE
            stack.append((raised, rows, False))
        else:
            kind, below[node] = Kind.KEEP, (as_subtree, leaves)
        raised = raised if kind is Kind.RAISE else None
        yield Verdict("pessimistic", kind, node, as_leaf, as_subtree, leaves, as_branch, raised)


def _raise(draft: Draft, node: Node, child: Node, rows: Rows) -> tuple[Node, list[Node]]:
    """The child's subtree in the node's place, recounted on the node's rows; and its leaves."""
    data, top, leaves = draft.data, replace(node, split=child.split), []
    level = [(child, top, rows)]
    while level:
        splits = [new.split for _, new, _ in level if new.split]
        parts = join([rows for _, _, rows in level])
        division = divide(splits, data.features, parts, data.weights)
        counts = tally_up(data, division)
        weights, sizes, slot, following = counts.weight.tolist(), counts.size.tolist(), 0, []
        for (old, new, _), met in zip(level, meet_gaps(splits, data, parts), strict=True):
            new.met_gaps, children = met, []
            for branch, source in enumerate(draft.children(old)):
                copy = Node(
                    new, branch, new.depth + 1, counts.tally[slot], weights[slot], sizes[slot], 0
                )
                copy.id, copy.first_step, copy.last_step = (
                    source.id,
                    source.first_step,
                    source.last_step,
                )
                if draft.children(source):
                    copy.split = source.split
                    following.append((source, copy, division.part(slot)))
                else:
                    pure = Reason.PURE if counts.pure[slot] else Reason.PRUNED
                    copy.reason = pure if copy.weight else Reason.EMPTY
                    leaves.append(copy)
                children.append(copy)
                slot += 1
            new.children = children
        level = following
    return top, leaves
