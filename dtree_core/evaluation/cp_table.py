"""rpart's cp table, with its cross-validated errors if R's fold numbers are given."""

import math
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Dataset, Floats, Ints
from dtree_core.evaluation.holdout import Fold, make_folds
from dtree_core.trees.algorithm import Algorithm, Limits
from dtree_core.trees.conventions import TIE
from dtree_core.trees.driver import TreeBuilder, estimate_work
from dtree_core.trees.nodes import Node, nodes_under
from dtree_core.trees.parallel import in_parallel
from dtree_core.trees.pruning.pruned_tree import PrunedTree
from dtree_core.trees.pruning.pruner import NoPruning
from dtree_core.trees.pruning.rpart_cp import RpartCp, complexities
from dtree_core.trees.pruning.rpart_order import RpartOrder
from dtree_core.trees.search.table import sort_table
from dtree_core.trees.tree import Tree

FIRST_ROW_FACTOR = 10  # rpart tests the first row at this many times its CP, in place of ∞


class CpRow(NamedTuple):
    """The tree that is left at one cp. Errors are shares of the root's."""

    cp: float
    nsplit: int
    rel_error: float
    xerror: float | None = None
    xstd: float | None = None


class CpTable(NamedTuple):
    tree: Tree  # that of the last row
    rows: list[CpRow]


def _rpart_tree(prepared: Dataset, algorithm: Algorithm, cp: float) -> Tree:
    """The tree that rpart returns for some rows."""
    algorithm = replace(algorithm.without_pruning(), limits=replace(algorithm.limits, cp=cp))
    pruned = PrunedTree(TreeBuilder(prepared, algorithm, sort_table(prepared, algorithm)).finish())
    for verdict in RpartCp(cp).verdicts(pruned, None):
        pruned.apply(verdict, 0)
    return pruned.tree()


def _training_rows(tree: Tree, cp: float) -> list[CpRow]:
    """A row for each distinct complexity, from the root alone to the whole tree."""
    root_risk = tree.risk(tree.root)
    errors, rows = root_risk, list[CpRow]()
    strongest_first = sorted(complexities(tree).items(), key=lambda item: -item[1])
    for n_splits, (node, complexity) in enumerate(strongest_first):
        if not rows or complexity / root_risk < rows[-1].cp * (1 - TIE):
            rows.append(CpRow(complexity / root_risk, n_splits, errors / root_risk))
        errors -= tree.risk(node) - sum(map(tree.risk, node.children))
    errors = sum(max(tree.risk(leaf), 0.0) for leaf in tree.leaves())
    return [*rows, CpRow(cp, len(strongest_first), errors / root_risk)]


def _route_as_in_training(tree: Tree, order: RpartOrder) -> Tree:
    """In rpart's folds, a row that nothing places takes the heavier branch, or else the right."""
    for node in tree.root.walk():
        if node.split and (fallback := node.split.fallback):
            branch = order.children(node)[1].branch if fallback.branch is None else fallback.branch
            fallback = fallback._replace(branch=branch, larger=False)
            node.split = node.split._replace(fallback=fallback)
    return replace(tree, nodes=nodes_under(tree.root))


def _losses(node: Node, order: RpartOrder, held: Dataset, rows: Ints) -> Floats:
    """Σ loss and Σ loss² over some rows, if the node were a leaf."""
    y = held.target.values[rows]
    losses = (y != order.label(node)) * 1.0 if held.classes else (y - node.mean) ** 2
    weighted = losses if held.weights is None else losses * held.weights[rows]
    return np.array([weighted.sum(), weighted @ losses])


def _fold_losses(whole: Tree, cp: float, tested_at: Floats, fold: Fold) -> Floats:
    """[row of the table, sum]: the held-out losses of a fold's tree, cut back at each cp."""
    train, held = fold.split(whole.data)
    # A fold's cp is measured on the whole table's errors, scaled to the fold's weight.
    unit = whole.risk(whole.root) * train.weight / whole.data.weight
    algorithm = replace(whole.algorithm, forces=())
    root = _rpart_tree(train, replace(algorithm, limits=Limits(max_depth=0)), 0.0)
    tree = _rpart_tree(train, algorithm, cp * unit / (root.risk(root.root) or 1.0))
    complexity, order = complexities(tree), RpartOrder(tree)
    sums, limits = np.zeros((len(tested_at), 2)), tested_at * unit
    for node, rows, _ in _route_as_in_training(tree, order).visit(held.features):
        is_reached = limits < (complexity[node.parent] if node.parent else math.inf)
        is_leaf = limits >= complexity.get(node, -math.inf)
        sums[is_reached & is_leaf] += _losses(node, order, held, rows.indices)
    return sums


def _with_xerror(tree: Tree, rows: list[CpRow]) -> list[CpRow]:
    """Each row is tested at the geometric mean of its CP and the one above."""
    if len(rows) == 1:  # rpart does not cross-validate a tree with no split, and prints zeros
        return [rows[0]._replace(xerror=0.0, xstd=0.0)]
    cps = np.array([row.cp for row in rows])
    tested_at = np.r_[FIRST_ROW_FACTOR * cps[0], np.sqrt(cps[1:] * cps[:-1])]
    data, root_risk = tree.data, tree.risk(tree.root)
    folds = make_folds(data, tree.algorithm.holdout)
    jobs = [partial(_fold_losses, tree, rows[-1].cp, tested_at, fold) for fold in folds]
    by_fold = list(in_parallel(jobs, len(jobs) * estimate_work(data, tree.algorithm)))
    totals, squares = np.sum(by_fold, axis=0).T
    spreads = np.sqrt(np.maximum(squares - totals**2 / data.weight, 0.0))
    return [
        row._replace(xerror=float(total / root_risk), xstd=float(spread / root_risk))
        for row, total, spread in zip(rows, totals, spreads, strict=True)
    ]


def cp_table(tree: Tree) -> CpTable | None:
    """The table of the tree as `cp` leaves it, before any further pruning.

    There is none if the root makes no errors, or if a further pruned tree has lost its rows.
    """
    cp, has_rows = tree.algorithm.limits.cp or 0.0, len(tree.data) > 0
    if not isinstance(tree.algorithm.pruner, NoPruning):
        if not has_rows:
            return None
        tree = _rpart_tree(tree.data, tree.algorithm, cp)
    if tree.risk(tree.root) <= 0:
        return None
    rows = _training_rows(tree, cp)
    if has_rows and tree.algorithm.holdout.xval:
        rows = _with_xerror(tree, rows)
    return CpTable(tree, rows)
