"""Divides some rows at one split, for those who look at a node or prune it."""

from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Floats, Ints
from dtree_core.trees.arrays import TreeArrays
from dtree_core.trees.compilation.compilable import allocating, entry_point
from dtree_core.trees.routing import group_of, position, share_in


class GroupedRows(NamedTuple):
    """The rows in their groups, as `routing.group_of` numbers those."""

    rows: Ints
    shares: Floats
    positions: Floats
    edges: Ints  # group i is from edges[i] up to edges[i + 1]
    fractions: Floats  # of a row with a gap, for each branch


@entry_point
@allocating
def group_rows(
    tree: TreeArrays,
    split: int,
    missing_branch: int,
    values: Floats,
    weights: Floats,
    rows: Ints,
    shares: Floats,
) -> GroupedRows:
    """The fractions follow the `weights` of the rows whose value is known."""
    n, n_branches = len(rows), tree.splits[split]["n_branches"]
    positions, edges = np.empty(n), np.zeros(n_branches + 3, np.intp)
    sizes, known = np.zeros(n_branches), 0.0
    for i in range(n):
        at = positions[i] = position(tree, split, values, rows[i], missing_branch)
        edges[group_of(at, n_branches) + 1] += 1
        if at >= 0:
            weight = shares[i] * weights[rows[i]]
            known += weight
            for branch in range(int(at), int(np.ceil(at)) + 1):
                sizes[branch] += weight * share_in(at, branch, 0.0)
    for branch in range(n_branches):
        sizes[branch] = sizes[branch] / known if known else 1 / n_branches

    places = np.zeros(len(edges), np.intp)
    for group in range(1, len(edges)):
        places[group] = edges[group] = edges[group] + edges[group - 1]
    divided = GroupedRows(np.empty(n, np.intp), np.empty(n), np.empty(n), edges, sizes)
    for i in range(n):
        group = group_of(positions[i], n_branches)
        place = places[group]
        divided.rows[place], divided.shares[place] = rows[i], shares[i]
        divided.positions[place] = positions[i]
        places[group] += 1
    return divided


@entry_point
@allocating
def branch_rows(divided: GroupedRows, branch: int) -> tuple[Ints, Floats]:
    """A branch's own rows, and then its parts of the shared ones."""
    edges, n_branches = divided.edges, len(divided.fractions)
    n_own = edges[branch + 1] - edges[branch]
    n_shared = edges[n_branches + 1] - edges[n_branches]
    rows, shares, n = np.empty(n_own + n_shared, np.intp), np.empty(n_own + n_shared), 0
    for i in range(n_own + n_shared):
        place = edges[branch] + i if i < n_own else edges[n_branches] + i - n_own
        part = share_in(divided.positions[place], branch, divided.fractions[branch])
        if divided.shares[place] * part > 0:
            rows[n], shares[n] = divided.rows[place], divided.shares[place] * part
            n += 1
    return rows[:n], shares[:n]
