"""Exact SHAP values (Lundberg, Erion and Lee, 2018), for trees with any number of branches.

A column that is left out sends a row down every branch, by the training rows' weights. A leaf then
gets the product, over the columns on its path, of z (those weights) or o (the row's own share). The
Shapley value of a product is an integral over t of z·(1 − t) + o·t, a polynomial that Gauss's rule
sums exactly; and the sum over leaves is gathered in one walk (Yu and others, 2022).
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Column, Floats, Ints
from dtree_core.data.notes import Refusal
from dtree_core.trees.arrays import NONE, STAYS, TreeArrays
from dtree_core.trees.cancellation import checkpoint
from dtree_core.trees.compilation.compilable import entry_point, inlined
from dtree_core.trees.compilation.compiler import fastest
from dtree_core.trees.criteria import TINY
from dtree_core.trees.routing import missing_branch_of_new_row, position, share_in
from dtree_core.trees.tree import Tree, stacked

MAX_ROWS, MAX_NUMBERS = 128, 1 << 22  # of the rows that walk together, and in their path


class PathState(NamedTuple):
    """For each depth, the branch that leads down to it. The root's is that of an unused column."""

    nodes: Ints
    next_branch: Ints
    earlier: Ints  # the depth at which the node's column was last used
    last_use: Ints  # for each column
    positions: Floats  # [depth, row]
    z: Floats
    o: Floats  # [depth, row]
    inverse: Floats  # [depth, t, row]: 1 / (z·(1 − t) + o·t)
    product: Floats  # [depth, t, row], over all columns
    total: Floats  # [depth, output, t, row]: the leaves' values times their products


def shap_values(
    tree: Tree, features: Sequence[Column], outputs: Sequence[int] | None = None
) -> tuple[Floats, Floats]:
    """The values [row, column, output] and the base [output], which sum to the prediction."""
    if tree.algorithm.splits == "oblique":
        raise Refusal("no_view.shap")
    first = [column.take(np.arange(1)) for column in features]
    features = tree.prepared(features)
    picked = list(outputs or range(len(tree.data.classes) or 1))
    by_node, arrays = np.ascontiguousarray(tree.values()[:, picked]), tree.nodes.arrays
    points, weights = np.polynomial.legendre.leggauss(min(tree.depth, len(features)) // 2 + 1)
    n, depths = len(features[0].values), tree.depth + 2
    together = min(max(MAX_NUMBERS // (depths * len(picked) * len(points)), 1), MAX_ROWS)
    explain, blocks = fastest(add_shap_values, n * len(by_node) * len(points)), []
    for start in range(0, n, together):
        checkpoint()
        values = stacked(features, tree.columns, slice(start, start + together))
        path = _new_path(depths, len(features), len(picked), len(points), values.shape[1])
        blocks.append(np.zeros((len(features), len(picked), values.shape[1])))
        explain(arrays, by_node, values, (points + 1) / 2, weights / 2, path, blocks[-1])
    shap = np.concatenate(blocks, axis=2).transpose(2, 0, 1)
    return shap, tree.predict(first)[0, picked] - shap[0].sum(0)


def _new_path(depths: int, n_columns: int, n_outputs: int, n_points: int, n_rows: int) -> PathState:
    return PathState(
        nodes=np.zeros(depths, np.intp),
        next_branch=np.zeros(depths, np.intp),
        earlier=np.zeros(depths, np.intp),
        last_use=np.zeros(n_columns, np.intp),
        positions=np.empty((depths, n_rows)),
        z=np.ones(depths),
        o=np.ones((depths, n_rows)),
        inverse=np.ones((depths, n_points, n_rows)),
        product=np.ones((depths, n_points, n_rows)),
        total=np.zeros((depths, n_outputs, n_points, n_rows)),
    )


@entry_point
def add_shap_values(
    tree: TreeArrays,
    by_node: Floats,
    values: Floats,
    points: Floats,
    weights: Floats,
    path: PathState,
    out: Floats,
) -> None:
    """Add to `out[column, output, row]`. The rows that stay at a node form one more branch."""
    depth = 0 if tree.nodes[0]["split"] != NONE else -1
    while depth >= 0:
        index, branch = path.nodes[depth], path.next_branch[depth]
        node = tree.nodes[index]
        split = tree.splits[node["split"]]
        column, missing_branch = split["column"], missing_branch_of_new_row(tree, node)
        path.next_branch[depth] += 1
        if branch == 0:
            path.earlier[depth] = path.last_use[column]
            for row in range(values.shape[1]):
                path.positions[depth, row] = position(
                    tree, node["split"], values, row, missing_branch
                )
        if branch == split["n_branches"] + (missing_branch == STAYS):
            path.last_use[column] = path.earlier[depth]
            depth -= 1
            if depth >= 0:
                above = tree.splits[tree.nodes[path.nodes[depth]]["split"]]
                _gather(path, depth, weights, out[above["column"]])
            continue

        child = node["first_child"] + branch if branch < split["n_branches"] else NONE
        fraction = tree.nodes[child]["fraction"] if child != NONE else 0.0
        if not _go_down(path, depth, branch if child != NONE else STAYS, fraction, points):
            continue
        is_leaf = child == NONE or tree.nodes[child]["split"] == NONE
        for output in range(out.shape[1]):
            value = by_node[child if child != NONE else index, output] if is_leaf else 0.0
            for t in range(len(points)):
                total, product = path.total[depth + 1, output, t], path.product[depth + 1, t]
                for row in range(len(total)):
                    total[row] = value * product[row]
        if is_leaf:
            _gather(path, depth, weights, out[column])
        else:
            depth += 1
            path.nodes[depth], path.next_branch[depth], path.last_use[column] = child, 0, depth


@inlined
def _go_down(path: PathState, depth: int, branch: int, fraction: float, points: Floats) -> bool:
    """Work out the factor of the column below a branch. False if nothing can come down it."""
    earlier, positions, o = path.earlier[depth], path.positions[depth], path.o[depth + 1]
    z = path.z[depth + 1] = path.z[earlier] * fraction
    reached = z > 0
    for row in range(len(o)):
        stays = 1.0 if positions[row] == STAYS else 0.0
        share = stays if branch == STAYS else share_in(positions[row], branch, fraction)
        o[row] = path.o[earlier, row] * share
        reached |= o[row] > 0
    for t in range(len(points) if reached else 0):
        inverse, product = path.inverse[depth + 1, t], path.product[depth + 1, t]
        old_inverse, old_product = path.inverse[earlier, t], path.product[depth, t]
        point = points[t]
        for row in range(len(o)):
            factor = z * (1 - point) + o[row] * point
            inverse[row] = 1 / (factor + TINY)
            product[row] = old_product[row] * (factor * old_inverse[row])
    return bool(reached)


@inlined
def _gather(path: PathState, depth: int, weights: Floats, out: Floats) -> None:
    """Credit a branch's column with the change that the branch made to (o − z) / factor."""
    earlier = path.earlier[depth]
    o, z, old_o, old_z = path.o[depth + 1], path.z[depth + 1], path.o[earlier], path.z[earlier]
    for output in range(len(out)):
        for t in range(len(weights)):
            inverse, old_inverse = path.inverse[depth + 1, t], path.inverse[earlier, t]
            below, total = path.total[depth + 1, output, t], path.total[depth, output, t]
            own, weight = out[output], weights[t]
            for row in range(len(o)):
                change = (o[row] - z) * inverse[row] - (old_o[row] - old_z) * old_inverse[row]
                own[row] += weight * below[row] * change
            for row in range(len(o)):
                total[row] += below[row]
