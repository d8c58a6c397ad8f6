"""The algorithm that grows every tree, as a generator of steps. `driver.py` runs it."""

from collections.abc import Iterator

from dtree_core.trees.compilation.compilable import compilable, entry_point
from dtree_core.trees.reasons import GO_ON
from dtree_core.trees.search.capacity import has_capacity
from dtree_core.trees.search.choice import best_feature, features_to_try, why_not_split
from dtree_core.trees.search.frontier import has_waiting, next_node
from dtree_core.trees.search.partition import gather_rows, partition
from dtree_core.trees.search.scoring import score_feature
from dtree_core.trees.search.splitting import split_node
from dtree_core.trees.search.state import BuildState
from dtree_core.trees.search.stopping import stopping_rule

OPEN, CANDIDATE, SPLIT, LEAF = range(4)


@compilable
def grow(build: BuildState) -> Iterator[tuple[int, int]]:
    """TreeGenerate (Zhou, figure 4.2). Yields each step's kind and its node.

    The quoted comments are the lines of the pseudocode on screen, where the measure is gain. Nodes
    wait in a frontier instead of a recursion, so a tree can also grow by level, or best first.
    A feature that was split by value has one value below, so it never divides D again: A \\ {a*}.
    """
    nodes = build.tree.nodes
    while has_waiting(build):
        # "Grow(D): open a node for the rows D"
        node = next_node(build)

        # "if D is empty: a leaf, predicting as its parent"
        # "if the rows of D all agree: a leaf"
        # "if nothing divides D, or at a limit: a majority leaf"
        nodes[node]["reason"] = stopping_rule(build, node)
        if nodes[node]["reason"] != GO_ON:
            yield LEAF, node
            continue
        gather_rows(build, node)  # from here on, D is these rows
        yield OPEN, node

        # "for each feature a that divides D:"
        for feature in features_to_try(build, node):
            # "find the gain of its best subset or threshold"
            divides = score_feature(build, node, feature)  # fills in build.scores[feature]
            if divides:
                nodes[node]["n_candidates"] += 1
                yield CANDIDATE, node

        # "a* ← the feature of highest gain"
        winner = best_feature(build, build.scores)

        # Only now is it known whether anything divides D, and gains enough.
        nodes[node]["reason"] = why_not_split(build, node, winner)
        if nodes[node]["reason"] != GO_ON:
            yield LEAF, node
            continue

        # "for each branch v of a*: Grow(Dᵛ)"
        split_node(build, node, winner)  # writes down the question that the node asks
        partition(build, node)  # sends D down to new children, which then wait
        yield SPLIT, node


@entry_point
def advance(build: BuildState, most_cells: int) -> None:
    """Grow at least one node, and stop after about so much work or when an array is full.

    A cell is one row of one column, searched once. The generator keeps all its state in `build`, so
    the next call starts a new one that goes on from there.
    """
    counts = build.counts[0]
    enough = counts["n_cells"] + most_cells
    for kind, _ in grow(build):
        counts["n_cells"] += counts["n_here"] if kind == CANDIDATE else 1
        if kind in (SPLIT, LEAF) and (counts["n_cells"] >= enough or not has_capacity(build)):
            break
