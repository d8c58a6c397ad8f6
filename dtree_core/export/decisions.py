"""A tree as plain features and tests, which Python and SQL then only spell."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Column
from dtree_core.data.preprocessing.transforms import BinEdges, Identity, OrdinalCodes, TargetMeans
from dtree_core.trees.nodes import Node
from dtree_core.trees.rows import Rows, branches
from dtree_core.trees.splits import ByMembership, BySubset, ByThreshold, Split
from dtree_core.trees.tree import Tree


class Feature(NamedTuple):
    """What the tree asks about, and how it is made from one of the table's columns."""

    name: str
    column: Column
    numbers: dict[str, float] | None  # for each label: its place in an order, or its encoding
    bins: Sequence[tuple[float, str]] | None  # each bin's upper edge and its label
    fill: float | str | None  # what stands in for a gap
    numeric: bool


def used_features(tree: Tree) -> dict[int, Feature]:
    """By their places among the tree's prepared columns."""
    data, features = tree.data, {}
    for place in tree.columns:
        prepared, (source, part) = data.features[place], data.sources[place]
        column, transform = data.transforms[source] if data.transforms else (prepared, Identity())
        numbers, bins = None, None
        if isinstance(transform, OrdinalCodes):
            numbers = {label: float(i) for i, label in enumerate(column.labels or ())}
        elif isinstance(transform, TargetMeans):
            means = list(transform.means.values())[part]
            numbers = dict(zip(column.labels or (), means, strict=True))
        elif isinstance(transform, BinEdges):
            bins = list(zip([*transform.edges, math.inf], prepared.labels or (), strict=True))
        fill: float | str | None = None
        if data.fills and not math.isnan(code := data.fills[place]):
            fill = prepared.labels[int(code)] if prepared.labels else code
        features[place] = Feature(prepared.name, column, numbers, bins, fill, prepared.numeric)
    return features


class Among(NamedTuple):
    """The feature is one of these labels or, if `negated`, any other label."""

    feature: int
    labels: list[str]
    negated: bool = False


class Compare(NamedTuple):
    """A feature, or a weighted sum of features, against a number. It never holds for a gap."""

    terms: list[tuple[float, int]]
    sign: str
    bound: float


Test = Among | Compare


class Decision(NamedTuple):
    """The first test that holds gives the branch. If none does, the row is shared out."""

    tests: list[tuple[Test, Node]]
    otherwise: list[tuple[float, Node | None]]  # None is the node itself, where a row may stay
    n_own: int  # the tests before the surrogates


def _tests(tree: Tree, split: Split) -> Iterator[tuple[Test, int]]:
    """A fuzzy split has none: a row with a value goes by its memberships."""
    if isinstance(split, ByMembership):
        return
    if isinstance(split, ByThreshold):
        line = split.line
        terms = (
            list(zip(line.weights, line.columns, strict=True)) if line else [(1.0, split.column)]
        )
        # `< 2.45` is written rather than `<= 2.4499999999999997`.
        after = math.nextafter(split.limit, math.inf)
        shorter = len(repr(after)) + 2 < len(repr(split.limit))
        signs, bound = (("<", ">="), after) if shorter else (("<=", ">"), split.limit)
        yield Compare(terms, signs[0], bound), 0
        if bound < math.inf:
            yield Compare(terms, signs[1], bound), 1
        return
    column = tree.data.features[split.column]
    labels = np.array(column.labels, object)
    taken = branches(split, column.codes().astype(float))
    for branch in np.unique(taken[taken < split.n_branches]).tolist():
        if isinstance(split, BySubset) and split.rest and branch == 1:
            yield Among(split.column, labels[taken == 0].tolist(), negated=True), branch
        else:
            yield Among(split.column, labels[taken == branch].tolist()), branch


def decision(tree: Tree, node: Node) -> Decision:
    split = node.split
    assert split
    tests = [(test, node.children[branch]) for test, branch in _tests(tree, split)]
    n_own = len(tests)
    for other, flipped, _ in split.fallback.surrogates if split.fallback else ():
        tests += [(test, node.children[branch ^ flipped]) for test, branch in _tests(tree, other)]
    blank = [Column("", np.array([np.nan]))] * len(tree.data.features)
    division = tree.divide(node, blank, Rows.whole(1))
    parts = [(division.branch_rows(branch), node.children[branch]) for branch in division.taken()]
    places = [(float(rows.shares[0]), to) for rows, to in parts if len(rows.indices)]
    return Decision(tests, [*places] or [(1.0, None)], n_own)
