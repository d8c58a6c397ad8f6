"""Where two trees part ways, and which rule is responsible."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Column, Dataset
from dtree_core.evaluation.cross_validation import grow_unpruned
from dtree_core.evaluation.metrics import refit
from dtree_core.trees.algorithm import Algorithm, Categories, Pruning
from dtree_core.trees.cancellation import Progress
from dtree_core.trees.conventions import MissingRule
from dtree_core.trees.nodes import Node
from dtree_core.trees.rows import Rows, branches, split_values
from dtree_core.trees.splits import ByMembership, Split
from dtree_core.trees.tree import Tree

# Each rule that can be switched, and the fields of an algorithm that it is made of.
RULES = {
    "criterion": ("criterion", "average_gain"),
    "categories": ("categories",),
    "min_rows": ("limits.min_samples_split", "limits.min_samples_leaf", "convention.two_branches"),
    "mdl": ("convention.mdl",),
    "gaps": ("gaps", "convention.gaps", "convention.needs_a_value", "convention.needs_mixed"),
    "gap_info": ("convention.gaps_are_a_branch",),
    "slivers": ("convention.whole_rows",),
    "average": ("convention.average_slack", "convention.many_valued"),
    "needs_gain": ("convention.needs_gain",),
    "subsets": ("convention.all_subsets", "convention.all_subsets_if_order_is_exact"),
    "placement": ("convention.placement",),
    "precision": ("convention.least_step", "convention.tolerance", "convention.pure_within"),
    "class_tie": ("convention.sorted_classes",),
    "weights": ("class_weight", "convention.balances_rows"),
    "depth": ("limits.max_depth",),
    "leaves": ("limits.max_leaf_nodes",),
    "min_gain": ("limits.min_gain", "limits.min_impurity_decrease"),
    "purity": ("limits.purity",),
    "quantiles": ("quantiles",),
    "splits": ("splits", "overlap", "sets"),
    "bag": ("bag",),
    "forced": ("forces",),
    "collapse": ("convention.collapse",),
    "cp": ("limits.cp",),
    "pruning": ("pruning", "holdout"),
}


class NodePair(NamedTuple):
    """Two nodes that the same rows reach. `differs` is split, gaps, stop, label, or empty."""

    a: Node
    b: Node
    rows: Rows
    differs: str


def _groups(split: Split, features: Sequence[Column], rows: Rows) -> dict[bytes, int]:
    """The branches that get rows by their own values, keyed by those rows."""
    values = split_values(split, features, rows.indices)
    branch = np.where(np.isnan(values), -1, branches(split, values))
    order = branch.argsort(kind="stable")
    taken, starts = np.unique(branch[order], return_index=True)
    groups = zip(np.split(order, starts[1:]), taken.tolist(), strict=False)
    return {own.tobytes(): number for own, number in groups if number >= 0}


def same_partition(a: Split, b: Split, features: Sequence[Column], rows: Rows) -> bool:
    """Whether they ask one column, and group these rows in one way, whatever they print."""
    return a.column == b.column and (
        _groups(a, features, rows).keys() == _groups(b, features, rows).keys()
    )


def _same(a: Rows, b: Rows, by_shares: bool) -> bool:
    i, j = a.indices.argsort(), b.indices.argsort()
    return np.array_equal(a.indices[i], b.indices[j]) and (
        not by_shares or np.allclose(a.shares[i], b.shares[j])
    )


def paired_nodes(
    a: Tree, b: Tree, raw: Sequence[Column], towards: Collection[Node] | None = None
) -> Iterator[NodePair]:
    """Walk two trees together, parents first, and no further than where they differ."""
    mine, theirs = a.prepared(raw), b.prepared(raw)
    stack = [(a.root, b.root, Rows.whole(len(raw[0].values)))]
    while stack:
        x, y, rows = stack.pop()
        if not (x.split and y.split):
            labels = a.data.classes and a.label(x) != b.label(y)
            yield NodePair(x, y, rows, "stop" if x.split or y.split else "label" if labels else "")
            continue
        own, other = _groups(x.split, mine, rows), _groups(y.split, theirs, rows)
        if x.split.column != y.split.column or own.keys() != other.keys():
            yield NodePair(x, y, rows, "split")
            continue
        ours, others = a.divide(x, mine, rows), b.divide(y, theirs, rows)
        below = [(i, other[key]) for key, i in own.items() if i < len(x.children)]
        # Trees that were grown on different rows share out the same gap in different fractions.
        strict = a.data is b.data or a.algorithm != b.algorithm
        agree = all(
            j < len(y.children) and _same(ours.branch_rows(i), others.branch_rows(j), strict)
            for i, j in below
        )
        sets = {
            split.corners if isinstance(split, ByMembership) else () for split in (x.split, y.split)
        }
        yield NodePair(x, y, rows, "" if agree else "split" if len(sets) > 1 else "gaps")
        stack += [
            (x.children[i], y.children[j], ours.branch_rows(i))
            for i, j in below[::-1]
            if agree and (towards is None or x.children[i] in towards)
        ]


def swap_rules(a: Algorithm, b: Algorithm, rules: Collection[str]) -> Algorithm:
    """One algorithm, with some of another's rules."""
    for path in (path for rule in rules for path in RULES[rule]):
        part, _, name = path.partition(".")
        value = getattr(b, part)
        a = replace(
            a,
            **{part: replace(getattr(a, part), **{name: getattr(value, name)}) if name else value},
        )
    if a.splits != "crisp":  # which know no other way with gaps
        a = replace(a, convention=replace(a.convention, gaps=MissingRule.DIVIDE))
    if a.categories is Categories.ONE_HOT and a.convention.gaps is not MissingRule.SIDE:
        return replace(a, categories=Categories.ONE_VS_REST)  # the same, but for its gaps
    return a


def limited_to_depth(algorithm: Algorithm, depth: int) -> Algorithm:
    """Grown no deeper than that, with nothing undone."""
    limits = algorithm.limits
    depths = [x for x in (depth, limits.max_depth) if x is not None]
    limits = replace(limits, cp=None, max_depth=min(depths))
    return replace(
        algorithm,
        limits=limits,
        pruning=Pruning(),
        convention=replace(algorithm.convention, collapse=False),
    )


def _idle(data: Dataset, a: Algorithm, b: Algorithm) -> list[str]:
    """The rules that have nothing to bite on."""
    idle = ["categories", "subsets"] * (data.all_numeric and not any(data.preprocessors))
    if not any(np.isnan(column.values).any() for column in data.features):
        idle += ["gaps", "gap_info", "slivers"]
    idle += ["weights"] * (not a.class_weight and not b.class_weight)
    idle += ["criterion", "class_tie"] * (not data.classes)
    return idle + ["pruning"] * (a.pruning.method == b.pruning.method == "none")


@dataclass(frozen=True)
class Cause:
    tried: dict[str, bool]  # each rule that differs: does swapping it alone swap the answers?
    rules: list[str]  # one that does, or else some that do together and of which none is spare


def find_cause(
    data: Dataset,
    a: Algorithm,
    b: Algorithm,
    trees: Sequence[Tree],
    at: NodePair,
    pruned: bool,
    progress: Progress | None = None,
) -> Cause:
    """Swap rules between two algorithms, and regrow both, until each does as the other did.

    Asking it of both makes the cause the same whichever is named first. The trees are those that
    the algorithms finish if `pruned`, or else those that they grow.
    """
    idle = _idle(data, a, b)
    differing = [
        rule
        for rule in RULES
        if rule not in idle and (swap_rules(a, b, [rule]) != a or swap_rules(b, a, [rule]) != b)
    ]

    @cache
    def follows(algorithm: Algorithm, side: int) -> bool:
        """Whether it does as one of the two trees does, down to the node where they part."""
        node = (at.a, at.b)[side]
        regrown = refit(data, algorithm) if pruned else grow_unpruned(data, algorithm).unpruned
        walked = paired_nodes(trees[side], regrown, data.features, set(node.path()))
        return any(pair.a is node and not pair.differs for pair in walked)

    # If pruning has no part in it, the trees need grow no deeper than that node.
    depth = at.a.depth + 1
    shallow = follows(limited_to_depth(a, depth), 0) and follows(limited_to_depth(b, depth), 1)

    def suffice(rules: Collection[str]) -> bool:
        hybrids = swap_rules(b, a, rules), swap_rules(a, b, rules)
        return all(
            follows(limited_to_depth(hybrid, depth) if shallow else hybrid, side)
            for side, hybrid in enumerate(hybrids)
        )

    tried = {}
    for rule in differing:
        tried[rule] = suffice([rule])
        if progress:
            progress(len(tried) / len(differing))
    if alone := [rule for rule in differing if tried[rule]]:
        return Cause(tried, alone[:1])
    needed = differing
    while spare := next((r for r in needed[::-1] if suffice({*needed} - {r})), None):
        needed = [rule for rule in needed if rule != spare]
    return Cause(tried, needed)
