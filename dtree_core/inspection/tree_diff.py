"""Where two trees first differ."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Column
from dtree_core.trees.nodes import Node
from dtree_core.trees.rows import Rows, branches, split_values
from dtree_core.trees.splits import ByMembership, Split
from dtree_core.trees.tree import Tree


class NodePair(NamedTuple):
    """A node of each tree, which the same rows reach."""

    a: Node
    b: Node
    rows: Rows
    differs: str  # "split", "gaps" (where missing values go), "stop", "label", or "" for nothing


def _groups(split: Split, features: Sequence[Column], rows: Rows) -> dict[bytes, int]:
    """The branches that get rows by their own values, keyed by those rows."""
    values = split_values(split, features, rows.indices)
    branch = np.where(np.isnan(values), -1, branches(split, values))
    order = branch.argsort(kind="stable")
    taken, starts = np.unique(branch[order], return_index=True)
    groups = zip(np.split(order, starts[1:]), taken.tolist(), strict=False)
    return {own.tobytes(): number for own, number in groups if number >= 0}


def same_partition(a: Split, b: Split, features: Sequence[Column], rows: Rows) -> bool:
    """Whether two splits are on one column and group these rows alike, whatever they print."""
    return a.column == b.column and (
        _groups(a, features, rows).keys() == _groups(b, features, rows).keys()
    )


def _same(a: Rows, b: Rows, by_shares: bool) -> bool:
    i, j = a.indices.argsort(), b.indices.argsort()
    return np.array_equal(a.indices[i], b.indices[j]) and (
        not by_shares or np.allclose(a.shares[i], b.shares[j])
    )


def _leaf_difference(a: Tree, b: Tree, x: Node, y: Node) -> str:
    if x.split or y.split:
        return "stop"
    return "label" if a.data.classes and a.label(x) != b.label(y) else ""


def _corners(split: Split) -> tuple[float, ...]:
    return split.corners if isinstance(split, ByMembership) else ()


def paired_nodes(
    a: Tree, b: Tree, raw: Sequence[Column], towards: Collection[Node] | None = None
) -> Iterator[NodePair]:
    """Walk two trees together, parents first, and no further than where they differ.

    With `towards`, only those nodes of the first tree are visited.
    """
    features_a, features_b = a.prepared(raw), b.prepared(raw)
    # Trees that were grown on different rows divide a row with a missing value in other shares.
    by_shares = a.data is b.data or a.algorithm != b.algorithm
    stack = [(a.root, b.root, Rows.whole(len(raw[0].values)))]
    while stack:
        x, y, rows = stack.pop()
        if not (x.split and y.split):
            yield NodePair(x, y, rows, _leaf_difference(a, b, x, y))
            continue
        groups_a, groups_b = _groups(x.split, features_a, rows), _groups(y.split, features_b, rows)
        if x.split.column != y.split.column or groups_a.keys() != groups_b.keys():
            yield NodePair(x, y, rows, "split")
            continue
        parts_a, parts_b = a.divide(x, features_a, rows), b.divide(y, features_b, rows)
        matched = [(i, groups_b[key]) for key, i in groups_a.items() if i < len(x.children)]
        agree = all(
            j < len(y.children) and _same(parts_a.branch_rows(i), parts_b.branch_rows(j), by_shares)
            for i, j in matched
        )
        if not agree:
            same_sets = _corners(x.split) == _corners(y.split)
            yield NodePair(x, y, rows, "gaps" if same_sets else "split")
            continue
        yield NodePair(x, y, rows, "")
        for i, j in reversed(matched):
            if towards is None or x.children[i] in towards:
                stack.append((x.children[i], y.children[j], parts_a.branch_rows(i)))
