"""Every way to split a column of categories at a node."""

import numpy as np

from dtree_core.data.dataset import Floats
from dtree_core.trees.arrays import Records, RowNumbers
from dtree_core.trees.compilation.compilable import allocating, compilable, inlined
from dtree_core.trees.criteria import TINY, tally_weight, total_impurity
from dtree_core.trees.search.cuts import add_tally, clear, record_branch, tally_rows
from dtree_core.trees.search.state import ALLOWED, BuildState


@compilable
def tally_values(build: BuildState, codes: Floats, rows: RowNumbers, n_known: int) -> int:
    """Tally each value at the node, and then the missing ones. Returns the number of values."""
    values, tallies = build.scratch.values, build.scratch.value_tallies
    n_values = start = 0
    while start < n_known:
        end, code = start + 1, codes[rows[start]]
        while end < n_known and codes[rows[end]] == code:
            end += 1
        values[n_values]["code"] = code
        values[n_values]["size"] = tally_rows(build, rows[start:end], tallies[n_values])
        n_values, start = n_values + 1, end
    missing = rows[n_known:] if build.rules.one_hot else rows[:0]
    values[n_values]["size"] = tally_rows(build, missing, tallies[n_values])
    return n_values


@inlined
def _subset(build: BuildState, n_values: int, cut: int) -> int:
    """The values on the left, as bits."""
    return int(build.table.subsets[(1 << (n_values - 1)) - n_values + cut])


@inlined
def goes_left(build: BuildState, n_values: int, cut: int, value: int) -> bool:
    """Whether a cut sends a value left. For prefixes, `order_values` must have been called."""
    if build.rules.one_vs_rest:
        return value == cut
    if n_values <= build.rules.all_subsets:
        return (_subset(build, n_values, cut) >> value) & 1 == 1
    return bool(build.scratch.values[value]["place"] <= cut)


@compilable
def list_categories(build: BuildState, feature: int, rows: RowNumbers, n_known: int) -> float:
    """Record every cut. Returns the impurity of the rows that they divide."""
    rules, score, scratch = build.rules, build.scores[feature], build.scratch
    n_values = tally_values(build, build.table.values[feature], rows, n_known)
    whole, size = scratch.whole, 0.0
    clear(whole)
    for value in range(n_values + 1):
        add_tally(whole, scratch.value_tallies[value], 1.0)
        size += scratch.values[value]["size"]

    n_groups = n_values + (scratch.values[n_values]["size"] > 0)
    score["n_branches"] = 2
    if n_groups < 2:
        score["n_cuts"] = 0
    elif rules.one_vs_rest:
        score["n_cuts"] = n_values if n_groups > 2 else 1  # two groups part in only one way
        _one_against_the_rest(build, score["n_cuts"], whole, size)
    elif not rules.subsets:  # one cut; only the branches that get rows are noted
        score["n_cuts"], score["n_branches"] = 1, n_values
        for value in range(n_values):
            own = scratch.value_tallies[value]
            record_branch(build.cuts, value, rules.formula, own, scratch.values[value]["size"])
    elif n_values <= rules.all_subsets:
        score["n_cuts"] = (1 << (n_values - 1)) - 1
        _all_subsets(build, n_values, score["n_cuts"])
    else:
        score["n_cuts"] = n_values - 1
        _prefixes(build, n_values)
    for cut in range(score["n_cuts"]):
        build.cuts.states[cut] = ALLOWED
    return float(total_impurity(rules.formula, whole))


@inlined
def _one_against_the_rest(build: BuildState, n_cuts: int, whole: Floats, size: float) -> None:
    formula, scratch, rest = build.rules.formula, build.scratch, build.scratch.right
    for value in range(n_cuts):
        own, own_size = scratch.value_tallies[value], scratch.values[value]["size"]
        for k in range(len(rest)):
            rest[k] = whole[k] - own[k]
        record_branch(build.cuts, 2 * value, formula, own, own_size)
        record_branch(build.cuts, 2 * value + 1, formula, rest, size - own_size)


@inlined
def _all_subsets(build: BuildState, n_values: int, n_cuts: int) -> None:
    scratch, tally = build.scratch, build.scratch.left
    for cut in range(n_cuts):
        on_left = _subset(build, n_values, cut)
        for side in range(2):
            clear(tally)
            size = 0.0
            for value in range(n_values):
                if (on_left >> value) & 1 != side:
                    add_tally(tally, scratch.value_tallies[value], 1.0)
                    size += scratch.values[value]["size"]
            record_branch(build.cuts, 2 * cut + side, build.rules.formula, tally, size)


@inlined
def _prefixes(build: BuildState, n_values: int) -> None:
    """Put the values in order, and cut after each."""
    rules, scratch, tally = build.rules, build.scratch, build.scratch.left
    values, order = scratch.values[:n_values], scratch.value_order
    order_values(rules.formula, rules.n_classes, scratch.value_tallies, values, order)
    for side in range(2):
        clear(tally)
        size = 0.0
        for moved in range(n_values - 1):
            place = n_values - 1 - moved if side else moved
            add_tally(tally, scratch.value_tallies[order[place]], 1.0)
            size += values[order[place]]["size"]
            record_branch(build.cuts, 2 * (place - side) + side, rules.formula, tally, size)


@allocating
def order_values(
    formula: int, n_classes: int, tallies: Floats, values: Records, order: RowNumbers
) -> None:
    """Sort the values so that a good subset is a prefix of them.

    The mean (Fisher, 1958) and the share of one of two classes (Breiman and others, 1984) give
    the best subset. For more classes, the first principal component of the class shares is a
    heuristic (Coppersmith, Hong and Hosking, 1999).
    """
    n = len(values)
    weights, keys = np.empty(n), np.empty(n)
    for value in range(n):
        weights[value] = max(tally_weight(formula, tallies[value]), TINY)
        keys[value] = tallies[value, 0 if n_classes else 1] / weights[value]
    if n_classes > 2:
        _project_shares(tallies, weights, keys)
    ordered = np.argsort(keys, kind="mergesort")
    for place in range(n):
        order[place] = ordered[place]
        values[ordered[place]]["place"] = place


@allocating
def _project_shares(tallies: Floats, weights: Floats, keys: Floats) -> None:
    n_values, n_classes = len(weights), tallies.shape[1]
    shares, covariance = np.empty((n_classes, n_values)), np.empty((n_classes, n_classes))
    for k in range(n_classes):
        class_weight = weight = 0.0
        for value in range(n_values):
            class_weight += tallies[value, k]
            weight += weights[value]
        for value in range(n_values):
            shares[k, value] = tallies[value, k] / weights[value] - class_weight / weight
        for j in range(k + 1):
            total = 0.0
            for value in range(n_values):
                total += shares[k, value] * weights[value] * shares[j, value]
            covariance[k, j] = covariance[j, k] = total
    axes = np.linalg.eigh(covariance)[1]
    for value in range(n_values):
        keys[value] = 0.0
        for k in range(n_classes):
            keys[value] += axes[k, n_classes - 1] * shares[k, value]
