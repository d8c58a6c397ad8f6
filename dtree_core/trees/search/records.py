"""Writes one of a feature's cuts into the tree's arrays, as a split."""

import numpy as np

from dtree_core.data.dataset import Floats, Ints
from dtree_core.trees.arrays import (
    DIVIDED,
    EACH_VALUE,
    FUZZY,
    NONE,
    SOME_VALUES,
    SUBSETS,
    THRESHOLD,
    Record,
)
from dtree_core.trees.compilation.compilable import entry_point, inlined
from dtree_core.trees.search.categories import goes_left, order_values, tally_values
from dtree_core.trees.search.placement import MIDPOINT, place_threshold
from dtree_core.trees.search.scoring import sorted_node_rows
from dtree_core.trees.search.state import BuildState
from dtree_core.trees.search.table import CATEGORIES, FUZZY_SETS, LINE, ORDINAL
from dtree_core.trees.splits import MAX_EMPTY_BRANCHES


@inlined
def new_split(build: BuildState, kind: int, column: int) -> Record:
    counts = build.counts[0]
    split = build.tree.splits[counts["n_splits"]]
    counts["n_splits"] += 1
    split["kind"], split["column"], split["n_branches"] = kind, column, 2
    split["first_entry"], split["n_entries"] = counts["n_entries"], 0
    split["other_branch"], split["missing_branch"] = NONE, DIVIDED
    return split


@inlined
def add_entry(build: BuildState, split: Record, key: int, value: float) -> None:
    entry = build.tree.entries[build.counts[0]["n_entries"]]
    entry["key"], entry["value"] = key, value
    build.counts[0]["n_entries"] += 1
    split["n_entries"] += 1


@entry_point
def write_cut(build: BuildState, node: int, feature: int, cut: int) -> None:
    own = build.table.features[feature]
    if own["kind"] == CATEGORIES:
        _write_categories(build, feature, cut)
    elif own["kind"] == FUZZY_SETS:
        split = new_split(build, FUZZY, feature)
        split["n_branches"] = own["n_entries"] // 2 + 1
        for i in range(own["n_entries"]):
            add_entry(build, split, i, build.table.entries[own["first_entry"] + i]["value"])
    else:
        _write_threshold(build, node, feature, cut)


@entry_point
def place_cuts(
    build: BuildState, feature: int, cuts: Ints, thresholds: Floats, above: Floats, sides: Ints
) -> None:
    """For a chart of a feature's cuts: their thresholds, and whether missing values go left."""
    n_known = sorted_node_rows(build, feature)[2]
    for i in range(len(cuts)):
        write_cut(build, 0, feature, cuts[i])
        build.counts[0]["n_splits"] -= 1
        split = build.tree.splits[build.counts[0]["n_splits"]]
        thresholds[i], above[i], sides[i] = split["threshold"], split["above"], cuts[i] // n_known


@inlined
def _write_threshold(build: BuildState, node: int, feature: int, cut: int) -> None:
    rules, table, own = build.rules, build.table, build.table.features[feature]
    keys, rows, n_known = sorted_node_rows(build, feature)
    place = cut % n_known
    below = keys[rows[place]]
    above = keys[rows[place + 1]] if place + 1 < n_known else np.inf
    split = new_split(build, SUBSETS if own["kind"] == ORDINAL else THRESHOLD, feature)
    split["below"], split["above"] = below, above
    if own["kind"] == ORDINAL:  # named by the values on each side
        for code in range(own["n_entries"]):
            key = table.entries[own["first_entry"] + code]["value"]
            add_entry(build, split, code, 1.0 if key > (below + above) / 2 else 0.0)
    elif above == np.inf:  # only the missing values go right
        split["threshold"] = split["limit"] = split["below"] = np.inf
    elif own["kind"] == LINE:
        line = build.tree.splits[build.waiting[node]["line"]]
        split["first_entry"], split["n_entries"] = line["first_entry"], line["n_entries"]
        place_threshold(split, MIDPOINT, rules.tolerance, keys, rows, keys[:0])
    else:
        known, others = table.order[feature, : own["n_known"]], table.pruning_values[feature]
        place_threshold(split, rules.placement, rules.tolerance, keys, known, others)
    if rules.missing_to_a_side and n_known < len(rows):
        split["missing_branch"] = 1 if cut < n_known else 0
    elif rules.missing_to_a_side:  # it saw no missing value, so one goes to the larger side
        split["missing_branch"] = 1 if 2 * (place + 1) <= len(rows) else 0


@inlined
def _write_categories(build: BuildState, feature: int, cut: int) -> None:
    rules, values, order = build.rules, build.scratch.values, build.scratch.value_order
    tallies = build.scratch.value_tallies
    keys, rows, n_known = sorted_node_rows(build, feature)
    n_values = tally_values(build, keys, rows, n_known)
    n_labels = build.table.features[feature]["n_labels"]
    if rules.subsets or rules.one_vs_rest:
        split = new_split(build, SUBSETS, feature)
        if rules.subsets and n_values > rules.all_subsets:
            order_values(rules.formula, rules.n_classes, tallies, values[:n_values], order)
        for value in range(n_values):
            branch = 0.0 if goes_left(build, n_values, cut, value) else 1.0
            add_entry(build, split, values[value]["code"], branch)
        if rules.one_vs_rest:
            split["other_branch"] = 1
        if rules.one_hot:
            split["missing_branch"] = 1
    elif n_labels - n_values <= MAX_EMPTY_BRANCHES:
        new_split(build, EACH_VALUE, feature)["n_branches"] = n_labels
    else:
        split = new_split(build, SOME_VALUES, feature)
        split["n_branches"], split["other_branch"] = n_values + 1, n_values
        for value in range(n_values):
            add_entry(build, split, values[value]["code"], float(value))
