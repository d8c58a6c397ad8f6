"""Every pruning method, by name."""

from dtree_core.trees.algorithm import Algorithm
from dtree_core.trees.pruning.collapse import Collapse
from dtree_core.trees.pruning.cost_complexity import CostComplexity
from dtree_core.trees.pruning.penalty import Penalty
from dtree_core.trees.pruning.pessimistic import Pessimistic
from dtree_core.trees.pruning.pruner import NoPruning, Pruner
from dtree_core.trees.pruning.reduced_error import PrePruning, ReducedError
from dtree_core.trees.pruning.rpart_cp import RpartCp

PRUNERS: dict[str, type[Pruner]] = {
    pruner.name: pruner
    for pruner in (NoPruning, PrePruning, ReducedError, Pessimistic, CostComplexity, Penalty)
}


def convention_pruners(algorithm: Algorithm) -> list[Pruner]:
    """What J48 or rpart does to every tree that it grows, before any pruning that was asked for."""
    pruners: list[Pruner] = []
    if algorithm.convention.collapse:
        pruners.append(Collapse())
    if algorithm.limits.cp is not None:
        pruners.append(RpartCp(algorithm.limits.cp))
    return pruners
