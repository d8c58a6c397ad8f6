"""Cost-complexity pruning: cut the weakest link, again and again (Breiman and others, 1984)."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from dtree_core.data.dataset import Dataset
from dtree_core.trees.pruning.pruned_tree import PrunedTree
from dtree_core.trees.pruning.pruner import Pruner, Verdict
from dtree_core.trees.pruning.weakest_links import WeakestLinks, alpha_tolerance
from dtree_core.trees.steps import StepKind


@dataclass(slots=True)
class LinkVerdict(Verdict):
    """The costs are R(t) and R(T_t)."""

    strength: float  # g(t), the cost that each further leaf of the subtree saves

    def further_fields(self) -> dict[str, Any]:
        return {"alpha": self.strength}


@dataclass(frozen=True)
class CostComplexity(Pruner):
    """Cut every link that is no stronger than α, and stop at the first that is.

    With no α, it cuts down to the root, and `Training` returns to the tree that cross-validation
    chooses.
    """

    name = "cost-complexity"
    ccp_alpha: float | None = None
    cost: str = "impurity"  # or "errors"
    rule: str = "min"  # how cross-validation chooses α; or "1se"

    def verdicts(self, pruned: PrunedTree, validation: Dataset | None) -> Iterator[LinkVerdict]:
        if self.ccp_alpha == 0:  # as in scikit-learn, even links of no strength stay
            return
        alpha = math.inf if self.ccp_alpha is None else self.ccp_alpha
        strongest = alpha + alpha_tolerance(pruned, self.cost)
        nodes = pruned.unpruned.nodes.objects
        cuts = WeakestLinks.of(pruned, self.cost).links[1:]
        for as_leaf, as_subtree, leaves, strength, index, *_ in cuts.tolist():
            kind = StepKind.KEEP if strength > strongest else StepKind.CUT
            yield LinkVerdict(kind, nodes[index], as_leaf, as_subtree, leaves, strength)
            if kind is StepKind.KEEP:
                return


def cross_validates(pruner: Pruner) -> bool:
    """Whether the pruner leaves its α to cross-validation."""
    return isinstance(pruner, CostComplexity) and pruner.ccp_alpha is None
