"""Where a row goes at a split. All growing, pruning, predicting and explaining asks here."""

import numpy as np

from dtree_core.data.dataset import Floats, Ints
from dtree_core.trees.arrays import (
    DIVIDED,
    EACH_VALUE,
    FUZZY,
    NONE,
    STAYS,
    THRESHOLD,
    Record,
    Records,
    TreeArrays,
)
from dtree_core.trees.compilable import compilable, entry_point, inlined
from dtree_core.trees.criteria import Number

MEMBERSHIP_SCALE = 1e12  # memberships are rounded to 12 decimals, so that a half is exactly a half


@inlined
def value_asked(split: Record, entries: Records, values: Floats, row: int) -> float:
    """The row's value in the split's column, or its place along an oblique split's line."""
    if split["kind"] != THRESHOLD or split["n_entries"] == 0:
        value: float = values[split["column"], row]
        return value
    total = 0.0
    for i in range(split["first_entry"], split["first_entry"] + split["n_entries"]):
        total += entries[i]["value"] * values[entries[i]["key"], row]
    return total


@compilable
def fuzzy_position(corners: Records, value: float) -> float:
    """Among the sets: 0.3 is 0.7 of the first and 0.3 of the second."""
    position = 0.0
    for i in range(0, len(corners), 2):
        start, end = corners[i]["value"], corners[i + 1]["value"]
        if value > start and value >= end:
            position += 1.0
        elif value > start:
            slope = (value - start) / (end - start)
            position += np.rint(slope * MEMBERSHIP_SCALE) / MEMBERSHIP_SCALE
    return position


@compilable
def _category_branch(listed: Records, code: float, other_branch: int) -> float:
    low, high = 0, len(listed)
    while low < high:
        middle = (low + high) // 2
        if listed[middle]["key"] < code:
            low = middle + 1
        else:
            high = middle
    if low < len(listed) and listed[low]["key"] == code:
        return float(listed[low]["value"])
    return float(other_branch)


@inlined
def own_position(split: Record, entries: Records, value: float) -> float:
    """A value's branch; between two branches for fuzzy sets; NONE if the split cannot place it."""
    if value != value:
        return NONE
    if split["kind"] == THRESHOLD:
        return 1.0 if value > split["limit"] else 0.0
    if split["kind"] == EACH_VALUE:
        return value
    own = entries[split["first_entry"] : split["first_entry"] + split["n_entries"]]
    if split["kind"] == FUZZY:
        return fuzzy_position(own, value)
    return _category_branch(own, value, split["other_branch"])


@inlined
def position(tree: TreeArrays, index: int, values: Floats, row: int, gap_branch: int) -> float:
    """A row's branch by its own value, or else a surrogate's, or else the rule for gaps."""
    for i in range(index, index + 1 + tree.splits[index]["n_surrogates"]):
        split = tree.splits[i]
        found = own_position(split, tree.entries, value_asked(split, tree.entries, values, row))
        if found != NONE:
            return 1.0 - found if split["flipped"] else found
    return float(gap_branch)


@inlined
def share_in(position: Number, branch: int, fraction: float) -> Number:
    """How much of a row goes down a branch that takes this fraction of a divided row."""
    return np.maximum(1.0 - np.abs(position - branch), 0.0) + (position == DIVIDED) * fraction


@inlined
def group_of(position: float, n_branches: int) -> int:
    """Rows are grouped by branch. Then come those that branches share, and those that stay."""
    if position == STAYS:
        return n_branches + 1
    if position == DIVIDED or position != int(position):
        return n_branches
    return int(position)


@inlined
def larger(left: float, right: float) -> int:
    if left == right:
        return STAYS
    return 1 if right > left else 0


@inlined
def new_gap_branch(tree: TreeArrays, node: Record) -> int:
    """Where a new row's gap goes."""
    split, first = tree.splits[node["split"]], node["first_child"]
    if split["gaps_to_larger"]:
        return larger(tree.nodes[first]["size"], tree.nodes[first + 1]["size"])
    return int(split["gap_branch"])


@entry_point
def ask_rows(tree: TreeArrays, values: Floats, asked: Floats, positions: Floats) -> None:
    """At the first split: each row's value, and its position before any rule for gaps."""
    for row in range(len(asked)):
        asked[row] = value_asked(tree.splits[0], tree.entries, values, row)
        positions[row] = position(tree, 0, values, row, NONE)


@inlined
def walk(tree: TreeArrays, values: Floats, row: int, reached: Ints, shares: Floats) -> int:
    """List the nodes where a new row ends, with its share in each. Returns how many there are.

    The lists have room for every node. Their far ends hold the branches not yet followed.
    """
    n_ends, waiting = 0, len(reached)
    index, share = 0, 1.0
    while True:
        node = tree.nodes[index]
        at = float(STAYS)
        if node["split"] != NONE:
            at = position(tree, node["split"], values, row, new_gap_branch(tree, node))
            if at >= 0 and at == int(at):
                index = node["first_child"] + int(at)
                continue
        if at == STAYS:
            reached[n_ends], shares[n_ends] = index, share
            n_ends += 1
        else:
            for branch in range(tree.splits[node["split"]]["n_branches"] - 1, -1, -1):
                child = node["first_child"] + branch
                part = share * share_in(at, branch, tree.nodes[child]["fraction"])
                if part > 0:
                    waiting -= 1
                    reached[waiting], shares[waiting] = child, part
        if waiting == len(reached):
            return n_ends
        index, share = reached[waiting], shares[waiting]
        waiting += 1


@entry_point
def add_predictions(
    tree: TreeArrays, values: Floats, by_node: Floats, out: Floats, reached: Ints, shares: Floats
) -> None:
    """Add to each row the values of the nodes where it ends, weighted by its share in each."""
    for row in range(len(out)):
        for i in range(walk(tree, values, row, reached, shares)):
            for k in range(out.shape[1]):
                out[row, k] += shares[i] * by_node[reached[i], k]


@entry_point
def add_to_ends(
    tree: TreeArrays, values: Floats, by_row: Floats, out: Floats, reached: Ints, shares: Floats
) -> None:
    """Add to each node the amounts of the rows that end there, weighted by their shares."""
    for row in range(len(by_row)):
        for i in range(walk(tree, values, row, reached, shares)):
            for k in range(out.shape[1]):
                out[reached[i], k] += shares[i] * by_row[row, k]
