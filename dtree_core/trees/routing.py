"""Where a row goes at a split. Growing, pruning, predicting and explaining all use these.

A row's *position* is the number of its branch. It lies between two branches for fuzzy sets, and is
DIVIDED or STAYS if the row has no value and takes every branch or none.
"""

from typing import NamedTuple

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
    RowNumbers,
    TreeArrays,
)
from dtree_core.trees.compilation.compilable import compilable, entry_point, inlined
from dtree_core.trees.conventions import TIE
from dtree_core.trees.criteria import Number

MEMBERSHIP_SCALE = 1e12  # memberships are rounded to 12 decimals, so that a half is exactly a half


@inlined
def split_value(split: Record, entries: Records, values: Floats, row: int) -> float:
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
    """A value's position among the sets: 0.3 is 0.7 of the first and 0.3 of the second."""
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
def _side(split: Record, value: float) -> int:
    return int(value > split["limit"])


@inlined
def own_position(split: Record, entries: Records, value: float) -> float:
    """A value's position, or NONE if it is missing or the split has no branch for it."""
    if value != value:
        return NONE
    if split["kind"] == THRESHOLD:
        return float(_side(split, value))
    if split["kind"] == EACH_VALUE:
        return value if 0 <= value < split["n_branches"] else NONE
    own = entries[split["first_entry"] : split["first_entry"] + split["n_entries"]]
    if split["kind"] == FUZZY:
        return fuzzy_position(own, value)
    return _category_branch(own, value, split["other_branch"])


@inlined
def position(tree: TreeArrays, index: int, values: Floats, row: int, missing_branch: int) -> float:
    """A row's position by its own value, or else by a surrogate's, or else `missing_branch`."""
    for i in range(index, index + 1 + tree.splits[index]["n_surrogates"]):
        split = tree.splits[i]
        found = own_position(split, tree.entries, split_value(split, tree.entries, values, row))
        if found != NONE:
            return 1.0 - found if split["flipped"] else found
    return float(missing_branch)


@inlined
def share_in(position: Number, branch: int, fraction: float) -> Number:
    """How much of a row goes down a branch that takes this fraction of a divided row."""
    return np.maximum(1.0 - np.abs(position - branch), 0.0) + (position == DIVIDED) * fraction


@inlined
def group_of(position: float, n_branches: int) -> int:
    """Rows are grouped by branch. Then come those that are divided, and those that stay."""
    if position == STAYS:
        return n_branches + 1
    if position == DIVIDED or position != int(position):
        return n_branches
    return int(position)


@inlined
def larger_branch(left: float, right: float) -> int:
    """Of two. If they are equal, a row stays at the node."""
    if abs(left - right) <= TIE * left:
        return STAYS
    return 1 if right > left else 0


@inlined
def missing_branch_of_new_row(tree: TreeArrays, node: Record) -> int:
    """Where a new row goes if it has no value for the node's split."""
    split, first = tree.splits[node["split"]], node["first_child"]
    if split["missing_to_larger"]:
        return larger_branch(tree.nodes[first]["size"], tree.nodes[first + 1]["size"])
    return int(split["missing_branch"])


@entry_point
def place_rows(tree: TreeArrays, values: Floats, split_values: Floats, positions: Floats) -> None:
    """At the first split: each row's value, and its position, or NONE if nothing places it."""
    for row in range(len(split_values)):
        split_values[row] = split_value(tree.splits[0], tree.entries, values, row)
        positions[row] = position(tree, 0, values, row, NONE)


class WalkBuffers(NamedTuple):
    """Working arrays for sending a block of new rows down a tree."""

    starts: Ints  # for each row, the node that `descend` took it to
    moving: RowNumbers
    reached: Ints  # these two have a place for each node
    shares: Floats


@compilable
def descend(tree: TreeArrays, values: Floats, buffers: WalkBuffers) -> None:
    """Take each row down as far as plain thresholds lead it.

    All go one level at a time, so the processor need not wait to learn a row's next node.
    """
    starts, moving, n_moving = buffers.starts, buffers.moving, values.shape[1]
    for row in range(n_moving):
        starts[row], moving[row] = 0, row
    while n_moving:
        n_before, n_moving = n_moving, 0
        for i in range(n_before):
            row = moving[i]
            node = tree.nodes[np.uint32(starts[row])]
            if node["split"] == NONE:
                continue
            split = tree.splits[np.uint32(node["split"])]
            if split["kind"] == THRESHOLD and split["n_entries"] == 0:
                value = values[np.uint32(split["column"]), row]
                if value == value:
                    starts[row] = node["first_child"] + _side(split, value)
                    moving[np.uint32(n_moving)] = row
                    n_moving += 1


@inlined
def walk(tree: TreeArrays, values: Floats, row: int, buffers: WalkBuffers) -> int:
    """After `descend`: list the nodes where a row ends, with its share in each. Returns how many.

    The far ends of the lists hold the branches that are not yet followed.
    """
    reached, shares = buffers.reached, buffers.shares
    n_ends, waiting = 0, len(reached)
    index, share = int(buffers.starts[row]), 1.0
    while True:
        node = tree.nodes[index]
        at = float(STAYS)
        if node["split"] != NONE:
            at = position(tree, node["split"], values, row, missing_branch_of_new_row(tree, node))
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
    tree: TreeArrays, values: Floats, by_node: Floats, out: Floats, buffers: WalkBuffers
) -> None:
    """Add to each row the values of the nodes where it ends, weighted by its share in each."""
    descend(tree, values, buffers)
    for row in range(len(out)):
        for i in range(walk(tree, values, row, buffers)):
            for k in range(out.shape[1]):
                out[row, k] += buffers.shares[i] * by_node[buffers.reached[i], k]


@entry_point
def add_to_ends(
    tree: TreeArrays, values: Floats, by_row: Floats, out: Floats, buffers: WalkBuffers
) -> None:
    """Add to each node the amounts of the rows that end there, weighted by their shares."""
    descend(tree, values, buffers)
    for row in range(len(by_row)):
        for i in range(walk(tree, values, row, buffers)):
            for k in range(out.shape[1]):
                out[buffers.reached[i], k] += buffers.shares[i] * by_row[row, k]
