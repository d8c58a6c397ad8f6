"""How training rows reach a node although they lack a value that its conditions ask for."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dtree_core.trees.nodes import Node
from dtree_core.trees.pruning.pessimistic import Pessimistic
from dtree_core.trees.rows import branches
from dtree_core.trees.splits import BySubset, Split, columns_of
from dtree_core.trees.tree import Tree


def split_above(node: Node) -> Split:
    """The split that leads to a node."""
    assert node.parent and node.parent.split
    return node.parent.split


class MissingRoute(NamedTuple):
    """The branches that rows with no value in some columns take by the convention's rule."""

    columns: tuple[int, ...]  # more than one for an oblique split
    value: float  # NaN; or a category that these splits have no branch for
    nodes: list[Node]

    @property
    def share(self) -> float:
        """How much of such a row arrives, if rows are divided."""
        return math.prod(node.weight / node.parent.weight for node in self.nodes if node.parent)


def _by_columns(nodes: Sequence[Node]) -> dict[tuple[int, ...], list[Node]]:
    groups = defaultdict(list)
    for node in nodes:
        groups[columns_of(split_above(node))].append(node)
    return groups


def _branch(node: Node, value: float) -> int:
    split = split_above(node)
    return split.n_branches if math.isnan(value) else int(branches(split, np.array([value]))[0])


def _is_closed(node: Node) -> bool:
    """Whether no training row with a missing value can have come down this branch."""
    fallback = split_above(node).fallback
    if not (node.weight and node.parent and node.parent.had_missing):
        return True
    return bool(fallback and not fallback.surrogates and fallback.branch != node.branch)


def missing_routes(tree: Tree, nodes: Sequence[Node]) -> Iterator[MissingRoute]:
    """The routes that missing values take down the branches to these nodes, unless filled."""
    if tree.data.fills:
        return
    pruner = tree.algorithm.pruner
    raised = isinstance(pruner, Pessimistic) and pruner.raising
    for columns, group in _by_columns(nodes).items():
        if all(map(_is_closed, group)):
            continue
        values = [math.nan]
        # A raised subtree gets rows with categories that it did not grow on.
        if raised and isinstance(split_above(group[0]), BySubset):
            values += tree.data.features[columns[0]].codes().tolist()
        for value in values:
            unplaced = [n for n in group if _branch(n, value) == split_above(n).n_branches]
            others_fit = all(n in unplaced or _branch(n, value) == n.branch for n in group)
            if unplaced and others_fit and not any(map(_is_closed, unplaced)):
                yield MissingRoute(columns, value, unplaced)


def is_certain(route: MissingRoute) -> bool:
    """Whether every row that lacks that value takes these branches, whole."""
    fallbacks = [split_above(node).fallback for node in route.nodes]
    return math.isnan(route.value) and all(f and not f.surrogates for f in fallbacks)


def met_when_missing(tree: Tree, nodes: Sequence[Node]) -> set[int]:
    """The columns whose conditions, on the way to these nodes, a row with no value met."""
    if not (fills := tree.data.fills):
        return {route.columns[0] for route in missing_routes(tree, nodes) if is_certain(route)}
    return {
        columns[0]
        for columns, group in _by_columns(nodes).items()
        if all(
            n.parent and n.parent.had_missing and _branch(n, fills[columns[0]]) == n.branch
            for n in group
        )
    }
