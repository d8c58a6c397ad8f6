"""What a program does to every tree that it grows, before any pruning that was asked for."""

from collections.abc import Iterator

from dtree_core.trees.pruning.draft import Draft
from dtree_core.trees.pruning.training_errors import collapse, complexity
from dtree_core.trees.steps import Verdict


def own_passes(draft: Draft) -> dict[str, Iterator[Verdict]]:
    """Each looks at the draft only once it is started."""
    algorithm, passes = draft.grown.algorithm, {}
    if algorithm.rules.collapse:
        passes["collapse"] = collapse(draft)
    if algorithm.limits.cp is not None:
        passes["cp"] = complexity(draft, algorithm.limits.cp)
    return passes
