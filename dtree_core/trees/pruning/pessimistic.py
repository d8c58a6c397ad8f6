"""C4.5's pessimistic pruning, with subtree raising, as Weka's J48 does it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from dtree_core.data.dataset import Dataset
from dtree_core.trees.nodes import Node
from dtree_core.trees.pruning.error_estimates import TOLERANCE, Confidence, upper_bound
from dtree_core.trees.pruning.pruned_tree import PrunedTree
from dtree_core.trees.pruning.pruner import Pruner, Verdict
from dtree_core.trees.pruning.raising import SubtreeRaiser
from dtree_core.trees.rows import Rows
from dtree_core.trees.steps import StepKind

SLACK = 0.1  # the simpler tree wins unless it is worse by more than this many errors


@dataclass(slots=True)
class PessimisticVerdict(Verdict):
    """The costs are upper bounds on the number of errors."""

    as_branch: float  # the cost if the largest branch is raised; ∞ if it cannot be
    replacement: Node | None

    @property
    def raised(self) -> Node | None:
        return self.replacement

    def further_fields(self) -> dict[str, Any]:
        return {"as_branch": self.as_branch} if math.isfinite(self.as_branch) else {}


def misclassified(node: Node) -> float:
    """The weight of the training rows that a node gets wrong as a leaf."""
    counts = node.tally.tolist()
    return float(sum(counts) - max(counts))


@dataclass(frozen=True)
class Pessimistic(Pruner):
    """Children first, compare a subtree's estimated errors with a leaf's and a branch's."""

    name = "pessimistic"
    needs_classes = True
    confidence: float = 0.25
    raising: bool = True

    def verdicts(self, pruned: PrunedTree, validation: Dataset | None) -> Iterator[Verdict]:
        confidence = Confidence.of(self.confidence)
        raiser = SubtreeRaiser(pruned, confidence) if self.raising else None
        estimates: dict[Node, float] = {}  # of each subtree that is done, as pruning has left it
        n_leaves: dict[Node, int] = {}
        stack = [(pruned.root, Rows.whole(len(pruned.data)), False)]
        while stack:
            node, rows, children_done = stack.pop()
            children = pruned.children(node)
            if children and not children_done:
                stack.append((node, rows, True))
                child_rows = raiser.rows_for_raising(node, rows) if raiser else {}
                stack += [(child, child_rows.get(child, rows), False) for child in children[::-1]]
                continue
            as_leaf = upper_bound(node.weight, misclassified(node), confidence)
            if not children:
                estimates[node], n_leaves[node] = as_leaf, node.counts_as
                continue
            as_subtree = sum(estimates[child] for child in children)
            leaves = sum(n_leaves[child] for child in children)
            heaviest = max(child.weight for child in children) - TOLERANCE
            largest = [child for child in children if child.weight > heaviest][-1]
            as_branch, raised = math.inf, None
            if raiser and pruned.children(largest):
                as_branch = raiser.estimate(largest, rows)

            slack = SLACK + TOLERANCE
            if as_leaf < min(as_subtree, as_branch) + slack:
                kind = StepKind.CUT
                estimates[node], n_leaves[node] = as_leaf, 1
                if raiser:
                    raiser.cut(node)
            elif raiser and as_branch < as_subtree + slack:
                kind = StepKind.RAISE
                raised = raiser.raise_branch(node, largest, rows)
                stack.append((raised, rows, False))  # it is pruned again, on its new rows
            else:
                kind = StepKind.KEEP
                estimates[node], n_leaves[node] = as_subtree, leaves
            yield PessimisticVerdict(kind, node, as_leaf, as_subtree, leaves, as_branch, raised)
