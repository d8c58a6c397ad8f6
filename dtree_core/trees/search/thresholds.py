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
from dtree_core.trees.search.cuts import add_row, add_tally, clear, tally_rows
from dtree_core.trees.search.placement import FLOAT32
from dtree_core.trees.search.rules import ROW_SLACK, SearchRules
from dtree_core.trees.search.state import ALLOWED, NO_CUT, BuildState, CutBuffers

Sums = tuple[float, float]  # of a branch: its weight, and the sum of its classes' terms
Moments = tuple[float, float, float]  # Σw, Σw·y and Σw·y²
LEFT, RIGHT = 0, 1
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
        step = np.float32(rules.min_step)
        for i in range(len(rows) - 1):
            differ = np.float32(keys[rows[i + 1]]) > np.float32(keys[rows[i]]) + step
            cuts.states[i] = ALLOWED if differ else NO_CUT
    else:
        low = keys[rows[0]]
        for i in range(len(rows) - 1):
            high = keys[rows[i + 1]]
            cuts.states[i] = ALLOWED if high > low + rules.min_step else NO_CUT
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
def _at(cut: int, side: int) -> np.uint64:
    """Where one side of a cut is recorded. Numba need not check an unsigned index for its sign."""
    return np.uint64(2 * cut + side)


@inlined
def _term(formula: int, count: float, lookup: Floats) -> float:
    """A class's term in the impurity. Entropy's is looked up for a whole count, to save a log."""
    if formula == BY_ENTROPY and count < len(lookup) and count == int(count):
        return float(lookup[int(count)])
    return float(term(formula, count))


@inlined
def _recount(formula: int, tally: Floats, terms: Floats, lookup: Floats) -> Sums:
    total = 0.0
    for k in range(len(tally)):
        terms[k] = _term(formula, tally[k], lookup)
        total += terms[k]
    return tally_weight(formula, tally), total


@inlined
def _add_to_class(
    formula: int, tally: Floats, terms: Floats, lookup: Floats, sums: Sums, k: int, weight: float
) -> tuple[Sums, float]:
    """Add a row to one class, whose term alone changes. Returns the new sums and the impurity."""
    tally[k] += weight
    new_term = _term(formula, tally[k], lookup)
    branch_weight = sums[0] + weight
    total = sums[1] + (new_term - terms[k])
    terms[k] = new_term
    branch_term = _term(formula, branch_weight, lookup)
    return (branch_weight, total), class_impurity(formula, tally, branch_weight, branch_term, total)


@inlined
def _sweep_classes(build: BuildState, formula: int, rows: RowNumbers, impurities: Floats) -> None:
    labels, weights, lookup = build.table.labels, build.here.weights, build.table.entropy_terms
    left, left_terms = build.scratch.left, build.scratch.left_terms
    right, right_terms = build.scratch.right, build.scratch.right_terms
    n = len(rows)
    for start in range(0, n, RECOUNT):
        left_sums = _recount(formula, left, left_terms, lookup)
        right_sums = _recount(formula, right, right_terms, lookup)
        for low in range(start, min(start + RECOUNT, n)):
            row = rows[np.uint64(low)]
            left_sums, impurity = _add_to_class(
                formula, left, left_terms, lookup, left_sums, labels[row], weights[row]
            )
            impurities[_at(low, LEFT)] = impurity
            high = n - 1 - low
            if high > 0:
                row = rows[np.uint64(high)]
                right_sums, impurity = _add_to_class(
                    formula, right, right_terms, lookup, right_sums, labels[row], weights[row]
                )
                impurities[_at(high - 1, RIGHT)] = impurity


@inlined
def _add_number(sums: Moments, target: float, weight: float) -> Moments:
    return sums[0] + weight, sums[1] + weight * target, sums[2] + weight * target * target


@inlined
def _sweep_numbers(build: BuildState, rows: RowNumbers, impurities: Floats) -> None:
    targets, weights, scratch = build.here.targets, build.here.weights, build.scratch
    left = scratch.left[0], scratch.left[1], scratch.left[2]
    right = scratch.right[0], scratch.right[1], scratch.right[2]
    for low in range(len(rows)):
        row = rows[np.uint64(low)]
        left = _add_number(left, targets[row], weights[row])
        impurities[_at(low, LEFT)] = squared_error(left[0], left[1], left[2])
        high = len(rows) - 1 - low
        if high > 0:
            row = rows[np.uint64(high)]
            right = _add_number(right, targets[row], weights[row])
            impurities[_at(high - 1, RIGHT)] = squared_error(right[0], right[1], right[2])


@compilable
def _sum_sides(amounts: Floats, rows: RowNumbers, left: float, right: float, sums: Floats) -> None:
    """Each cut's sum of some amounts on either side: the rows' weights, or their sizes."""
    for low in range(len(rows)):
        high = len(rows) - 1 - low
        left += amounts[rows[np.uint64(low)]]
        sums[_at(low, LEFT)] = left
        sums[_at(high, RIGHT)] = right
        right += amounts[rows[np.uint64(high)]]


@compilable
def _keep_tallies(build: BuildState, rows: RowNumbers, side: int, first_cut: int) -> None:
    """Record one side's whole tally for each cut, which only a scoreboard and χ² need."""
    here, tally, classes = build.here, build.scratch.whole, build.rules.n_classes > 0
    clear(tally)
    add_tally(tally, build.scratch.left if side == LEFT else build.scratch.right, 1.0)
    for i in range(len(rows)):
        cut = i if side == LEFT else len(rows) - 1 - i
        if side == LEFT:
            add_row(tally, here.targets[rows[cut]], here.weights[rows[cut]], classes)
        for k in range(len(tally)):
            build.cuts.tallies[_at(first_cut + cut, side), k] = tally[k]
        if side == RIGHT:
            add_row(tally, here.targets[rows[cut]], here.weights[rows[cut]], classes)


@compilable
def _sweep(
    build: BuildState, rows: RowNumbers, on_left: RowNumbers, on_right: RowNumbers, first_cut: int
) -> None:
    """Record cuts from `first_cut` on. Each branch starts with the missing values on its side."""
    rules, cuts, formula = build.rules, build.cuts, build.rules.formula
    left, right, start = build.scratch.left, build.scratch.right, 2 * first_cut
    left_size = tally_rows(build, on_left, left)
    right_size = tally_rows(build, on_right, right)
    if rules.min_samples_leaf or rules.ratio or rules.mdl:
        left_weight, right_weight = tally_weight(formula, left), tally_weight(formula, right)
        _sum_sides(build.here.weights, rows, left_weight, right_weight, cuts.weights[start:])
    if rules.min_samples_leaf and not rules.j48_min_rows:
        _sum_sides(build.here.sizes, rows, left_size, right_size, cuts.sizes[start:])
    if len(cuts.tallies):
        for side in range(2):
            _keep_tallies(build, rows, side, first_cut)

    impurities = cuts.impurities[start:]
    if len(on_right):  # after the last value, the missing ones are alone
        impurities[_at(len(rows) - 1, RIGHT)] = total_impurity(formula, right)
    if formula == BY_SQUARED_ERROR:
        _sweep_numbers(build, rows, impurities)
    elif formula == BY_GINI:  # a constant gives each of the common formulas a loop of its own
        _sweep_classes(build, BY_GINI, rows, impurities)
    elif formula == BY_ENTROPY:
        _sweep_classes(build, BY_ENTROPY, rows, impurities)
    else:
        _sweep_classes(build, formula, rows, impurities)


@inlined
def list_thresholds(
    build: BuildState, feature: int, keys: Floats, rows: RowNumbers, n_known: int
) -> float:
    """Record every cut. Returns the impurity of the rows that they divide."""
    cuts, score = build.cuts, build.scores[feature]
    known, none = rows[:n_known], rows[:0]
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
    last_cut = score["n_cuts"] - 1  # it stands after every row, so its left side is all of them
    return float(cuts.impurities[_at(last_cut, LEFT)])
