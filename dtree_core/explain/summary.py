"""A whole tree in a few words: how it was made, how large it is, and how it does."""

import numpy as np

from dtree_core.analysis.learning import Learning
from dtree_core.analysis.scores import score, total_loss
from dtree_core.data.dataset import Dataset
from dtree_core.explain import numbers
from dtree_core.explain.names import Names
from dtree_core.explain.words import Words
from dtree_core.trees.tree import Tree


def describe(tree: Tree, words: Words) -> str:
    """Which algorithm this is, since "CART" means several things in class."""
    algorithm = tree.algorithm
    name = f"algorithm.{algorithm.name}" if tree.data.classes else "algorithm.regression"
    if algorithm.rules.name != "textbook":
        name = f"like.{algorithm.rules.name}"
    parts = [name, f"criterion.{algorithm.criterion.name}"]
    if not tree.data.all_numeric:
        parts.append(f"categories.{algorithm.categories}")
    return " · ".join(map(words, parts))


def size(tree: Tree, words: Words) -> str:
    leaves = tree.leaves()
    return words("done.size", n=len(leaves), depth=max(leaf.depth for leaf in leaves))


def preparation(names: Names) -> list[str]:
    """What was done to the rows before growing."""
    data, words, said = names.data, names.words, []
    if data.dropped:
        key = "dropped" if names.tree.algorithm.gaps == "drop" else "dropped_blank"
        said.append(words(f"prepared.{key}", n=data.dropped))
    if data.filled:
        fills = [
            f"{column.name} = {column.labels[int(x)] if column.labels else f'{x:.6g}'}"
            for i in data.filled
            for column, x in [(data.features[i], (data.fills or ())[i])]
        ]
        said.append(words("prepared.filled", fills=names.some(fills, 4)))
    if data.weights is not None:
        said.append(words("prepared.weighted"))
    if quantiles := names.tree.algorithm.quantiles:
        said.append(words("prepared.quantiles", n=quantiles))
    return said


def scored(names: Names, data: Dataset, rows: str) -> str:
    """How the tree does on some rows, which the sentence names."""
    loss, words = total_loss(names.tree, data), names.words
    result = float(score(loss, data))
    facts = {"n": len(data), "rows": words(f"role.{rows}")}
    if not data.classes:
        return words("done.rmse", rmse=names.mean(result), **facts)
    if data.weights is not None and np.ptp(data.weights):
        return words("done.weighted_accuracy", share=numbers.percent(result), **facts)
    return words(
        "done.accuracy", right=round(result * len(data)), share=numbers.percent(result), **facts
    )


def outcome(names: Names, learning: Learning, finished: bool) -> list[str]:
    said = [scored(names, names.data, "training")]
    if not finished:
        return [*said, *(names.words(f"plan.{name}") for name in learning.passes)]
    return [*said, names.words("done.unseen"), names.words(f"done.gaps_{_gap_rule(names.tree)}")]


def _gap_rule(tree: Tree) -> str:
    return "fill" if tree.algorithm.gaps == "fill" else tree.algorithm.rules.gaps
