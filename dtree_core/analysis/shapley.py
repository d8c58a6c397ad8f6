"""Exact SHAP values (Lundberg, Erion and Lee, 2018), for trees with any number of branches.

A column that is left out sends a row down every branch, by the training rows' weights. A leaf then
gets the product, over the columns on its path, of z (those weights) or o (the row's own share). The
Shapley value of a product is an integral over t of z·(1 − t) + o·t, a polynomial that Gauss's rule
sums exactly; and the sum over leaves is gathered in one walk (Yu and others, 2022).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dtree_core.data.dataset import Column, Floats
from dtree_core.data.notes import Refusal
from dtree_core.trees.criteria import TINY
from dtree_core.trees.rows import Rows
from dtree_core.trees.tree import Node, Tree

CHUNK = 2048  # rows at a time


@dataclass
class _Column:
    """A column's part in the path so far. Arrays are [t, row]."""

    z: float
    o: Floats | float
    factor: Floats | float
    pull: Floats | float  # (o − z) / factor


_UNUSED = _Column(1.0, 1.0, 1.0, 0.0)


@dataclass
class _Call:
    node: Node
    product: Floats
    total: Floats  # [output, t, row]: the leaves' values times their products
    shares: Floats  # [branch, row], and then the rows that stay
    before: _Column
    branch: int = 0


def shap_values(
    tree: Tree, features: Sequence[Column], outputs: Sequence[int] | None = None
) -> tuple[Floats, Floats]:
    """The values [row, column, output] and the base [output], which sum to the prediction."""
    if tree.algorithm.splits == "oblique":
        raise Refusal("no_view.shap")
    first = [column.take(np.arange(1)) for column in features]
    features = tree.prepared(features)
    picked = list(outputs or range(len(tree.data.classes) or 1))
    n = len(features[0].values)
    chunks = (np.arange(start, min(start + CHUNK, n)) for start in range(0, n, CHUNK))
    values = np.concatenate(
        [_explain(tree, [c.take(at) for c in features], picked) for at in chunks]
    )
    return values, tree.predict(first)[0, picked] - values[0].sum(0)


def _shares(tree: Tree, node: Node, features: Sequence[Column]) -> Floats:
    n = len(features[0].values)
    division = tree.divide([node], features, [Rows(np.arange(n))])
    shares = np.zeros((len(node.children) + 1, n))
    shares[division.slot, division.rows.at] = division.rows.shares
    return shares


def _explain(tree: Tree, features: Sequence[Column], outputs: list[int]) -> Floats:
    n = len(features[0].values)
    values = np.zeros((len(features), len(outputs), n))
    depth = min(max(leaf.depth for leaf in tree.leaves()), len(features))
    points, weights = np.polynomial.legendre.leggauss(depth // 2 + 1)
    t, weights = (points[:, None] + 1) / 2, weights / 2
    columns = [_UNUSED] * len(features)

    def call(node: Node, product: Floats) -> _Call:
        assert node.split
        total = np.zeros((len(outputs), *product.shape))
        return _Call(
            node, product, total, _shares(tree, node, features), columns[node.split.column]
        )

    def gather(into: _Call, below: Floats) -> None:
        """A branch's leaves owe its column the change that the branch made to its pull."""
        assert into.node.split
        column = into.node.split.column
        values[column] += weights @ (below * (columns[column].pull - into.before.pull))
        into.total += below
        columns[column] = into.before

    stack = [call(tree.root, np.ones((len(t), n)))] if tree.root.split else []
    while stack:
        here = stack[-1]
        node, branch, before = here.node, here.branch, here.before
        here.branch += 1
        if branch > len(node.children):
            stack.pop()
            if stack:
                gather(stack[-1], here.total)
            continue
        child = node.children[branch] if branch < len(node.children) else None
        if not (child and child.weight) and not here.shares[branch].any():
            continue
        z = before.z * child.weight / sum(c.weight for c in node.children) if child else 0.0
        o = before.o * here.shares[branch]
        factor = z * (1 - t) + o * t
        assert node.split
        columns[node.split.column] = _Column(z, o, factor, (o - z) / (factor + TINY))
        product = here.product * (factor / before.factor)
        if child and child.split:
            stack.append(call(child, product))
        else:
            gather(here, tree.value(child or node)[outputs, None, None] * product)
    return values.transpose(2, 0, 1)
