"""A feature's best split at the open node, with its gain and its score."""

import numpy as np

from dtree_core.data.dataset import Floats
from dtree_core.trees.arrays import FUZZY, NONE, RowNumbers
from dtree_core.trees.compilation.compilable import allocating, compilable, entry_point, inlined
from dtree_core.trees.conventions import J48_SIDE_CAP, J48_SIDE_SHARE
from dtree_core.trees.criteria import gain, gain_ratio, split_info, total_impurity
from dtree_core.trees.routing import fuzzy_position, share_in, split_value
from dtree_core.trees.search.categories import list_categories
from dtree_core.trees.search.cuts import (
    add_row,
    add_tally,
    best_cut,
    clear,
    impurity_after,
    record_branch,
    rule_out_small,
)
from dtree_core.trees.search.independence import rescore_by_chi_square
from dtree_core.trees.search.state import ALLOWED, TOO_SMALL, BuildState
from dtree_core.trees.search.table import CATEGORIES, FUZZY_SETS, LINE
from dtree_core.trees.search.thresholds import list_thresholds

GRAIN = 1e-10  # of a projection's size: closer values differ only by rounding


@entry_point
def score_feature(build: BuildState, node: int, feature: int) -> bool:
    """Fill in the feature's score. Returns whether it divides the node's rows."""
    rules, cuts, score = build.rules, build.cuts, build.scores[feature]
    kind, weight = build.table.features[feature]["kind"], build.tree.nodes[node]["weight"]
    score["tried"] = True
    if kind == LINE and not _project(build, node):
        return False
    keys, rows, n_known = sorted_node_rows(build, feature)
    if n_known == 0:
        return False

    if kind == CATEGORIES:
        before = list_categories(build, feature, rows, n_known)
    elif kind == FUZZY_SETS:
        before = _list_fuzzy_sets(build, node, feature, rows[:n_known])
    elif keys[rows[0]] == keys[rows[n_known - 1]] and not rules.missing_to_a_side:
        return False
    else:
        before = list_thresholds(build, feature, keys, rows, n_known)
    if score["n_cuts"] == 0:
        return False
    if rules.chi_square:  # the gain is then χ² over the node's weight
        rescore_by_chi_square(build, feature)
        before = 0.0
    has_thresholds = kind != CATEGORIES and kind != FUZZY_SETS
    n_allowed = _apply_min_rows(build, feature, has_thresholds, n_known)
    cut = score["cut"] = best_cut(cuts, score, build.counts[0]["tolerance"] * weight)
    if cut == NONE:
        return False
    if (
        rules.needs_mixed_known_rows
        and kind != LINE
        and _one_target(build.table.targets, rows[:n_known])
    ):
        score["known_pure"] = True
        return False

    score["divides"], score["allowed"] = True, cuts.states[cut] == ALLOWED
    score["gain"] = gain(before, impurity_after(cuts, cut, score["n_branches"]), weight)
    score["bits"] = 0.0
    if rules.mdl and has_thresholds:
        score["bits"] = np.log2(max(n_allowed, 1))
        score["gain"] -= score["bits"] / weight
        score["allowed"] &= score["gain"] >= rules.tolerance
    score["score"] = score["gain"]
    if rules.ratio:
        score["score"] = gain_ratio(score["gain"], _split_info(build, feature, weight))
    return True


@inlined
def sorted_node_rows(build: BuildState, feature: int) -> tuple[Floats, RowNumbers, int]:
    """The feature's sort keys, the open node's rows in that order, and how many have a value."""
    start, n = build.counts[0]["start"], build.counts[0]["n_here"]
    if build.table.features[feature]["kind"] == LINE:
        keys, rows = build.scratch.line_keys, build.scratch.line_rows[:n]
    else:
        keys, rows = build.table.keys[feature], build.lists.by_column[feature, start : start + n]
    low, high = 0, n  # missing values sort last, so search for the first of them
    if not np.isnan(keys[rows[n - 1]]):
        low = n
    while low < high:
        middle = (low + high) // 2
        if np.isnan(keys[rows[middle]]):
            high = middle
        else:
            low = middle + 1
    return keys, rows, low


@inlined
def _apply_min_rows(build: BuildState, feature: int, has_thresholds: bool, n_known: int) -> int:
    """Rule out cuts whose branches are too small. Returns how many are left, if a rule needs it."""
    rules, cuts, score = build.rules, build.cuts, build.scores[feature]
    score["min_rows"] = rules.min_samples_leaf
    if not (rules.min_samples_leaf or rules.mdl):
        return 0
    if rules.min_samples_leaf and rules.j48_min_rows and has_thresholds:
        weight = cuts.weights[2 * (score["n_cuts"] - 1)]
        side = J48_SIDE_SHARE * weight / rules.n_classes
        if side > score["min_rows"]:
            score["min_rows"] = min(side, J48_SIDE_CAP)
        if n_known < 2 * score["min_rows"] - rules.tolerance:
            for cut in range(score["n_cuts"]):
                cuts.states[cut] = min(cuts.states[cut], TOO_SMALL)
            return 0
    if has_thresholds:  # a constant gives the commonest case a loop of its own
        return rule_out_small(cuts, score, 2, rules)
    return rule_out_small(cuts, score, score["n_branches"], rules)


@inlined
def _one_target(targets: Floats, rows: RowNumbers) -> bool:
    """Whether all the rows have the same target."""
    i = 1
    while i < len(rows) and targets[rows[i]] == targets[rows[0]]:
        i += 1
    return i == len(rows)


@inlined
def _split_info(build: BuildState, feature: int, node_weight: float) -> float:
    cut, n_branches = build.scores[feature]["cut"], build.scores[feature]["n_branches"]
    sizes, unknown = build.cuts.weights[cut * n_branches : (cut + 1) * n_branches], node_weight
    for branch in range(n_branches):
        unknown -= sizes[branch]
    return float(split_info(sizes, max(unknown, 0.0) if build.rules.missing_is_a_branch else 0.0))


@compilable
def _list_fuzzy_sets(build: BuildState, node: int, feature: int, rows: RowNumbers) -> float:
    """One cut: every row adds its weight times its membership to every branch."""
    score, own, values = build.scores[feature], build.table.features[feature], build.table.values
    corners = build.table.entries[own["first_entry"] : own["first_entry"] + own["n_entries"]]
    lowest = fuzzy_position(corners, values[feature, rows[0]])
    highest = fuzzy_position(corners, values[feature, rows[len(rows) - 1]])
    score["n_cuts"], score["n_branches"] = 0, len(corners) // 2 + 1
    if lowest == highest or _used_above(build, node, feature):
        return 0.0

    formula, classes, here = build.rules.formula, build.rules.n_classes > 0, build.here
    tallies, sizes = build.scratch.value_tallies, build.scratch.set_sizes
    for branch in range(score["n_branches"]):
        clear(tallies[branch])
        sizes[branch] = 0.0
    for i in range(len(rows)):
        row, at = rows[i], fuzzy_position(corners, values[feature, rows[i]])
        for branch in range(int(at), int(np.ceil(at)) + 1):
            part = share_in(at, branch, 0.0)
            add_row(tallies[branch], here.targets[row], part * here.weights[row], classes)
            sizes[branch] += part * here.sizes[row]
    whole = build.scratch.whole
    clear(whole)
    for branch in range(score["n_branches"]):
        record_branch(build.cuts, branch, formula, tallies[branch], sizes[branch])
        add_tally(whole, tallies[branch], 1.0)
    score["n_cuts"], build.cuts.states[0] = 1, ALLOWED
    return float(total_impurity(formula, whole))


@inlined
def _used_above(build: BuildState, node: int, feature: int) -> bool:
    above = build.tree.nodes[node]["parent"]
    while above != NONE:
        split = build.tree.splits[build.tree.nodes[above]["split"]]
        if split["kind"] == FUZZY and split["column"] == feature:
            return True
        above = build.tree.nodes[above]["parent"]
    return False


@inlined
def _project(build: BuildState, node: int) -> bool:
    """Sort the rows by their places along the node's line, if it has one."""
    if build.waiting[node]["line"] == NONE:
        return False
    line, counts = build.tree.splits[build.waiting[node]["line"]], build.counts[0]
    rows = build.lists.rows[counts["start"] : counts["start"] + counts["n_here"]]
    keys = build.scratch.line_keys
    for i in range(len(rows)):
        keys[rows[i]] = split_value(line, build.tree.entries, build.table.values, rows[i])
    _round_and_sort(keys, rows, build.scratch.line_rows)
    return True


@allocating
def _round_and_sort(keys: Floats, rows: RowNumbers, ordered: RowNumbers) -> None:
    own, size = np.empty(len(rows)), 0.0
    for i in range(len(rows)):
        if abs(keys[rows[i]]) > size:
            size = abs(keys[rows[i]])
    if 0 < size < np.inf:
        decimals = -np.floor(np.log10(size * GRAIN))
        scale = 10.0 ** abs(decimals)
        for i in range(len(rows)):
            x = keys[rows[i]]
            rounded = np.rint(x * scale) / scale if decimals > 0 else np.rint(x / scale) * scale
            keys[rows[i]] = rounded
    for i in range(len(rows)):
        own[i] = keys[rows[i]]
    order = np.argsort(own, kind="mergesort")
    for i in range(len(rows)):
        ordered[i] = rows[order[i]]
