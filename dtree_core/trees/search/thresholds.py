"""Every threshold of an ordered feature at a node.

Cut i stands after the i-th row in sorted order. A sweep adds one row at a time to the left branch,
from the low end, and one to the right branch, from the high end. Since it never takes a row away,
a branch of tiny weight is as exact as a heavy one.
"""

import numpy as np

from dtree_core.data.dataset import Floats
from dtree_core.trees.arrays import RowNumbers
from dtree_core.trees.compilation.compilable import compilable, inlined
from dtree_core.trees.criteria import (
    BY_ENTROPY,
    BY_GINI,
    BY_SQUARED_ERROR,
    class_impurity,
    squared_error,
    tally_weight,
    term,
    total_impurity,
)
from dtree_core.trees.search.cuts import add_row, tally_rows
from dtree_core.trees.search.placement import FLOAT32
from dtree_core.trees.search.rules import ROW_SLACK, SearchRules
from dtree_core.trees.search.state import ALLOWED, NO_CUT, BuildState, CutBuffers

Sums = tuple[float, float]  # of a branch: its weight, and the sum of its classes' terms
Moments = tuple[float, float, float]  # Σw, Σw·y and Σw·y²
RECOUNT = 1024  # rows, after which a running sum is made afresh, so that ties stay ties


@inlined
def mark_thresholds(
    cuts: CutBuffers,
    rules: SearchRules,
    weights: Floats,
    keys: Floats,
    rows: RowNumbers,
    no_ties: bool,
) -> None:
    """Mark the places where a cut can stand: between two neighbours whose values differ."""
    if no_ties:
        for i in range(len(rows) - 1):
            cuts.states[i] = ALLOWED
    elif rules.placement == FLOAT32:
        step = np.float32(rules.least_step)
        for i in range(len(rows) - 1):
            differ = np.float32(keys[rows[i + 1]]) > np.float32(keys[rows[i]]) + step
            cuts.states[i] = ALLOWED if differ else NO_CUT
    else:
        low = keys[rows[0]]
        for i in range(len(rows) - 1):
            high = keys[rows[i + 1]]
            cuts.states[i] = ALLOWED if high > low + rules.least_step else NO_CUT
            low = high
    cuts.states[len(rows) - 1] = NO_CUT
    if rules.quantiles:
        _keep_quantiles(cuts, rules.quantiles, weights, rows)


@compilable
def _keep_quantiles(cuts: CutBuffers, quantiles: int, weights: Floats, rows: RowNumbers) -> None:
    """Keep only the first cut at or after each quantile, or the last cut if there is none."""
    total = left = passed = 0.0
    last = -1
    for i in range(len(rows)):
        total += weights[rows[i]]
    for i in range(len(rows)):
        left += weights[rows[i]]
        if cuts.states[i] != NO_CUT:
            last, now = i, np.floor(quantiles * left / total + ROW_SLACK)
            if now > passed:
                passed = now
            else:
                cuts.states[i] = NO_CUT
    if passed == 0 and last >= 0:
        cuts.states[last] = ALLOWED


@inlined
def _term(formula: int, count: float, entropy_terms: Floats) -> float:
    if formula == BY_ENTROPY and count < len(entropy_terms) and count == int(count):
        return float(entropy_terms[int(count)])
    return float(term(formula, count))


@inlined
def _recount(formula: int, tally: Floats, terms: Floats, entropy_terms: Floats) -> Sums:
    total = 0.0
    for k in range(len(tally)):
        terms[k] = _term(formula, tally[k], entropy_terms)
        total += terms[k]
    return tally_weight(formula, tally), total


@inlined
def _add_to_class(
    formula: int, tally: Floats, terms: Floats, known: Floats, sums: Sums, k: int, weight: float
) -> tuple[Sums, float]:
    """Add a row to one class, whose term alone changes. Returns the new sums and the impurity."""
    count = tally[k] = tally[k] + weight
    new_term = _term(formula, count, known)
    weight, total = sums[0] + weight, sums[1] + (new_term - terms[k])
    terms[k] = new_term
    impurity = class_impurity(formula, tally, weight, _term(formula, weight, known), total)
    return (weight, total), impurity


@inlined
def _sweep_classes(build: BuildState, formula: int, rows: RowNumbers, out: Floats) -> None:
    labels, weights, known = build.table.labels, build.here.weights, build.table.entropy_terms
    tallies, n = build.scratch.tallies, len(rows)
    left, right, left_terms, right_terms = tallies[0], tallies[1], tallies[2], tallies[3]
    for start in range(0, n, RECOUNT):
        left_sums = _recount(formula, left, left_terms, known)
        right_sums = _recount(formula, right, right_terms, known)
        for i in range(start, min(start + RECOUNT, n)):
            row = rows[np.uint64(i)]
            left_sums, out[np.uint64(2 * i)] = _add_to_class(
                formula, left, left_terms, known, left_sums, labels[row], weights[row]
            )
            if i < n - 1:
                row = rows[np.uint64(n - 1 - i)]
                right_sums, out[np.uint64(2 * (n - 2 - i) + 1)] = _add_to_class(
                    formula, right, right_terms, known, right_sums, labels[row], weights[row]
                )


@inlined
def _add_number(sums: Moments, target: float, weight: float) -> Moments:
    return sums[0] + weight, sums[1] + weight * target, sums[2] + weight * target * target


@inlined
def _sweep_numbers(build: BuildState, rows: RowNumbers, out: Floats) -> None:
    targets, weights, tallies = build.here.targets, build.here.weights, build.scratch.tallies
    left = tallies[0, 0], tallies[0, 1], tallies[0, 2]
    right = tallies[1, 0], tallies[1, 1], tallies[1, 2]
    n = len(rows)
    for i in range(n):
        row = rows[np.uint64(i)]
        left = _add_number(left, targets[row], weights[row])
        out[np.uint64(2 * i)] = squared_error(left[0], left[1], left[2])
        if i < n - 1:
            row = rows[np.uint64(n - 1 - i)]
            right = _add_number(right, targets[row], weights[row])
            out[np.uint64(2 * (n - 2 - i) + 1)] = squared_error(right[0], right[1], right[2])


@compilable
def _sum_sides(amounts: Floats, rows: RowNumbers, left: float, right: float, out: Floats) -> None:
    """Each cut's sum of some amounts on either side: the rows' weights, or their sizes."""
    n = len(rows)
    for i in range(n):
        out[np.uint64(2 * (n - 1 - i) + 1)] = right
        left += amounts[rows[np.uint64(i)]]
        right += amounts[rows[np.uint64(n - 1 - i)]]
        out[np.uint64(2 * i)] = left


@compilable
def _keep_tallies(build: BuildState, rows: RowNumbers, first: int) -> None:
    """Record each cut's whole tallies, which only a scoreboard needs."""
    here, tallies, n = build.here, build.cuts.tallies, len(rows)
    left, right = build.scratch.tallies[2], build.scratch.tallies[3]
    classes = build.rules.n_classes > 0
    for k in range(len(left)):
        left[k], right[k] = build.scratch.tallies[0, k], build.scratch.tallies[1, k]
    for i in range(n):
        add_row(left, here.targets[rows[i]], here.weights[rows[i]], classes)
        for k in range(len(left)):
            tallies[2 * (first + i), k] = left[k]
            tallies[2 * (first + n - 1 - i) + 1, k] = right[k]
        add_row(right, here.targets[rows[n - 1 - i]], here.weights[rows[n - 1 - i]], classes)


@compilable
def _sweep(
    build: BuildState, rows: RowNumbers, on_left: RowNumbers, on_right: RowNumbers, first: int
) -> None:
    """Record the cuts from `first` on. Each branch starts with the missing values on its side."""
    rules, cuts, formula = build.rules, build.cuts, build.rules.formula
    left, right, own = build.scratch.tallies[0], build.scratch.tallies[1], slice(2 * first, None)
    left_size, right_size = tally_rows(build, on_left, left), tally_rows(build, on_right, right)
    if rules.min_samples_leaf or rules.ratio or rules.mdl:
        left_weight, right_weight = tally_weight(formula, left), tally_weight(formula, right)
        _sum_sides(build.here.weights, rows, left_weight, right_weight, cuts.weights[own])
    if rules.min_samples_leaf and not rules.two_branches:
        _sum_sides(build.here.sizes, rows, left_size, right_size, cuts.sizes[own])
    if len(cuts.tallies):
        _keep_tallies(build, rows, first)

    out = cuts.impurities[own]
    if len(on_right):  # after the last value, the missing ones are alone
        out[2 * len(rows) - 1] = total_impurity(formula, right)
    if formula == BY_SQUARED_ERROR:
        _sweep_numbers(build, rows, out)
    elif formula == BY_GINI:  # a constant gives each of the common formulas a loop of its own
        _sweep_classes(build, BY_GINI, rows, out)
    elif formula == BY_ENTROPY:
        _sweep_classes(build, BY_ENTROPY, rows, out)
    else:
        _sweep_classes(build, formula, rows, out)


@inlined
def list_thresholds(
    build: BuildState, feature: int, keys: Floats, rows: RowNumbers, n_known: int
) -> float:
    """Record every cut. Returns the impurity of the rows that they divide."""
    cuts, score, known, none = build.cuts, build.scores[feature], rows[:n_known], rows[:0]
    no_ties = build.table.features[feature]["no_ties"]
    mark_thresholds(cuts, build.rules, build.here.weights, keys, known, no_ties)
    missing = rows[n_known:] if build.rules.missing_to_a_side else none
    score["n_cuts"], score["n_branches"] = n_known, 2
    _sweep(build, known, none, missing, 0)
    if len(missing):
        # So far the missing values were on the right. They may also stand alone, or go left.
        for i in range(n_known):
            cuts.states[n_known + i] = cuts.states[i]
        cuts.states[n_known - 1] = ALLOWED
        score["n_cuts"] = 2 * n_known
        _sweep(build, known, missing, none, n_known)
    return float(cuts.impurities[2 * (score["n_cuts"] - 1)])
