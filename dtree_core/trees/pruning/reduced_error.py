"""Reduced-error pruning and pre-pruning, which both score the tree on validation rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from dtree_core.data.dataset import Dataset, Floats, Ints
from dtree_core.trees.nodes import Node, count_nodes
from dtree_core.trees.pruning.prediction_cache import FractionalErrors, PredictionCache
from dtree_core.trees.pruning.pruned_tree import PrunedTree
from dtree_core.trees.pruning.pruner import Pruner, Verdict
from dtree_core.trees.steps import StepKind

EQUAL = 1e-9  # relative: losses this close are the same score
MAX_SHOWN = 16  # validation rows that a verdict keeps, to show


class ValidationRows(NamedTuple):
    """Some of the n validation rows that reach a node, with each one's loss either way."""

    indices: Ints
    kept: Floats
    cut: Floats
    n: int


@dataclass(slots=True)
class ValidationVerdict(Verdict):
    """The costs are the whole tree's loss on the validation rows."""

    rows: ValidationRows


@dataclass(slots=True)
class PrePruningVerdict(ValidationVerdict):
    """KEEP makes the node's split, with its children as leaves."""


def _compare(cache: PredictionCache, node: Node) -> tuple[float, float, ValidationRows]:
    """The tree's loss with the node as a leaf, its loss as it is, and the node's rows."""
    indices = cache.rows(node)
    kept = cache.losses[indices]
    as_subtree = float(cache.losses.sum())
    cut = cache.losses_if_cut(node)
    differing_first = np.argsort(kept == cut, kind="stable")
    shown = np.sort(differing_first[:MAX_SHOWN])
    difference = float(cut.sum() - kept.sum())
    if abs(difference) <= EQUAL * kept.sum():
        difference = 0.0
    rows = ValidationRows(indices[shown], kept[shown], cut[shown], len(indices))
    return as_subtree + difference, as_subtree, rows


@dataclass(frozen=True)
class ReducedError(Pruner):
    """Deepest first, cut each subtree that does no better than a leaf."""

    name = "reduced-error"
    needs_validation = True
    cache: ClassVar[type[PredictionCache]] = PredictionCache
    strict: bool = False  # an equal score keeps the subtree, as in Zhou's book

    def verdicts(self, pruned: PrunedTree, validation: Dataset | None) -> Iterator[Verdict]:
        assert validation
        cache = self.cache(pruned, validation)
        n_leaves = {leaf: leaf.counts_as for leaf in pruned.leaves()}
        for node in sorted(pruned.bottom_up(), key=lambda node: -node.depth):
            as_leaf, as_subtree, rows = _compare(cache, node)
            leaves = sum(n_leaves[child] for child in node.children)
            if as_leaf < as_subtree or (as_leaf == as_subtree and not self.strict):
                cache.cut(node)
                kind, n_leaves[node] = StepKind.CUT, 1
            else:
                kind, n_leaves[node] = StepKind.KEEP, leaves
            yield ValidationVerdict(kind, node, as_leaf, as_subtree, leaves, rows)


@dataclass(frozen=True)
class J48ReducedError(ReducedError):
    """J48's `-R`. The grown tree is not collapsed first, and errors may be fractions of rows."""

    cache = FractionalErrors


@dataclass(frozen=True)
class PrePruning(Pruner):
    """From the root down, make a split only if the score rises with its children as leaves."""

    name = "pre"
    needs_validation = True
    top_down = True

    def verdicts(self, pruned: PrunedTree, validation: Dataset | None) -> Iterator[Verdict]:
        assert validation
        cache = PredictionCache(pruned, validation)
        splittable = set(pruned.bottom_up())
        cache.cut(pruned.root)
        stack = [pruned.root]
        while stack:
            node = stack.pop()
            if node not in splittable:
                continue
            cache.split(node)
            as_leaf, as_subtree, rows = _compare(cache, node)
            if as_subtree < as_leaf:
                kind = StepKind.KEEP
                stack.extend(reversed(node.children))
            else:
                kind = StepKind.CUT
                cache.cut(node)
            leaves = count_nodes(node.children)
            yield PrePruningVerdict(kind, node, as_leaf, as_subtree, leaves, rows)
