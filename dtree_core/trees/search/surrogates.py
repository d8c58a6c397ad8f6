"""Surrogate splits, as rpart's manual describes them (Therneau and Atkinson, section 5.2).

A surrogate is the split of another column that best predicts which branch a row takes. It is
kept if it beats sending every row to the larger branch.
"""

from dtree_core.trees.arrays import NONE, SUBSETS
from dtree_core.trees.compilation.compilable import compilable, inlined
from dtree_core.trees.conventions import TIE
from dtree_core.trees.routing import larger_branch, position
from dtree_core.trees.search.records import add_entry, new_split, write_cut
from dtree_core.trees.search.scoring import sorted_node_rows
from dtree_core.trees.search.state import MAX_SURROGATES, NO_CUT, BuildState
from dtree_core.trees.search.table import CATEGORIES
from dtree_core.trees.search.thresholds import mark_thresholds

MIN_ROWS = 2  # that a threshold sends each way; and, oddly, that a subset must get wrong


@compilable
def add_surrogates(build: BuildState, node: int) -> None:
    """Write the best few surrogates after the node's split, which must be the last one written."""
    index, scores = build.tree.nodes[node]["split"], build.scores
    split = build.tree.splits[index]
    left, right, left_is_higher = _use_branches_as_targets(build, index)
    split["missing_branch"], split["missing_to_larger"] = larger_branch(left, right), True

    # The node's scores are no longer needed, so they hold the agreements.
    for column in range(len(build.table.values)):
        scores[column]["score"] = 0.0
        if column != split["column"]:
            agreed = _search(build, node, column, left_is_higher, False)
            scores[column]["score"] = agreed / (left + right)
    for _ in range(MAX_SURROGATES):
        best = 0
        for column in range(len(build.table.values)):
            if scores[column]["score"] > scores[best]["score"] + TIE:
                best = column
        if scores[best]["score"] <= max(left, right) / (left + right) + TIE:
            break
        _search(build, node, best, left_is_higher, True)
        split["n_surrogates"] += 1
        build.tree.splits[index + split["n_surrogates"]]["agreement"] = scores[best]["score"]
        scores[best]["score"] = 0.0


@inlined
def _use_branches_as_targets(build: BuildState, split: int) -> tuple[float, float, bool]:
    """Make each row's branch its target. A row that has none counts for nothing.

    Returns each branch's weight, and whether the left one has the higher mean.
    """
    counts, here = build.counts[0], build.here
    left = right = left_total = right_total = 0.0
    for place in range(counts["start"], counts["start"] + counts["n_here"]):
        row = build.lists.rows[place]
        here.targets[row] = position(build.tree, split, build.table.values, row, NONE)
        if here.targets[row] == NONE:
            here.weights[row] = here.sizes[row] = 0.0
        elif here.targets[row] == 0:
            left += here.weights[row]
            left_total += here.weights[row] * build.table.targets[row]
        else:
            right += here.weights[row]
            right_total += here.weights[row] * build.table.targets[row]
    return left, right, left_total * right > right_total * left


@compilable
def _search(build: BuildState, node: int, column: int, left_is_higher: bool, write: bool) -> float:
    """The weight of the rows that the column's best surrogate gets right."""
    keys, rows, n_known = sorted_node_rows(build, column)
    here = build.here
    if n_known == 0:
        return 0.0
    weight = size = lead = 0.0  # the lead is the left branch's weight less the right one's
    for i in range(n_known):
        row = rows[i]
        weight, size = weight + here.weights[row], size + here.sizes[row]
        lead += here.weights[row] * (1 - 2 * here.targets[row])
    if build.table.features[column]["kind"] == CATEGORIES:
        usually_left = left_is_higher if abs(lead) <= TIE * weight else lead > 0
        return _by_subset(build, column, usually_left, write)

    no_ties = build.table.features[column]["no_ties"]
    mark_thresholds(build.cuts, build.rules, here.weights, keys, rows[:n_known], no_ties)
    best, flipped, most = NONE, False, 0.0
    low_size, same = 0.0, (weight - lead) / 2  # `same` is right if low values go left
    for cut in range(n_known - 1):
        row = rows[cut]
        low_size += here.sizes[row]
        same += here.weights[row] * (1 - 2 * here.targets[row])
        agreed = max(same, weight - same)
        enough = min(low_size, size - low_size) >= MIN_ROWS
        if agreed > most + TIE * weight and enough and build.cuts.states[cut] != NO_CUT:
            best, flipped, most = cut, agreed > same, agreed
    if write:
        write_cut(build, node, column, best)
        build.tree.splits[build.counts[0]["n_splits"] - 1]["flipped"] = flipped
    return most


@inlined
def _by_subset(build: BuildState, column: int, usually_left: bool, write: bool) -> float:
    """Each value goes where most of its rows go.

    On a tie, where most of the column's rows go; failing that, to the branch of the higher mean.
    """
    codes, rows, n_known = sorted_node_rows(build, column)
    here = build.here
    split = new_split(build, SUBSETS, column) if write else build.tree.splits[0]
    agreed = wrong = left = right = n_left = n_right = 0.0
    for i in range(n_known):
        row = rows[i]
        if here.targets[row] == 0:
            left, n_left = left + here.weights[row], n_left + here.sizes[row]
        else:
            right, n_right = right + here.weights[row], n_right + here.sizes[row]
        if i + 1 < n_known and codes[rows[i + 1]] == codes[rows[i]]:
            continue
        goes_left = usually_left if abs(left - right) <= TIE * left else left > right
        agreed += max(left, right)
        wrong += n_right if goes_left else n_left
        if write and n_left + n_right > 0:
            add_entry(build, split, int(codes[rows[i]]), 0.0 if goes_left else 1.0)
        left = right = n_left = n_right = 0.0
    return agreed if wrong >= MIN_ROWS else 0.0
