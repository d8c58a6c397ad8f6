"""What a program does to every tree that it grows, before any pruning that was asked for."""

from collections.abc import Iterator

from dtree_core.trees.pruning.pruned_tree import PrunedTree
from dtree_core.trees.pruning.training_errors import collapse, complexity
from dtree_core.trees.steps import Verdict


def own_passes(pruned: PrunedTree) -> dict[str, Iterator[Verdict]]:
    """Each looks at the draft only once it is started."""
    algorithm, passes = pruned.unpruned.algorithm, {}
    if algorithm.convention.collapse:
        passes["collapse"] = collapse(pruned)
    if algorithm.limits.cp is not None:
        passes["cp"] = complexity(pruned, algorithm.limits.cp)
    return passes
