"""Pruners that ask the validation rows. A verdict's costs are the whole tree's loss on them."""

from collections.abc import Iterator

import numpy as np

from dtree_core.data.dataset import Dataset
from dtree_core.evaluation.stage_losses import PredictionCache
from dtree_core.trees.nodes import Node, count_nodes
from dtree_core.trees.pruning.pruned_tree import PrunedTree
from dtree_core.trees.steps import Judged, StepKind, Verdict

EQUAL = 1e-9  # relative: losses this close are the same score
MOST_JUDGED = 16  # rows that a verdict keeps, to show


def _compare(cache: PredictionCache, node: Node) -> tuple[float, float, Judged]:
    """The loss with the node as a leaf and as it is, and its rows' losses both ways."""
    at = cache.rows(node)
    kept, as_subtree = cache.losses[at], cache.loss
    cut = cache.losses_if_cut(node)
    shown = np.sort(np.argsort(kept == cut, kind="stable")[:MOST_JUDGED])  # those that differ first
    judged = Judged(at[shown], kept[shown], cut[shown], len(at))
    difference = float(cut.sum() - kept.sum())
    if abs(difference) <= EQUAL * kept.sum():
        difference = 0.0
    return as_subtree + difference, as_subtree, judged


def reduced_error(pruned: PrunedTree, held: Dataset, strict: bool) -> Iterator[Verdict]:
    """Deepest first, cut each subtree that does no better than a leaf; if `strict`, worse."""
    cache = PredictionCache(pruned, held)
    leaves = {leaf: leaf.counts_as for leaf in pruned.leaves()}
    for node in sorted(pruned.bottom_up(), key=lambda node: -node.depth):
        as_leaf, as_subtree, judged = _compare(cache, node)
        n = leaves[node] = sum(leaves[child] for child in node.children)
        cut = as_leaf < as_subtree if strict else as_leaf <= as_subtree
        if cut:
            cache.cut(node)
            leaves[node] = 1
        kind = StepKind.CUT if cut else StepKind.KEEP
        yield Verdict("reduced-error", kind, node, as_leaf, as_subtree, n, judged=judged)


def pre_pruning(pruned: PrunedTree, held: Dataset) -> Iterator[Verdict]:
    """From the root down, make a split only if, with its branches as leaves, the score rises."""
    cache, splittable = PredictionCache(pruned, held), set(pruned.bottom_up())
    cache.cut(pruned.root)
    stack = [pruned.root]
    while stack:
        if (node := stack.pop()) not in splittable:
            continue
        cache.split(node)
        as_leaf, as_subtree, judged = _compare(cache, node)
        if as_subtree < as_leaf:
            stack.extend(reversed(node.children))
        else:
            cache.cut(node)
        kind = StepKind.KEEP if as_subtree < as_leaf else StepKind.CUT
        yield Verdict(
            "pre", kind, node, as_leaf, as_subtree, count_nodes(node.children), judged=judged
        )
