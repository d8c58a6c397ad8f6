"""A stage of the pruning path, in words."""

from dtree_core.analysis.holdout import ScoredPath
from dtree_core.explain import numbers
from dtree_core.explain.names import Names
from dtree_core.explain.words import Words


def stage_sentences(path: ScoredPath, stage: int, alpha: str, words: Words) -> tuple[str, str]:
    """What is cut, and how the tree that is left does."""
    names = Names(path.tree, words)
    leaves = words("prune.leaves", n=path.stages[stage].leaves)
    if stage:
        cuts = names.some([names.node(node) for node in path.stages[stage].cuts], 2)
        headline = words("prune.cut", alpha=alpha, cuts=cuts, leaves=leaves)
    else:
        headline = words("prune.whole" if path.stages[1:] else "prune.nothing", leaves=leaves)

    def result(score: float, n: int) -> str:
        if not path.held.classes:
            return names.mean(score)
        return words("prune.right", right=round(score * n), n=n, share=numbers.percent(score))

    return headline, words(
        "prune.accuracies" if path.held.classes else "prune.errors",
        training=result(path.training[stage], len(path.tree.data)),
        validation=result(path.validation[stage], len(path.held)),
    )
