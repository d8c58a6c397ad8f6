"""Which rule of two algorithms makes their trees differ, found by swapping rules and regrowing."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from dtree_core.data.dataset import Dataset
from dtree_core.evaluation.alpha_selection import grow_unpruned
from dtree_core.inspection.tree_diff import NodePair, paired_nodes
from dtree_core.training.refit import refit
from dtree_core.trees.algorithm import Algorithm, Categories
from dtree_core.trees.cancellation import Progress, no_progress
from dtree_core.trees.conventions import MissingRule
from dtree_core.trees.pruning.pruner import NoPruning
from dtree_core.trees.tree import Tree

# Each rule that can be swapped, and the fields of an algorithm that it is made of.
RULES = {
    "criterion": ("criterion", "average_gain"),
    "categories": ("categories",),
    "min_rows": ("limits.min_samples_split", "limits.min_samples_leaf", "convention.j48_min_rows"),
    "mdl": ("convention.mdl",),
    "gaps": (
        "gaps",
        "convention.missing",
        "convention.needs_a_value",
        "convention.needs_mixed_known_rows",
    ),
    "gap_info": ("convention.missing_is_a_branch",),
    "slivers": ("convention.needs_a_whole_row",),
    "average": ("convention.average_slack", "convention.many_valued"),
    "needs_gain": ("convention.needs_gain",),
    "subsets": ("convention.all_subsets", "convention.all_subsets_if_order_is_exact"),
    "placement": ("convention.placement",),
    "precision": ("convention.min_step", "convention.tolerance", "convention.pure_within"),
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
    "pruning": ("pruner", "holdout"),
}


def swap_rules(a: Algorithm, b: Algorithm, rules: Collection[str]) -> Algorithm:
    """The first algorithm, with some of the second's rules."""
    for path in (path for rule in rules for path in RULES[rule]):
        part, _, name = path.partition(".")
        value = getattr(b, part)
        if name:
            value = replace(getattr(a, part), **{name: getattr(value, name)})
        a = replace(a, **{part: value})
    if a.splits != "crisp":  # fuzzy and oblique trees always divide a row with a missing value
        a = replace(a, convention=replace(a.convention, missing=MissingRule.DIVIDE))
    if a.categories is Categories.ONE_HOT and a.convention.missing is not MissingRule.SIDE:
        return replace(a, categories=Categories.ONE_VS_REST)  # the same, but for missing values
    return a


def limited_to_depth(algorithm: Algorithm, depth: int) -> Algorithm:
    """The algorithm with a depth limit no greater than that, and no pruning of any kind."""
    if algorithm.limits.max_depth is not None:
        depth = min(depth, algorithm.limits.max_depth)
    limits = replace(algorithm.limits, cp=None, max_depth=depth)
    convention = replace(algorithm.convention, collapse=False)
    return replace(algorithm.without_pruning(), limits=limits, convention=convention)


def _irrelevant_rules(data: Dataset, a: Algorithm, b: Algorithm) -> set[str]:
    """Rules that cannot affect this table."""
    rules = set()
    if data.all_numeric and not any(data.preprocessors):
        rules |= {"categories", "subsets"}
    if not any(np.isnan(column.values).any() for column in data.features):
        rules |= {"gaps", "gap_info", "slivers"}
    if not a.class_weight and not b.class_weight:
        rules.add("weights")
    if not data.classes:
        rules |= {"criterion", "class_tie"}
    if a.pruner == b.pruner == NoPruning():
        rules.add("pruning")
    return rules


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
    progress: Progress = no_progress,
) -> Cause:
    """Swap rules between two algorithms, and regrow both, until each does as the other did.

    Asking it of both makes the cause the same whichever is named first. The trees are those that
    the algorithms finish if `pruned`, or else those that they grow.
    """
    irrelevant = _irrelevant_rules(data, a, b)
    differing = [
        rule
        for rule in RULES
        if rule not in irrelevant and (swap_rules(a, b, [rule]), swap_rules(b, a, [rule])) != (a, b)
    ]

    @cache
    def reproduces(algorithm: Algorithm, side: int) -> bool:
        """Whether it does as one of the two trees does, down to the node where they differ."""
        node = at.b if side else at.a
        regrown = refit(data, algorithm) if pruned else grow_unpruned(data, algorithm).unpruned
        pairs = paired_nodes(trees[side], regrown, data.features, set(node.path()))
        return any(pair.a is node and not pair.differs for pair in pairs)

    # If pruning has no part in it, the trees need grow no deeper than that node.
    shallow = partial(limited_to_depth, depth=at.a.depth + 1)
    is_shallow = reproduces(shallow(a), 0) and reproduces(shallow(b), 1)

    def suffice(rules: Collection[str]) -> bool:
        hybrids = [swap_rules(b, a, rules), swap_rules(a, b, rules)]
        if is_shallow:
            hybrids = [shallow(hybrid) for hybrid in hybrids]
        return reproduces(hybrids[0], 0) and reproduces(hybrids[1], 1)

    tried = {}
    for rule in differing:
        tried[rule] = suffice([rule])
        progress(len(tried) / len(differing))
    if alone := [rule for rule in differing if tried[rule]]:
        return Cause(tried, alone[:1])
    needed = differing
    while spare := next((rule for rule in reversed(needed) if suffice({*needed} - {rule})), None):
        needed = [rule for rule in needed if rule != spare]
    return Cause(tried, needed)
