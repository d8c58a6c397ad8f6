"""The state of a growing tree, in arrays that are made beforehand."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dtree_core.data.dataset import Floats, Ints
from dtree_core.trees.arrays import (
    ENTRY,
    NODE,
    NONE,
    SPLIT,
    Records,
    RowNumbers,
    TreeArrays,
    record_type,
)
from dtree_core.trees.search.rules import SearchRules
from dtree_core.trees.search.table import SortedTable

MAX_SURROGATES = 5  # rpart's maxsurrogate
SPLITS_A_NODE = 1 + MAX_SURROGATES
EXTRA_GROUPS = 2  # after a group for each branch: the divided rows, and those that stay at the node

# What a node needs until it is opened. Its rows are two ranges of the lists: its own, and those
# that it shares with its siblings because a missing value or fuzzy sets divide them.
WAITING = record_type(
    start=np.int64,
    end=np.int64,
    shared_start=np.int64,
    shared_end=np.int64,
    priority=np.float64,  # the lowest is opened first
    seed=np.uint64,  # in a forest
    more_leaves=np.int64,  # that its split would add, when growing best first
    line=np.int32,  # the split that holds its oblique line, or NONE
    forced_split=np.int32,  # or NONE
    pure=np.bool_,  # all its rows have one target
)
# How full the arrays are, and which node is open.
COUNTS = record_type(
    n_nodes=np.int64,
    n_splits=np.int64,
    n_entries=np.int64,
    n_listed=np.int64,  # how much of the lists is taken
    n_admitted=np.int64,  # nodes that have joined the frontier
    n_waiting=np.int64,
    n_opened=np.int64,
    n_leaves=np.int64,
    n_cells=np.int64,  # searched so far
    most_branches=np.int64,  # that one split can have
    most_entries=np.int64,
    most_gathered=np.int64,  # the most rows of any node that shares some
    # The open node:
    node=np.int64,
    start=np.int64,
    n_here=np.int64,  # its number of rows
    tolerance=np.float64,  # scores this close tie
    average_gain=np.float64,
)
# A feature's best split at the open node.
SCORE = record_type(
    gain=np.float64,
    score=np.float64,  # the gain, or its ratio
    bits=np.float64,  # J48's MDL correction to its gain
    min_rows=np.float64,  # that a branch needs
    cut=np.int64,  # the number of its best cut
    n_cuts=np.int64,
    n_branches=np.int64,  # of each cut, not counting empty ones
    degrees=np.int64,  # of freedom, under χ²
    tried=np.bool_,
    divides=np.bool_,  # it has two values here, so it divides the rows and is a candidate
    known_pure=np.bool_,  # it would be one, but the rows that have a value all have one target
    allowed=np.bool_,  # it has a split that the rules allow
    averaged=np.bool_,  # its gain is part of the average, if features must reach one
    eligible=np.bool_,  # it is allowed, and reaches that average
    best=np.bool_,  # the winner, or one that ties with it
)
VALUE = record_type(code=np.int64, size=np.float64, place=np.int64)

NO_CUT, TOO_SMALL, ALLOWED = range(3)


class RowLists(NamedTuple):
    """The waiting nodes' rows. A range holds the same rows in every list."""

    by_column: RowNumbers  # [column, place]: sorted by that column
    rows: RowNumbers
    shares: Floats  # how much of each of `rows` is there


class CutBuffers(NamedTuple):
    """The cuts of the feature that was scored last."""

    states: NDArray[np.uint8]  # NO_CUT, TOO_SMALL or ALLOWED
    # Of each cut's branches, one after another:
    impurities: Floats
    weights: Floats  # these two only if a rule asks for them
    sizes: Floats
    tallies: Floats  # [branch, class], but only for a scoreboard or for χ²


class NodeRows(NamedTuple):
    """The open node's rows, by their numbers in the table."""

    targets: Floats  # a number is measured from the node's mean
    weights: Floats
    sizes: Floats


class Scratch(NamedTuple):
    """Working arrays, whose contents last only within one step."""

    features: Ints  # in the order in which they are tried
    # To score a feature:
    left: Floats  # the tally of a cut's left branch
    right: Floats
    left_terms: Floats  # each class's term in that branch's impurity
    right_terms: Floats
    whole: Floats  # the tally of all the branches
    values: Records  # a column's categories that are here
    value_tallies: Floats  # [value or fuzzy set, class]
    value_order: RowNumbers
    set_sizes: Floats  # of each fuzzy set
    line_keys: Floats  # each row's place along an oblique line
    line_rows: RowNumbers  # sorted by that place
    # To partition:
    groups: RowNumbers  # where the split sends each row
    edges: Ints  # where each group starts, and where the last one ends
    next_places: Ints  # where each group's next row goes
    moved_rows: RowNumbers
    row_shares: Floats
    missing: Records  # one node, for the rows that have no value


class BuildState(NamedTuple):
    """All that the builder reads and writes."""

    table: SortedTable
    rules: SearchRules
    tree: TreeArrays
    waiting: Records  # one for each node
    frontier: Ints  # a heap of nodes
    lists: RowLists
    scores: Records  # one for each feature, at the open node
    here: NodeRows  # at the open node
    cuts: CutBuffers
    scratch: Scratch
    counts: Records  # one record of COUNTS, in an array so that compiled code can change it


def root_lists(table: SortedTable) -> RowLists:
    """The root's rows: all of them, or those that a forest's tree has drawn."""
    drawn = table.copies > 0
    rows = np.flatnonzero(drawn).astype(np.uint32)
    if drawn.all():
        return RowLists(table.order.copy(), rows, np.ones(len(rows)))
    by_column = table.order.compress(drawn.take(table.order).ravel()).reshape(-1, len(rows))
    return RowLists(by_column, rows, np.ones(len(rows)))


def _new_scratch(table: SortedTable, width: int, n_values: int, most_branches: int) -> Scratch:
    n_rows, n_edges = len(table.targets), most_branches + EXTRA_GROUPS + 1
    left, right, left_terms, right_terms, whole = np.empty((5, width))
    return Scratch(
        features=np.arange(len(table.features)),
        left=left,
        right=right,
        left_terms=left_terms,
        right_terms=right_terms,
        whole=whole,
        values=np.empty(n_values, VALUE),
        value_tallies=np.empty((max(n_values, 3), width)),
        value_order=np.empty(n_values, np.uint32),
        set_sizes=np.empty(most_branches),
        line_keys=np.empty(n_rows),
        line_rows=np.empty(n_rows, np.uint32),
        groups=np.empty(n_rows, np.uint32),
        edges=np.empty(n_edges, np.intp),
        next_places=np.empty(n_edges, np.intp),
        moved_rows=np.empty(n_rows + 1, np.uint32),
        row_shares=np.empty(n_rows),
        missing=np.zeros(1, NODE),
    )


def new_build(table: SortedTable, rules: SearchRules, lists: RowLists, n_nodes: int) -> BuildState:
    """A state with room for so many nodes. Its root has the listed rows, and is not yet tallied."""
    n_table, n_rows, width = len(table.targets), len(lists.rows), rules.n_classes or 3
    n_labels, n_features = int(table.features["n_labels"].max()), len(table.features)
    n_values = min(n_labels, n_rows) + 1  # and the missing ones
    most_branches = max(n_labels, 3)
    most_entries = SPLITS_A_NODE * (n_labels + 4) + n_features
    n_cuts = max(n_rows * (2 if rules.missing_to_a_side else 1), len(table.subsets), 2)
    n_nodes += most_branches
    tree = TreeArrays(
        np.zeros(n_nodes, NODE),
        np.zeros((n_nodes, width)),
        np.zeros(n_nodes // 2 + SPLITS_A_NODE, SPLIT),
        np.zeros(2 * most_entries, ENTRY),
    )
    cuts = CutBuffers(
        np.empty(n_cuts, np.uint8),
        np.empty(2 * n_cuts),
        np.empty(2 * n_cuts),
        np.empty(2 * n_cuts),
        np.empty((2 * n_cuts if rules.chi_square else 0, width)),
    )
    scratch = _new_scratch(table, width, n_values, most_branches)
    counts, waiting = np.zeros(1, COUNTS), np.zeros(n_nodes, WAITING)
    counts[["n_nodes", "n_leaves", "n_listed"]] = 1, 1, n_rows
    counts[["most_branches", "most_entries"]] = most_branches, most_entries
    tree.nodes[:1][["parent", "split", "id", "n_leaves"]] = NONE, NONE, NONE, 1
    waiting[:1][["end", "line", "forced_split"]] = n_rows, NONE, NONE
    frontier, scores = np.empty(n_nodes, np.intp), np.zeros(n_features, SCORE)
    here = NodeRows(np.empty(n_table), np.empty(n_table), np.empty(n_table))
    return BuildState(
        table, rules, tree, waiting, frontier, lists, scores, here, cuts, scratch, counts
    )
