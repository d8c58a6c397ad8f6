"""rpart's `cp`: cut each subtree whose splits save at most cp × the root's errors apiece.

A child subtree that is worth less than its parent's counts as a leaf in the parent's sum. This is
rpart's own approximation to the weakest-link sequence.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from dtree_core.data.dataset import Dataset
from dtree_core.trees.conventions import TIE
from dtree_core.trees.nodes import Node
from dtree_core.trees.pruning.pruned_tree import PrunedTree
from dtree_core.trees.pruning.pruner import Pruner, Verdict
from dtree_core.trees.steps import StepKind
from dtree_core.trees.tree import Tree


@dataclass(slots=True)
class CpVerdict(Verdict):
    """The costs are training errors."""

    alpha: float  # the errors that each split must save

    def further_fields(self) -> dict[str, Any]:
        return {"alpha": self.alpha}


class _Subtree(NamedTuple):
    saving: float  # errors saved by each of its splits
    as_leaf: float
    errors: float
    leaves: int


def _subtrees(pruned: PrunedTree, alpha: float) -> Iterator[tuple[Node, _Subtree, bool]]:
    """Children first: each split's subtree as rpart counts it, and whether it is worth keeping."""
    tree = pruned.unpruned
    risks = dict(zip(tree.nodes.objects, tree.risks().tolist(), strict=True))
    subtrees = {node: _Subtree(alpha, x, x, node.counts_as) for node, x in risks.items()}
    codes = pruned.data.target.codes()

    def weakest_first(node: Node) -> tuple[float, float]:
        """On a tie, rpart's right child: the one of the higher mean, or mean class code."""
        mean = float(node.tally @ codes) / (node.weight or 1) if len(codes) else node.mean
        return subtrees[node].saving, -mean

    for node in pruned.bottom_up():
        as_leaf = risks[node]
        below = [subtrees[child] for child in sorted(pruned.children(node), key=weakest_first)]
        errors = sum(child.errors for child in below)
        leaves = sum(child.leaves for child in below)
        for child in below:
            if (as_leaf - errors) / (leaves - 1) <= child.saving:
                break
            if child.as_leaf > child.errors:  # it is a subtree, and now counts as a leaf
                errors = errors - child.errors + child.as_leaf
                leaves -= child.leaves - 1
        subtree = _Subtree((as_leaf - errors) / (leaves - 1), as_leaf, errors, leaves)
        if is_kept := subtree.saving > alpha + TIE * as_leaf:
            subtrees[node] = subtree
        yield node, subtree, is_kept


def complexities(tree: Tree) -> dict[Node, float]:
    """For a tree that `cp` has pruned: the cp × the root's errors at which each split would go."""
    own = {node: subtree.saving for node, subtree, _ in _subtrees(PrunedTree(tree), 0.0)}
    found: dict[Node, float] = {}
    for node in tree.root.walk():
        if node.children:  # it goes with its parent, if not before
            found[node] = min(own[node], found[node.parent]) if node.parent else own[node]
    return found


@dataclass(frozen=True)
class RpartCp(Pruner):
    name = "cp"
    cp: float

    def verdicts(self, pruned: PrunedTree, validation: Dataset | None) -> Iterator[CpVerdict]:
        alpha = self.cp * pruned.unpruned.risk(pruned.root)
        for node, (_, as_leaf, errors, leaves), is_kept in _subtrees(pruned, alpha):
            if not is_kept:
                yield CpVerdict(StepKind.CUT, node, as_leaf, errors, leaves, alpha)
