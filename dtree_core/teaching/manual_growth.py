"""A tree that a student grows by choosing its splits, and how each choice ranks."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import StrEnum

import numpy as np

from dtree_core.data.dataset import Dataset, evenly_spaced
from dtree_core.trees.algorithm import Algorithm, ForcedSplit
from dtree_core.trees.driver import TreeBuilder
from dtree_core.trees.nodes import Node, nodes_under
from dtree_core.trees.option_parsing import finite_cut
from dtree_core.trees.scoreboard import Candidate, Scoreboard, Scoreboards
from dtree_core.trees.splits import BySubset, ByThreshold, Split
from dtree_core.trees.steps import Detail, StepKind
from dtree_core.trees.tree import Tree

MAX_CUTS = 40  # in a list to choose from
Cut = float | tuple[int, ...] | None


class ChoiceRank(StrEnum):
    BEST = "best"
    TIED = "tied"
    TIED_CUT = "tied_cut"  # it ties within its column on gain, and would win with another ratio
    OTHER_CUT = "other_cut"  # the right column, cut in the wrong place
    RULED_OUT = "ruled_out"
    BELOW_AVERAGE = "below_average"
    BEATEN = "beaten"

    @property
    def right(self) -> bool:
        return self in (ChoiceRank.BEST, ChoiceRank.TIED, ChoiceRank.TIED_CUT)


def rank_choice(board: Scoreboard, choice: Candidate) -> ChoiceRank:
    results, column = board.feature_scores, choice.split.column
    if any(tie.split == choice.split for tie in board.ties):
        return ChoiceRank.TIED if len(board.ties) > 1 else ChoiceRank.BEST
    if not (choice.allowed and results.allowed[column]):
        return ChoiceRank.RULED_OUT
    if results.best[column]:
        splits = board.alternatives(board.columns.index(column))
        if all(splits[part].split != choice.split for part in splits.tied):
            return ChoiceRank.OTHER_CUT
        others = np.delete(results.score * results.eligible, column)
        if choice.measures["gain_ratio"] >= others.max(initial=0) - board.tolerance:
            return ChoiceRank.TIED_CUT
    return ChoiceRank.BEATEN if results.eligible[column] else ChoiceRank.BELOW_AVERAGE


def cut_of(split: Split) -> Cut:
    """What a `ForcedSplit` needs, besides the column, to name this split."""
    if isinstance(split, ByThreshold):
        return finite_cut(split.below)
    return split.groups[0] if isinstance(split, BySubset) else None


def listed_cuts(board: Scoreboard, column: int) -> list[Split]:
    """A column's splits in their own order. Of too many, an even spread that has the best in it."""
    splits = board.alternatives(board.columns.index(column))
    if len(splits) > MAX_CUTS:
        spread = evenly_spaced(len(splits), MAX_CUTS - 1).tolist()
        return [splits[part].split for part in sorted({*spread, splits.best})]
    # A cut that is there twice, with the missing values on either side, is listed once.
    forces = (ForcedSplit((), column, cut_of(splits[part].split)) for part in range(len(splits)))
    return list(dict.fromkeys(found.split for found in map(board.find, forces) if found))


class ManualGrowth:
    """The builder, stopped at the first split that is not yet chosen. If none is, no `board`."""

    def __init__(self, data: Dataset, algorithm: Algorithm, forces: Sequence[ForcedSplit]) -> None:
        builder = TreeBuilder.of(data, replace(algorithm, forces=tuple(forces)))
        splits = (step.node for step in builder.steps(Detail.NODE) if step.kind is StepKind.SPLIT)
        node = next((node for node in splits if not node.forced), None)
        self.board = Scoreboards(builder.tree, builder.table).at(node) if node else None
        self.tree, self.here = _so_far(builder.tree, node, _is_chosen_or_leaf)


def _is_chosen_or_leaf(node: Node) -> bool:
    return node.forced or not node.split


def tree_before(tree: Tree, current: Node) -> tuple[Tree, Node]:
    """A grown tree as it was before a node was split, and that node in it."""
    return _so_far(tree, current, lambda node: node.id < current.id)


def _so_far(
    tree: Tree, current: Node | None, is_decided: Callable[[Node], bool]
) -> tuple[Tree, Node]:
    """A copy that holds nothing of the splits still to be chosen, and the current node in it."""
    here = root = replace(tree.root)
    stack, number = [(tree.root, root)], 0
    while stack:
        old, new = stack.pop()
        new.id, number = number, number + 1
        here = new if old is current else here
        if not is_decided(old):
            new.split, new.reason, new.children = None, None, ()
        new.children = [replace(child, parent=new) for child in new.children]
        stack.extend(zip(old.children, new.children, strict=False))
    return replace(tree, nodes=nodes_under(root)), here
