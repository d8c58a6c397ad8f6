"""A tree as plain features and tests, from which its Python and SQL are written."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Column
from dtree_core.data.preprocessing.transforms import BinEdges, Identity, OrdinalCodes, TargetMeans
from dtree_core.trees.nodes import Node
from dtree_core.trees.rows import Rows, branches
from dtree_core.trees.splits import ByMembership, BySubset, ByThreshold, Split
from dtree_core.trees.tree import Tree


class Feature(NamedTuple):
    """A feature that the tree tests, and how it is made from one of the table's columns."""

    name: str
    column: Column
    numbers: dict[str, float] | None  # for each label: its place in an order, or its encoding
    bins: Sequence[tuple[float, str]] | None  # each bin's upper edge and its label
    fill: float | str | None  # what is imputed for a missing value
    numeric: bool


def used_features(tree: Tree) -> dict[int, Feature]:
    """The features that the tree tests, by their index among its prepared columns."""
    data = tree.data
    features = {}
    for place in tree.columns:
        prepared = data.features[place]
        source, part = data.sources[place]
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


def raw_columns(features: dict[int, Feature]) -> dict[str, Column]:
    """The table's columns that these features are made from, by name."""
    return {feature.column.name: feature.column for feature in features.values()}


class Among(NamedTuple):
    """The feature is one of these labels or, if `negated`, any other label."""

    feature: int
    labels: list[str]
    negated: bool = False


class Compare(NamedTuple):
    """Compares a feature, or a weighted sum, with a number. False for a missing value."""

    terms: list[tuple[float, int]]
    sign: str
    bound: float

    def left_side(self, name: Callable[[int], str], number: Callable[[float], str]) -> str:
        """The sum as code, given how a language writes a feature and a number."""
        return " + ".join(name(i) if w == 1 else f"{number(w)} * {name(i)}" for w, i in self.terms)


Test = Among | Compare


class Decision(NamedTuple):
    """The first test that holds gives the branch. If none does, the row is shared out."""

    tests: list[tuple[Test, Node]]
    otherwise: list[tuple[float, Node | None]]  # None is the node itself, where a row may stay
    n_own: int  # the tests before the surrogates


def _tests(tree: Tree, split: Split) -> Iterator[tuple[Test, int]]:
    """Each test with its branch. A fuzzy split has none: a row goes by its memberships."""
    if isinstance(split, ByMembership):
        return
    if isinstance(split, ByThreshold):
        line = split.line
        terms = [(1.0, split.column)]
        if line:
            terms = list(zip(line.weights, line.columns, strict=True))
        left, right, bound = "<=", ">", split.limit
        # `< 2.45` is written rather than `<= 2.4499999999999997`.
        after = math.nextafter(bound, math.inf)
        if len(repr(after)) + 2 < len(repr(bound)):
            left, right, bound = "<", ">=", after
        yield Compare(terms, left, bound), 0
        if bound < math.inf:
            yield Compare(terms, right, bound), 1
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
    """Where an inner node sends a row."""
    split = node.split
    assert split
    tests = [(test, node.children[branch]) for test, branch in _tests(tree, split)]
    n_own = len(tests)
    for other, flipped, _ in split.fallback.surrogates if split.fallback else ():
        tests += [(test, node.children[branch ^ flipped]) for test, branch in _tests(tree, other)]
    all_missing = [Column("", np.array([np.nan]))] * len(tree.data.features)
    partition = tree.divide(node, all_missing, Rows.whole(1))
    parts = [(partition.branch_rows(branch), node.children[branch]) for branch in partition.taken()]
    shares = [(float(rows.shares[0]), to) for rows, to in parts if len(rows.indices)]
    return Decision(tests, [*shares] or [(1.0, None)], n_own)
