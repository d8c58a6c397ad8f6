"""Groups any rows by their branch at one split. While growing, `search/partition.py` does it."""

from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Floats, Ints
from dtree_core.trees.arrays import TreeArrays
from dtree_core.trees.compilation.compilable import allocating, entry_point
from dtree_core.trees.routing import group_of, position, share_in


class GroupedRows(NamedTuple):
    """The rows in the groups that `routing.group_of` numbers."""

    rows: Ints
    shares: Floats
    positions: Floats
    edges: Ints  # group i is from edges[i] up to edges[i + 1]
    fractions: Floats  # for each branch, its part of a row with a missing value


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
    """Each branch's fraction is its share of the `weights` of the rows whose value is known."""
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
    groups = GroupedRows(np.empty(n, np.intp), np.empty(n), np.empty(n), edges, sizes)
    for i in range(n):
        group = group_of(positions[i], n_branches)
        place = places[group]
        groups.rows[place], groups.shares[place] = rows[i], shares[i]
        groups.positions[place] = positions[i]
        places[group] += 1
    return groups


@entry_point
@allocating
def branch_rows(groups: GroupedRows, branch: int) -> tuple[Ints, Floats]:
    """A branch's own rows and then its parts of the divided ones, with their shares."""
    edges, n_branches = groups.edges, len(groups.fractions)
    n_own = edges[branch + 1] - edges[branch]
    n_shared = edges[n_branches + 1] - edges[n_branches]
    rows, shares, n = np.empty(n_own + n_shared, np.intp), np.empty(n_own + n_shared), 0
    for i in range(n_own + n_shared):
        place = edges[branch] + i if i < n_own else edges[n_branches] + i - n_own
        part = share_in(groups.positions[place], branch, groups.fractions[branch])
        if groups.shares[place] * part > 0:
            rows[n], shares[n] = groups.rows[place], groups.shares[place] * part
            n += 1
    return rows[:n], shares[:n]
