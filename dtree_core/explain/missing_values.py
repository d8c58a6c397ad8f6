"""Says how rows with missing values come to be counted at a node, so that a reader can check."""

import math
from collections.abc import Sequence

from dtree_core.explain import numbers
from dtree_core.explain.names import Names, splits_on_missing
from dtree_core.inspection.missing_values import (
    MissingRoute,
    is_certain,
    met_when_missing,
    missing_routes,
    split_above,
)
from dtree_core.inspection.rules import is_mergeable
from dtree_core.trees.nodes import Node
from dtree_core.trees.splits import BySubset, Surrogate, columns_of


def _routes(names: Names, nodes: Sequence[Node]) -> list[MissingRoute]:
    """The routes that the words "or missing" do not describe."""
    return [route for route in missing_routes(names.tree, nodes) if not is_certain(route)]


def _case(names: Names, route: MissingRoute) -> str:
    """`age is missing`."""
    features = [names.data.features[column] for column in route.columns]
    if math.isnan(route.value):
        listed = names.tr("missing.or").join(feature.name for feature in features)
        return names.tr("missing.case", column=listed)
    return f"{features[0].name} = {(features[0].labels or ())[int(route.value)]}"


def _part(names: Names, route: MissingRoute) -> str:
    share = numbers.between(0, route.share, 1, numbers.DIGITS)
    return names.tr("missing.part", case=_case(names, route), share=share)


def _surrogate(names: Names, surrogate: Surrogate, branch: int, most: int | None) -> str:
    """The condition that stands for a branch. A category on neither side says nothing."""
    split, side = surrogate.split, branch ^ surrogate.flipped
    condition = names.surrogate(surrogate, branch, most)
    n_values = len(names.data.features[split.column].codes())
    if isinstance(split, BySubset) and sum(map(len, split.groups)) < n_values:
        other = names.branch(split, 1 - side, most)
        return names.tr("missing.against", condition=condition, other=other)
    return condition


def _by_surrogates(
    names: Names, route: MissingRoute, node: Node, most: int | None, form: str = "missing"
) -> str:
    """`form` is the catalogue's section: whole sentences, or brief notes."""
    split = split_above(node)
    assert split.fallback
    facts = {"case": _case(names, route), "condition": names.condition(split, node.branch, most)}
    if not split.fallback.surrogates:
        return names.tr(f"{form}.met", **facts)
    listed = [_surrogate(names, each, node.branch, most) for each in split.fallback.surrogates]
    key = "else_met" if split.fallback.branch == node.branch else "else_unmet"
    return names.tr(f"{form}.{key}", surrogates=names.tr("list.groups").join(listed), **facts)


def _filled(names: Names, nodes: Sequence[Node]) -> list[str]:
    """The filled-in values, for fuzzy and oblique splits, where the exact value matters."""
    columns = {
        column
        for node in nodes
        if node.parent and node.parent.had_missing and not is_mergeable(node.parent.split)
        for column in columns_of(split_above(node))
    }
    fills = [
        f"{names.data.features[column].name} = {numbers.value(fill)}"
        for column, fill in enumerate(names.data.fills or ())
        if column in columns
    ]
    return [names.tr("missing.filled", fills=fills)] if fills else []


def rule_notes(names: Names, leaf: Node, most: int | None = None) -> list[str]:
    """The sentences that follow a rule."""
    nodes = leaf.path()[1:] if leaf.weight and names.paths.to(leaf).had_missing else []
    if not (routes := _routes(names, nodes)):
        return _filled(names, nodes)
    if split_above(leaf).fallback:
        return [_by_surrogates(names, r, node, most) for r in routes for node in r.nodes]
    return [names.tr("missing.divided", parts=[_part(names, route) for route in routes])]


def mark_rule(names: Names, leaf: Node, conditions: str) -> str:
    """In a list of rules, say that more rows count than meet the conditions."""
    if leaf.weight and names.paths.to(leaf).had_missing and _routes(names, leaf.path()[1:]):
        return names.tr("missing.also", conditions=conditions)
    return conditions


def mark_branch(names: Names, node: Node, condition: str) -> str:
    """In a tree's outline, say how rows with no value take one branch."""
    if not node.parent:
        return condition
    split = split_above(node)
    if splits_on_missing(split):
        return condition
    if is_mergeable(split) and met_when_missing(names.tree, [node]):
        return names.tr("missing.or_missing", condition=condition)
    notes = _filled(names, [node]) + [
        _by_surrogates(names, route, node, None, "missing_briefly")
        if split.fallback
        else _part(names, route)
        for route in _routes(names, [node])
    ]
    return names.tr("missing.aside", condition=condition, notes=notes) if notes else condition
