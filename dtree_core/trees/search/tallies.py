"""Tallies the rows of new nodes, and shares out those that a split divides."""

from dtree_core.data.dataset import Floats
from dtree_core.trees.arrays import DIVIDED, Record, Records
from dtree_core.trees.compilation.compilable import compilable, entry_point, inlined
from dtree_core.trees.routing import position, share_in
from dtree_core.trees.search.cuts import add_row, add_tally, clear
from dtree_core.trees.search.state import BuildState

# A tally of numbers is summed from a near point, the target of its first row, so that a target
# with a huge offset loses no precision. Until it is finished, a node's `mean` holds that point.


@inlined
def _add(build: BuildState, node: Record, tally: Floats, row: int, share: float) -> None:
    table, classes = build.table, build.rules.n_classes > 0
    if node["weight"] == 0 and not classes:
        node["mean"] = table.targets[row]
    add_row(tally, table.targets[row] - node["mean"], share * table.weights[row], classes)
    node["weight"] += share * table.weights[row]
    node["size"] += share * table.copies[row]


@compilable
def _add_own_rows(build: BuildState, index: int) -> None:
    node, tally, lists = build.tree.nodes[index], build.tree.tallies[index], build.lists
    for place in range(build.waiting[index]["start"], build.waiting[index]["end"]):
        _add(build, node, tally, lists.rows[place], lists.shares[place])


@inlined
def _finish(build: BuildState, index: int) -> None:
    node, tally = build.tree.nodes[index], build.tree.tallies[index]
    if build.rules.n_classes:
        n_present = 0
        for k in range(len(tally)):
            n_present += tally[k] > 0
        build.waiting[index]["pure"] = n_present == 1
    elif node["weight"] > 0:
        build.waiting[index]["pure"] = tally[2] == 0
        offset = tally[1] / tally[0]
        _move_point(tally, offset)
        node["mean"] += offset
        tally[1], tally[2] = 0.0, max(tally[2], 0.0)


@inlined
def _move_point(tally: Floats, offset: float) -> None:
    """Measure a tally of numbers from a point that is higher by the offset."""
    tally[2] += offset * (offset * tally[0] - 2 * tally[1])
    tally[1] -= offset * tally[0]


@entry_point
def tally_root(build: BuildState) -> None:
    _add_own_rows(build, 0)
    _finish(build, 0)


@inlined
def tally_children(build: BuildState, index: int) -> None:
    """A row with no value counts in every child, in proportion to the children's known weight."""
    tree, lists, node = build.tree, build.lists, build.tree.nodes[index]
    split, first = tree.splits[node["split"]], node["first_child"]
    children = range(first, first + split["n_branches"])
    for child in children:
        _add_own_rows(build, child)

    # Rows with no value are summed once, however many children there are.
    missing, missing_tally = build.scratch.missing[0], build.scratch.whole
    part = build.scratch.left
    missing["weight"] = missing["size"] = missing["mean"] = 0.0
    clear(missing_tally)
    for place in range(build.waiting[first]["shared_start"], build.waiting[first]["shared_end"]):
        row, share = lists.rows[place], lists.shares[place]
        at = position(tree, node["split"], build.table.values, row, DIVIDED)
        if at == DIVIDED:
            _add(build, missing, missing_tally, row, share)
        else:  # between two fuzzy sets
            for branch in range(int(at), int(at) + 2):
                own = share * share_in(at, branch, 0.0)
                _add(build, tree.nodes[first + branch], tree.tallies[first + branch], row, own)

    _set_fractions(tree.nodes[first : first + len(children)])
    for child in children:
        below = tree.nodes[child]
        if missing["weight"] and below["fraction"]:
            clear(part)
            add_tally(part, missing_tally, below["fraction"])
            if build.rules.n_classes == 0:
                _move_point(part, below["mean"] - missing["mean"])
            add_tally(tree.tallies[child], part, 1.0)
            below["weight"] += below["fraction"] * missing["weight"]
            below["size"] += below["fraction"] * missing["size"]
        _finish(build, child)
    _set_fractions(tree.nodes[first : first + len(children)])  # as a reopened tree computes them


@inlined
def shared_part(build: BuildState, index: int, row: int) -> float:
    """The node's part of a row that it shares with its siblings."""
    node = build.tree.nodes[index]
    parent = build.tree.nodes[node["parent"]]
    at = position(build.tree, parent["split"], build.table.values, row, DIVIDED)
    return float(share_in(at, index - parent["first_child"], node["fraction"]))


@inlined
def _set_fractions(children: Records) -> None:
    total = 0.0
    for i in range(len(children)):
        total += children[i]["weight"]
    for i in range(len(children)):
        children[i]["fraction"] = children[i]["weight"] / total
