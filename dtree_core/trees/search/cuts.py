"""A *cut* is one way to split a feature at a node. These record cuts, and find the best."""

import numpy as np

from dtree_core.data.dataset import Floats
from dtree_core.trees.arrays import NONE, Record, RowNumbers
from dtree_core.trees.compilation.compilable import compilable, inlined
from dtree_core.trees.criteria import tally_weight, total_impurity
from dtree_core.trees.search.rules import ROW_SLACK, SearchRules
from dtree_core.trees.search.state import ALLOWED, NO_CUT, TOO_SMALL, BuildState, CutBuffers


@inlined
def clear(tally: Floats) -> None:
    for k in range(len(tally)):
        tally[k] = 0.0


@inlined
def add_row(tally: Floats, target: float, weight: float, classes: bool) -> None:
    if classes:
        tally[int(target)] += weight
    else:
        tally[0] += weight
        tally[1] += weight * target
        tally[2] += weight * target * target


@inlined
def tally_rows(build: BuildState, rows: RowNumbers, tally: Floats) -> float:
    """Tally some of the open node's rows. Returns their size."""
    here, classes, size = build.here, build.rules.n_classes > 0, 0.0
    clear(tally)
    for i in range(len(rows)):
        add_row(tally, here.targets[rows[i]], here.weights[rows[i]], classes)
        size += here.sizes[rows[i]]
    return size


@inlined
def add_tally(tally: Floats, other: Floats, times: float) -> None:
    for k in range(len(tally)):
        tally[k] += times * other[k]


@compilable
def record_branch(cuts: CutBuffers, index: int, formula: int, tally: Floats, size: float) -> None:
    """Record one branch of a cut."""
    cuts.impurities[index] = total_impurity(formula, tally)
    cuts.weights[index], cuts.sizes[index] = tally_weight(formula, tally), size
    for k in range(len(tally) if len(cuts.tallies) else 0):
        cuts.tallies[index, k] = tally[k]


@inlined
def rule_out_small(cuts: CutBuffers, score: Record, n_branches: int, rules: SearchRules) -> int:
    """Mark the cuts whose branches have too few rows. Returns how many are left."""
    min_rows, n_allowed = score["min_rows"], 0
    for cut in range(score["n_cuts"]):
        if cuts.states[cut] == NO_CUT:
            continue
        n_large = 0
        for branch in range(n_branches):
            index = np.uint64(cut * n_branches + branch)
            if rules.j48_min_rows:
                n_large += cuts.weights[index] > min_rows - rules.tolerance
            else:
                n_large += (cuts.sizes[index] >= min_rows - ROW_SLACK) | (cuts.sizes[index] == 0)
        if not min_rows or n_large >= (2 if rules.j48_min_rows else n_branches):
            n_allowed += 1
        else:
            cuts.states[cut] = TOO_SMALL
    return n_allowed


@inlined
def impurity_after(cuts: CutBuffers, cut: int, n_branches: int) -> float:
    total = 0.0
    for branch in range(n_branches):
        total += cuts.impurities[np.uint64(cut * n_branches + branch)]
    return float(total)


@inlined
def _lowest(cuts: CutBuffers, n_cuts: int, n_branches: int, state: int, slack: float) -> int:
    best, to_beat = NONE, np.inf
    for cut in range(n_cuts):
        if cuts.states[cut] == state:
            after = impurity_after(cuts, cut, n_branches)
            if after < to_beat:
                best, to_beat = cut, after - slack
    return best


@inlined
def best_cut(cuts: CutBuffers, score: Record, slack: float) -> int:
    """The first that leaves the least impurity, or NONE.

    A feature with no allowed cut still shows its best, so that its step can say what is wrong.
    """
    if score["n_branches"] > 2:
        return NONE if cuts.states[0] == NO_CUT else 0
    best = _lowest(cuts, score["n_cuts"], 2, ALLOWED, slack)
    return best if best != NONE else _lowest(cuts, score["n_cuts"], 2, TOO_SMALL, slack)
