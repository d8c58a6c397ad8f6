"""Compiled code only fills a build's arrays. Between its runs, Python makes them longer."""

import numpy as np

from dtree_core.trees.arrays import TreeArrays, at_least
from dtree_core.trees.cancellation import make_room
from dtree_core.trees.compilation.compilable import inlined
from dtree_core.trees.packing import Packer
from dtree_core.trees.search.state import SPLITS_A_NODE, BuildState, RowLists
from dtree_core.trees.splits import Split

MIN_CELLS = 1 << 21  # in the lists once rows are shared, so that they are seldom compacted


@inlined
def has_capacity(build: BuildState) -> bool:
    """Whether the arrays have room for whatever one more node may need."""
    counts, tree = build.counts[0], build.tree
    return bool(
        counts["n_nodes"] + counts["most_branches"] <= len(tree.nodes)
        and counts["n_splits"] + SPLITS_A_NODE <= len(tree.splits)
        and counts["n_entries"] + counts["most_entries"] <= len(tree.entries)
        and counts["n_listed"] + counts["most_gathered"] <= len(build.lists.rows)
    )


def with_capacity(build: BuildState) -> BuildState:
    """The same build, with longer arrays where they are full."""
    counts, (nodes, tallies, splits, entries) = build.counts[0], build.tree
    n_nodes = counts["n_nodes"] + counts["most_branches"]
    if n_nodes > len(nodes):
        make_room(2 * (nodes.nbytes + tallies.nbytes + splits.nbytes + build.waiting.nbytes))
    tree = TreeArrays(
        at_least(nodes, n_nodes),
        at_least(tallies, n_nodes),
        at_least(splits, counts["n_splits"] + SPLITS_A_NODE),
        at_least(entries, counts["n_entries"] + counts["most_entries"]),
    )
    waiting, frontier = at_least(build.waiting, n_nodes), at_least(build.frontier, n_nodes)
    build = build._replace(tree=tree, waiting=waiting, frontier=frontier)
    if counts["n_listed"] + counts["most_gathered"] > len(build.lists.rows):
        build = build._replace(lists=_compacted(build))
    return build


def add_split(build: BuildState, split: Split) -> tuple[BuildState, int]:
    """Write a split that Python chose into the arrays. Returns the build, and the split's index."""
    build, packer, counts = with_capacity(build), Packer(), build.counts[0]
    packer.add(split)
    _, _, splits, entries = packer.arrays()
    splits["first_entry"] += counts["n_entries"]
    index = int(counts["n_splits"])
    build.tree.splits[index : index + len(splits)] = splits
    build.tree.entries[counts["n_entries"] : counts["n_entries"] + len(entries)] = entries
    counts["n_splits"] += len(splits)
    counts["n_entries"] += len(entries)
    return build, index


def _compacted(build: BuildState) -> RowLists:
    """Keep only the rows of the nodes that still wait, and move their ranges to match."""
    counts, old = build.counts[0], build.lists
    new_nodes = np.arange(counts["n_admitted"], counts["n_nodes"])
    nodes = np.concatenate([build.frontier[: counts["n_waiting"]], new_nodes])
    ranges = {name: build.waiting[name] for name in ("start", "end", "shared_start", "shared_end")}
    edges = np.zeros(counts["n_listed"] + 1, np.int32)
    for name, places in ranges.items():
        np.add.at(edges, places[nodes], 1 if name.endswith("start") else -1)
    kept = np.flatnonzero(edges.cumsum(dtype=np.int32) > 0)
    for places in ranges.values():
        places[nodes] = kept.searchsorted(places[nodes])
    n = counts["n_listed"] = len(kept)
    length = max(
        2 * (n + counts["most_gathered"]), len(old.rows), MIN_CELLS // (len(old.by_column) + 3)
    )
    make_room(length * (4 * len(old.by_column) + 12))
    lists = RowLists(
        np.empty((len(old.by_column), length), np.uint32),
        np.empty(length, np.uint32),
        np.empty(length),
    )
    lists.by_column[:, :n] = old.by_column.take(kept, axis=1)
    lists.rows[:n], lists.shares[:n] = old.rows[kept], old.shares[kept]
    return lists
