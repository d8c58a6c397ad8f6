"""The most nodes that one tree may have."""

import numpy as np

from dtree_core.data.notes import Refusal
from dtree_core.trees.arrays import EACH_VALUE, NONE, SOME_VALUES
from dtree_core.trees.tree import Tree

MAX_NODES, MAX_NODES_A_ROW = 250_000, 4  # whichever allows more; only divided rows can pass it


def check_node_limit(tree: Tree) -> None:
    """Refuse a tree that has grown too large, and name what made most of its nodes."""
    nodes, _, splits, _ = tree.nodes.arrays
    most = max(MAX_NODES, MAX_NODES_A_ROW * len(tree.data))
    if len(nodes) <= most:
        return
    used = splits[nodes["split"][nodes["split"] != NONE]]
    by_value = used[np.isin(used["kind"], (EACH_VALUE, SOME_VALUES))]
    branches = np.bincount(by_value["column"], by_value["n_branches"], minlength=1)
    if branches.sum() > len(nodes) / 2:
        column = tree.data.features[int(branches.argmax())]
        n_values = len(column.labels or ())
        raise Refusal("option.too_many_nodes_values", most=most, column=column.name, n=n_values)
    cause = "fuzzy" if tree.algorithm.splits == "fuzzy" else "gaps"
    raise Refusal(f"option.too_many_nodes_{cause}", most=most)
