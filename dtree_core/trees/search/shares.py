"""How much of a divided row comes to a node."""

from dtree_core.trees.arrays import DIVIDED
from dtree_core.trees.compilation.compilable import inlined
from dtree_core.trees.routing import position, share_in
from dtree_core.trees.search.state import BuildState


@inlined
def shared_part(build: BuildState, index: int, row: int) -> float:
    """The node's part of a row that it shares with its siblings."""
    node = build.tree.nodes[index]
    parent = build.tree.nodes[node["parent"]]
    at = position(build.tree, parent["split"], build.table.values, row, DIVIDED)
    return float(share_in(at, index - parent["first_child"], node["fraction"]))
