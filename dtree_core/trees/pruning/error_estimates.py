"""C4.5's estimate of the errors that a leaf, or a subtree, would make on new rows."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Floats, Ints
from dtree_core.trees.arrays import NONE, SOME_VALUES, TreeArrays
from dtree_core.trees.compilation.compilable import allocating, compilable, entry_point, inlined
from dtree_core.trees.conventions import WEKA
from dtree_core.trees.criteria import error
from dtree_core.trees.grouping import branch_rows, group_rows
from dtree_core.trees.routing import own_position

TOLERANCE = WEKA.tolerance


class Confidence(NamedTuple):
    """C4.5's confidence factor, and the normal distribution's z for it."""

    level: float
    z: float

    @classmethod
    def of(cls, level: float) -> "Confidence":
        return cls(level, NormalDist().inv_cdf(1 - level))


class TrainingArrays(NamedTuple):
    values: Floats  # [column, row]
    targets: Floats
    weights: Floats
    by_value: TreeArrays  # for each column, a split with a branch for every value


@inlined
def _normal_bound(n: float, e: float, z: float) -> float:
    """The Wilson interval's upper end, with a continuity correction of half an error."""
    if e + 0.5 >= n:
        return max(n, e)
    f = (e + 0.5) / n
    spread = z * (f / n - f * f / n + z * z / (4 * n * n)) ** 0.5
    return float(n * (f + z * z / (2 * n) + spread) / (1 + z * z / n))


@compilable
def upper_bound(n: float, e: float, confidence: Confidence) -> float:
    """n × U: the upper confidence bound on the errors of a leaf that gets e of its n rows wrong."""
    if n < TOLERANCE:
        return 0.0
    if e >= 1:
        return _normal_bound(n, e, confidence.z)
    # Exact for no errors, and a straight line from there to one error.
    none: float = n * (1 - confidence.level ** (1 / n))
    return none + e * (_normal_bound(n, 1.0, confidence.z) - none)


@entry_point
@allocating
def subtree_estimate(
    tree: TreeArrays,
    top: int,
    table: TrainingArrays,
    rows: Ints,
    shares: Floats,
    confidence: Confidence,
) -> float:
    """The sum of its leaves' upper bounds, when they are recounted on these rows."""
    total, tally = 0.0, np.empty(tree.tallies.shape[1])
    stack = [(top, rows, shares)]
    while stack:
        index, rows, shares = stack.pop()
        number = tree.nodes[index]["split"]
        if number == NONE:
            tally[:], weight = 0.0, 0.0
            for i in range(len(rows)):
                tally[int(table.targets[rows[i]])] += shares[i] * table.weights[rows[i]]
                weight += shares[i] * table.weights[rows[i]]
            total += upper_bound(weight, error(weight, tally), confidence)
            continue
        split, first = tree.splits[number], tree.nodes[index]["first_child"]
        # Each of the values that shared one empty leaf gets its own, now that it may have rows.
        has_other_branch = split["kind"] == SOME_VALUES
        owner, number = (table.by_value, split["column"]) if has_other_branch else (tree, number)
        missing_branch = split["missing_branch"]
        groups = group_rows(
            owner, number, missing_branch, table.values, table.weights, rows, shares
        )
        for branch in range(len(groups.fractions) - 1, -1, -1):
            n_own = groups.edges[branch + 1] - groups.edges[branch]
            if n_own == 0 and groups.fractions[branch] == 0:
                continue
            child = first + branch
            if has_other_branch:
                child = first + int(own_position(split, tree.entries, float(branch)))
            own_rows, own_shares = branch_rows(groups, branch)
            stack.append((child, own_rows, own_shares))
    return total
