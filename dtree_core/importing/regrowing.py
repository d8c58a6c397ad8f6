"""Grows a fitted scikit-learn tree again, following its choices, and checks it node by node."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from dtree_core.data.dataset import Dataset
from dtree_core.data.notes import Refusal
from dtree_core.data.table import Table
from dtree_core.training.fitted import Fitted
from dtree_core.training.single_tree import Training
from dtree_core.trees.algorithm import ForcedSplit, Imported
from dtree_core.trees.imported import fingerprint
from dtree_core.trees.nodes import Node
from dtree_core.trees.options import Options
from dtree_core.trees.preparation import prepare_rows
from dtree_core.trees.reasons import LeafReason
from dtree_core.trees.splits import ByThreshold
from dtree_core.trees.tree import Tree

LEAF = -1  # in `children_left`
# scikit-learn's criteria that we can show, with our names for them.
CRITERIA = {"gini": "gini", "entropy": "gain", "log_loss": "gain"}
CRITERIA |= {"squared_error": "squared-error", "friedman_mse": "squared-error"}

Address = tuple[int, ...]


def check_supported(estimator: Any) -> None:
    if estimator.n_outputs_ > 1:
        raise Refusal("sklearn.outputs", n=estimator.n_outputs_)
    if estimator.criterion not in CRITERIA:
        raise Refusal("sklearn.criterion", criterion=estimator.criterion, known=list(CRITERIA))
    if estimator.monotonic_cst is not None and np.any(estimator.monotonic_cst):
        raise Refusal("sklearn.monotonic")


def row_limit(limit: float, n_rows: int, least: int) -> int:
    """A limit on rows. As in scikit-learn, a float is a share of the table."""
    if isinstance(limit, int | np.integer):
        return int(limit)
    return max(least, math.ceil(limit * n_rows))


def _options(estimator: Any, n_rows: int) -> Options:
    """The estimator's criterion and limits. Defaults are left out."""
    split = row_limit(estimator.min_samples_split, n_rows, 2)
    leaf = row_limit(estimator.min_samples_leaf, n_rows, 1)
    return Options(
        like="sklearn",
        criterion="gain" if CRITERIA[estimator.criterion] == "gain" else None,
        max_depth=estimator.max_depth,
        min_samples_split=split if split > 2 else None,
        min_samples_leaf=leaf if leaf > 1 else None,
        max_leaf_nodes=estimator.max_leaf_nodes,
        min_impurity_decrease=estimator.min_impurity_decrease or None,
    )


def _restrictions(estimator: Any) -> tuple[str, ...]:
    """The parameters that may have kept it from a node's best split."""
    applies = {
        "splitter": estimator.splitter == "random",
        "max_features": estimator.max_features_ < estimator.n_features_in_,
        "min_weight_fraction_leaf": estimator.min_weight_fraction_leaf > 0,
    }
    return tuple(name for name in applies if applies[name])


def _addresses(nodes: Any) -> list[Address]:
    """The branches that lead to each of scikit-learn's nodes. Parents come before children."""
    addresses: list[Address] = [()] * nodes.node_count
    for index, children in enumerate(zip(nodes.children_left, nodes.children_right, strict=True)):
        if children[0] != LEAF:
            for branch, child in enumerate(children):
                addresses[child] = (*addresses[index], branch)
    return addresses


def paired(tree: Tree, nodes: Any) -> Iterator[tuple[Node, int]]:
    """Each of our nodes that scikit-learn's tree has too, with its index there."""
    left, right, stack = nodes.children_left, nodes.children_right, [(tree.root, 0)]
    while stack:
        node, index = stack.pop()
        yield node, index
        if node.children and left[index] != LEAF:
            stack += zip(node.children, (left[index], right[index]), strict=True)


def _has_same_nodes(tree: Tree, nodes: Any) -> bool:
    return tree.n_nodes == nodes.node_count and all(
        node.size == nodes.n_node_samples[index]
        and (node.imported and bool(node.split)) == (nodes.children_left[index] != LEAF)
        for node, index in paired(tree, nodes)
    )


def _is_midpoint(split: ByThreshold) -> bool:
    """Whether a threshold is halfway between the node's values, as the best splitter puts it."""
    above = np.nextafter(split.above, np.inf)
    halfway = float(np.float32(split.below)) / 2 + float(np.float32(above)) / 2
    return halfway == split.threshold


def _leaves_to_force(grown: Tree, nodes: Any) -> list[int]:
    """scikit-learn's leaves at which our own rules did not stop, or only ran out of leaves."""
    stopped = {
        index
        for node, index in paired(grown, nodes)
        if node.reason not in (None, LeafReason.MAX_LEAF_NODES)
    }
    return [i for i in np.flatnonzero(nodes.children_left == LEAF).tolist() if i not in stopped]


def _grown(table: Table, data: Dataset, options: Options) -> Fitted:
    training = Training.of(data, options.resolve(data))
    return Fitted.of(training, options, table, training.finish())


def regrow(estimator: Any, table: Table, data: Dataset) -> Fitted:
    """The estimator's tree, with its steps. The table starts with the estimator's columns."""
    nodes, options = estimator.tree_, _options(estimator, len(table))
    algorithm = options.resolve(data)
    restrictions, addresses = _restrictions(estimator), _addresses(nodes)
    origin = Imported(fingerprint(prepare_rows(data, algorithm), algorithm), restrictions)
    columns = {name: place for place, name in enumerate(data.feature_names)}  # none that is empty
    splits = [
        ForcedSplit(
            addresses[index],
            columns[table.names[nodes.feature[index]]],
            float(nodes.threshold[index]),
            origin._replace(missing_branch=0 if nodes.missing_go_to_left[index] else 1),
        )
        for index in np.flatnonzero(nodes.children_left != LEAF).tolist()
    ]

    # What ccp_alpha cut is no longer in the estimator. Our search may grow the same again.
    alpha = None if restrictions else estimator.ccp_alpha or None
    fitted = _grown(table, data, replace(options, force=splits, ccp_alpha=alpha))
    if not _has_same_nodes(fitted.tree, nodes):
        assert fitted.training
        forced = _leaves_to_force(fitted.training.grown.tree, nodes)
        leaves = [ForcedSplit(addresses[index], 0, None, origin) for index in forced]
        fitted = _grown(table, data, replace(options, force=[*splits, *leaves]))

    made = [split for split in fitted.tree.splits() if isinstance(split, ByThreshold)]
    has_same_values = "splitter" in restrictions or all(map(_is_midpoint, made))
    if not (_has_same_nodes(fitted.tree, nodes) and has_same_values):
        raise Refusal("sklearn.other_rows")
    return fitted
