"""The nodes that wait to be opened, in a heap. Of equal priorities, the oldest comes first."""

import numpy as np

from dtree_core.data.dataset import Ints
from dtree_core.trees.arrays import NONE, Records
from dtree_core.trees.compilation.compilable import compilable, inlined
from dtree_core.trees.search.choice import score_node, why_not_split
from dtree_core.trees.search.state import BuildState
from dtree_core.trees.search.stopping import stopping_rule
from dtree_core.trees.search.table import CATEGORIES


@inlined
def has_waiting(build: BuildState) -> bool:
    counts = build.counts[0]
    return bool(counts["n_opened"] < counts["n_nodes"])


@inlined
def next_node(build: BuildState) -> int:
    """Add the newest nodes to the frontier, and take out the one to open next."""
    counts, rules = build.counts[0], build.rules
    for node in range(counts["n_admitted"], counts["n_nodes"]):
        if rules.max_leaf_nodes:
            priority = -_impurity_removed(build, node)
        elif rules.by_level:
            priority = 0.0
        else:  # the deepest first, as in the books' recursion
            priority = -float(build.tree.nodes[node]["depth"])
        build.waiting[node]["priority"] = priority
        _push(build.frontier, counts["n_waiting"], node, build.waiting)
        counts["n_waiting"] += 1
    counts["n_admitted"] = counts["n_nodes"]

    first = _pop(build.frontier, counts["n_waiting"], build.waiting)
    counts["n_waiting"] -= 1
    build.tree.nodes[first]["id"] = counts["n_opened"]
    counts["n_opened"] += 1
    counts["node"] = first
    return first


@inlined
def _impurity_removed(build: BuildState, node: int) -> float:
    """How much impurity the node's split would remove from the whole tree. Leaves go first."""
    if stopping_rule(build, node):
        return np.inf
    winner = score_node(build, node)
    if why_not_split(build, node, winner):
        return np.inf
    if build.waiting[node]["forced_split"] != NONE:
        winner = build.tree.splits[build.waiting[node]["forced_split"]]["column"]
    feature, n_branches = build.table.features[winner], build.scores[winner]["n_branches"]
    if feature["kind"] == CATEGORIES and not (build.rules.subsets or build.rules.one_vs_rest):
        n_branches = feature["n_labels"]
    build.waiting[node]["more_leaves"] = n_branches - 1
    return float(build.tree.nodes[node]["weight"] * build.scores[winner]["gain"])


@inlined
def _before(a: int, b: int, waiting: Records) -> bool:
    first, second = waiting[a]["priority"], waiting[b]["priority"]
    return bool(first < second or (first == second and a < b))


@compilable
def _push(heap: Ints, length: int, node: int, waiting: Records) -> None:
    place = length
    while place > 0 and _before(node, heap[(place - 1) // 2], waiting):
        heap[place] = heap[(place - 1) // 2]
        place = (place - 1) // 2
    heap[place] = node


@compilable
def _pop(heap: Ints, length: int, waiting: Records) -> int:
    first, last, place = heap[0], heap[length - 1], 0
    while 2 * place + 1 < length - 1:
        child = 2 * place + 1
        if child + 1 < length - 1 and _before(heap[child + 1], heap[child], waiting):
            child += 1
        if _before(last, heap[child], waiting):
            break
        heap[place] = heap[child]
        place = child
    heap[place] = last
    return int(first)
