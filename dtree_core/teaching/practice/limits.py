"""Which trees a practice file can hold, and which of their splits it offers."""

from collections import Counter

from dtree_core.data.notes import Refusal
from dtree_core.teaching.manual_growth import MAX_CUTS, cut_of, listed_cuts
from dtree_core.training.timeline import Timeline
from dtree_core.trees.algorithm import ForcedSplit
from dtree_core.trees.cancellation import checkpoint
from dtree_core.trees.nodes import Node
from dtree_core.trees.scoreboard import Candidate, Scoreboard

# Each limit is on the splits of all the nodes together.
MAX_BEST_SPLITS = 250  # one for each feature at each node; a tree with more is refused
MAX_TO_CHECK = 250  # thresholds and subsets; with more, only each feature's best is offered
MAX_TO_CHOOSE = 600  # the same for choosing, where a split has no questions and costs less


def searched_nodes(timeline: Timeline) -> list[Node]:
    """The nodes at which features were compared, in the order of growth."""
    return [node for node in timeline.nodes if node.n_candidates]


def n_best_splits(timeline: Timeline) -> int:
    return sum(node.n_candidates for node in timeline.nodes)


def deepest_to_practise(timeline: Timeline) -> int:
    """The greatest depth limit under which the tree fits in a file."""
    by_depth = Counter[int]()
    for node in timeline.nodes:
        by_depth[node.depth] += node.n_candidates
    total = 0
    for depth in range(len(by_depth)):
        total += by_depth[depth]
        if total > MAX_BEST_SPLITS:
            return depth
    return len(by_depth)


def check_practice(timeline: Timeline) -> None:
    """Refuse a tree that cannot be practised, or that is too large."""
    algorithm, root = timeline.training.algorithm, timeline.tree.root
    if algorithm.splits == "oblique":
        raise Refusal("no_view.practise")
    if algorithm.bag:
        raise Refusal("practice.forest")
    if algorithm.forces:
        raise Refusal("practice.forced")
    if not root.split:
        raise Refusal("practice.no_split")
    if root.n_candidates > MAX_BEST_SPLITS:
        raise Refusal("practice.too_wide", n=root.n_candidates, most=MAX_BEST_SPLITS)
    if (n := n_best_splits(timeline)) > MAX_BEST_SPLITS:
        depth = deepest_to_practise(timeline)
        raise Refusal("practice.too_long", n=n, most=MAX_BEST_SPLITS, depth=depth)


def cut_counts(timeline: Timeline) -> list[int]:
    """For each feature at each node, how many thresholds or subsets it has."""
    counts = []
    for node in searched_nodes(timeline):
        checkpoint()
        board = timeline.boards.at(node)
        counts += [len(board.alternatives(place)) for place in range(len(board.columns))]
    return counts


def n_listed(counts: list[int]) -> int:
    """How many of those thresholds and subsets the lists would have."""
    return sum(min(count, MAX_CUTS) for count in counts)


def offered_splits(board: Scoreboard, column: int, every_cut: bool) -> list[Candidate]:
    """A feature's splits as the screen lists them, or only its best."""
    best = board.candidates[board.columns.index(column)]
    if not every_cut:
        return [best]
    offered = []
    for cut in dict.fromkeys(map(cut_of, listed_cuts(board, column))):
        found = best if cut == cut_of(best.split) else board.find(ForcedSplit((), column, cut))
        if found:
            offered.append(found)
    return offered
