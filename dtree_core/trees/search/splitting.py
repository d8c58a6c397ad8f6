"""Gives a node its split: the winner's best cut, or the one that the user forced."""

from dtree_core.trees.arrays import NONE
from dtree_core.trees.compilation.compilable import inlined
from dtree_core.trees.search.records import write_cut
from dtree_core.trees.search.state import BuildState
from dtree_core.trees.search.surrogates import add_surrogates


@inlined
def split_node(build: BuildState, index: int, winner: int) -> None:
    node, counts, splits = build.tree.nodes[index], build.counts[0], build.tree.splits
    node["split"] = counts["n_splits"]
    forced = build.waiting[index]["forced_split"]
    if forced != NONE:
        node["forced"] = True
        splits[node["split"]] = splits[forced]  # its surrogates must follow it
        counts["n_splits"] += 1
    else:
        write_cut(build, index, winner, build.scores[winner]["cut"])
    if build.rules.surrogates and splits[node["split"]]["n_branches"] == 2:
        add_surrogates(build, index)
