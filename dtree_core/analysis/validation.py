"""Pruners that ask the validation rows. A verdict's costs are the whole tree's loss on them."""

from collections.abc import Iterator

import numpy as np

from dtree_core.analysis.scores import Ledger
from dtree_core.data.dataset import Dataset
from dtree_core.trees.nodes import Node, count
from dtree_core.trees.pruning.draft import Draft
from dtree_core.trees.steps import Judged, Kind, Verdict

EQUAL = 1e-9  # relative: losses this close are the same score
MOST_JUDGED = 16  # rows that a verdict keeps, to show


def _compare(ledger: Ledger, node: Node) -> tuple[float, float, Judged]:
    """The loss with the node as a leaf and as it is, and its rows' losses both ways."""
    at = ledger.rows(node)
    kept, as_subtree = ledger.losses[at], ledger.loss
    cut = ledger.losses_if_cut(node)
    shown = np.sort(np.argsort(kept == cut, kind="stable")[:MOST_JUDGED])  # those that differ first
    judged = Judged(at[shown], kept[shown], cut[shown], len(at))
    difference = float(cut.sum() - kept.sum())
    if abs(difference) <= EQUAL * kept.sum():
        difference = 0.0
    return as_subtree + difference, as_subtree, judged


def reduced_error(draft: Draft, held: Dataset, strict: bool) -> Iterator[Verdict]:
    """Deepest first, cut each subtree that does no better than a leaf; if `strict`, worse."""
    ledger = Ledger(draft, held)
    leaves = {leaf: leaf.counts_as for leaf in draft.leaves()}
    for node in sorted(draft.bottom_up(), key=lambda node: -node.depth):
        as_leaf, as_subtree, judged = _compare(ledger, node)
        n = leaves[node] = sum(leaves[child] for child in node.children)
        cut = as_leaf < as_subtree if strict else as_leaf <= as_subtree
        if cut:
            ledger.cut(node)
            leaves[node] = 1
        kind = Kind.CUT if cut else Kind.KEEP
        yield Verdict("reduced-error", kind, node, as_leaf, as_subtree, n, judged=judged)


def pre_pruning(draft: Draft, held: Dataset) -> Iterator[Verdict]:
    """From the root down, make a split only if, with its branches as leaves, the score rises."""
    ledger, splittable = Ledger(draft, held), set(draft.bottom_up())
    ledger.cut(draft.root)
    stack = [draft.root]
    while stack:
        if (node := stack.pop()) not in splittable:
            continue
        ledger.split(node)
        as_leaf, as_subtree, judged = _compare(ledger, node)
        if as_subtree < as_leaf:
            stack.extend(reversed(node.children))
        else:
            ledger.cut(node)
        kind = Kind.KEEP if as_subtree < as_leaf else Kind.CUT
        yield Verdict("pre", kind, node, as_leaf, as_subtree, count(node.children), judged=judged)
