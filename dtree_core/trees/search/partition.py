"""Sends a node's rows to its children, and gathers a node's rows when it is opened.

Partitioning keeps each list in order, so nothing is sorted twice. A row that a missing value or
fuzzy sets divide is set aside once, and copied into a child only if that child is searched.
"""

import numpy as np

from dtree_core.data.dataset import Floats, Ints
from dtree_core.trees.arrays import NONE, SOME_VALUES, RowNumbers
from dtree_core.trees.bagging import child_seed
from dtree_core.trees.compilation.compilable import compilable, entry_point, inlined
from dtree_core.trees.reasons import GO_ON
from dtree_core.trees.routing import group_of, own_position, position, split_value
from dtree_core.trees.search.state import EXTRA_GROUPS, BuildState
from dtree_core.trees.search.stopping import stopping_rule
from dtree_core.trees.search.tallies import shared_part, tally_children


@entry_point
def gather_rows(build: BuildState, index: int) -> None:
    """Make this the open node: list its rows in one range, weigh them, and clear the scores."""
    node, waiting, counts = build.tree.nodes[index], build.waiting[index], build.counts[0]
    counts["start"], counts["n_here"] = waiting["start"], waiting["end"] - waiting["start"]
    if waiting["shared_end"] > waiting["shared_start"]:
        _merge_shared(build, index)
    table, lists, here = build.table, build.lists, build.here
    for place in range(counts["start"], counts["start"] + counts["n_here"]):
        row, share = lists.rows[place], lists.shares[place]
        here.targets[row] = table.targets[row] - node["mean"]
        here.weights[row], here.sizes[row] = share * table.weights[row], share * table.copies[row]

    counts["tolerance"] = build.rules.tolerance
    if build.rules.n_classes == 0:  # squared error has the target's units, so ties are relative
        counts["tolerance"] *= build.tree.tallies[index, 2] / node["weight"]
    for feature in range(len(build.scores)):
        score = build.scores[feature]
        score["tried"] = score["divides"] = score["known_pure"] = score["allowed"] = False
        score["gain"] = score["score"] = 0.0


@inlined
def _merge_shared(build: BuildState, index: int) -> None:
    """Copy the node's own rows and its parts of the shared ones to the free end of the lists."""
    waiting, lists, counts = build.waiting[index], build.lists, build.counts[0]
    is_here = build.scratch.groups
    start = end = counts["n_listed"]
    for place in range(waiting["start"], waiting["end"]):
        lists.rows[end], lists.shares[end] = lists.rows[place], lists.shares[place]
        end += 1
    for place in range(waiting["shared_start"], waiting["shared_end"]):
        row = lists.rows[place]
        share = lists.shares[place] * shared_part(build, index, row)
        is_here[row] = share > 0
        if share > 0:
            lists.rows[end], lists.shares[end] = row, share
            end += 1
    for column in range(len(lists.by_column)):
        rows = lists.by_column[column]
        own = rows[waiting["start"] : waiting["end"]]
        shared = rows[waiting["shared_start"] : waiting["shared_end"]]
        _merge(own, shared, is_here, build.table.keys[column], rows[start:end])
    counts["start"], counts["n_here"] = start, end - start


@compilable
def _merge(
    own: RowNumbers, shared: RowNumbers, is_here: RowNumbers, keys: Floats, out: RowNumbers
) -> None:
    """Merge a node's own sorted rows with those of the shared ones that reach it."""
    taken = written = 0
    for i in range(len(shared)):
        row = shared[i]
        if is_here[row]:
            key = np.inf if np.isnan(keys[row]) else keys[row]
            while taken < len(own) and keys[own[taken]] <= key:
                out[written] = own[taken]
                taken, written = taken + 1, written + 1
            out[written] = row
            written += 1
    for i in range(taken, len(own)):
        out[written + i - taken] = own[i]


@compilable
def partition(build: BuildState, index: int) -> None:
    """Make the open node's children. Its range is reordered into a group of rows for each."""
    node, counts, lists = build.tree.nodes[index], build.counts[0], build.lists
    n_branches = build.tree.splits[node["split"]]["n_branches"]
    start, end = counts["start"], counts["start"] + counts["n_here"]
    counts["n_listed"] = max(counts["n_listed"], end)
    edges = build.scratch.edges[: n_branches + EXTRA_GROUPS + 1]
    _group_rows(build, index, edges)
    _reorder_shares(build, edges)
    _add_children(build, index, edges)
    tally_children(build, index)

    all_leaves = True
    for child in range(node["first_child"], node["first_child"] + n_branches):
        build.tree.nodes[child]["reason"] = stopping_rule(build, child)
        all_leaves &= build.tree.nodes[child]["reason"] != GO_ON
    if not all_leaves:
        for column in range(len(lists.by_column)):
            _reorder(build, lists.by_column[column, start:end], edges)


@inlined
def _group_rows(build: BuildState, index: int, edges: Ints) -> None:
    """Note each row's group, and where each group will start."""
    tree, counts, values = build.tree, build.counts[0], build.table.values
    node = tree.nodes[index]
    split = tree.splits[node["split"]]
    for group in range(len(edges)):
        edges[group] = 0
    for place in range(counts["start"], counts["start"] + counts["n_here"]):
        row = build.lists.rows[place]
        at = own_position(split, tree.entries, split_value(split, tree.entries, values, row))
        if at == NONE:
            node["had_missing"] = True
            at = position(tree, node["split"], values, row, split["missing_branch"])
        group = group_of(at, split["n_branches"])
        build.scratch.groups[row] = group
        edges[group + 1] += 1
    for group in range(1, len(edges)):
        edges[group] += edges[group - 1]


@inlined
def _reorder_shares(build: BuildState, edges: Ints) -> None:
    start, n = build.counts[0]["start"], build.counts[0]["n_here"]
    rows, shares = build.lists.rows[start : start + n], build.lists.shares[start : start + n]
    by_row = build.scratch.row_shares
    for i in range(n):
        by_row[rows[i]] = shares[i]
    _reorder(build, rows, edges)
    for i in range(n):
        shares[i] = by_row[rows[i]]


@inlined
def _reorder(build: BuildState, rows: RowNumbers, edges: Ints) -> None:
    scratch = build.scratch
    if edges[2] == len(rows):  # the first two groups hold every row
        _reorder_in_two(rows, scratch.groups, scratch.moved_rows)
    else:
        _reorder_in_many(rows, scratch.groups, scratch.moved_rows, edges, scratch.next_places)


@compilable
def _reorder_in_two(rows: RowNumbers, groups: RowNumbers, spare: RowNumbers) -> None:
    """Each row is written to both sides and counted on one, which avoids a branch."""
    n_left = n_right = np.uint64(0)
    for i in range(len(rows)):
        row = rows[i]
        rows[n_left] = spare[n_right] = row
        n_right += groups[row]
        n_left += np.uint64(1) - groups[row]
    right = rows[n_left:]
    for i in range(len(right)):
        right[i] = spare[i]


@compilable
def _reorder_in_many(
    rows: RowNumbers, groups: RowNumbers, spare: RowNumbers, edges: Ints, places: Ints
) -> None:
    for group in range(len(edges)):
        places[group] = edges[group]
    for i in range(len(rows)):
        group = groups[rows[i]]
        spare[places[group]] = rows[i]
        places[group] += 1
    for i in range(len(rows)):
        rows[i] = spare[i]


@inlined
def _add_children(build: BuildState, index: int, edges: Ints) -> None:
    tree, counts = build.tree, build.counts[0]
    node, start = tree.nodes[index], counts["start"]
    split = tree.splits[node["split"]]
    n_branches = split["n_branches"]
    n_shared = edges[n_branches + 1] - edges[n_branches]
    node["first_child"] = counts["n_nodes"]
    counts["n_nodes"] += n_branches
    counts["n_leaves"] -= 1
    for branch in range(n_branches):
        child = tree.nodes[node["first_child"] + branch]
        waiting = build.waiting[node["first_child"] + branch]
        child["parent"], child["depth"], child["n_leaves"] = index, node["depth"] + 1, 1
        child["split"] = child["id"] = waiting["line"] = waiting["forced_split"] = NONE
        number = branch
        if split["kind"] == SOME_VALUES and branch < split["n_entries"]:
            number = tree.entries[split["first_entry"] + branch]["key"]
        elif split["kind"] == SOME_VALUES:
            child["n_leaves"] = build.table.features[split["column"]]["n_labels"] - branch
        counts["n_leaves"] += child["n_leaves"]
        waiting["seed"] = child_seed(build.waiting[index]["seed"], number)
        waiting["start"], waiting["end"] = start + edges[branch], start + edges[branch + 1]
        waiting["shared_start"] = start + edges[n_branches]
        waiting["shared_end"] = start + edges[n_branches + 1]
        if n_shared:
            n_rows = waiting["end"] - waiting["start"] + n_shared
            counts["most_gathered"] = max(counts["most_gathered"], n_rows)
