"""A tree that someone grows by choosing its splits, and how each choice compares."""

from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum

import numpy as np

from dtree_core.data.dataset import Dataset
from dtree_core.trees.algorithm import Algorithm, Force
from dtree_core.trees.growth import Growth
from dtree_core.trees.nodes import Node, nodes_under
from dtree_core.trees.scoreboard import Candidate, Scoreboard, Scoreboards
from dtree_core.trees.spelling import finite_cut
from dtree_core.trees.splits import BySubset, ByThreshold, Split
from dtree_core.trees.steps import Detail, Kind
from dtree_core.trees.tree import Tree

MOST_CUTS = 40  # in a list to choose from
Cut = float | tuple[int, ...] | None


class Standing(StrEnum):
    BEST = "best"
    TIED = "tied"
    TIED_CUT = "tied_cut"  # it ties within its column on gain, and would win with another ratio
    OTHER_CUT = "other_cut"  # the right column, cut in the wrong place
    RULED_OUT = "ruled_out"
    BELOW_AVERAGE = "below_average"
    BEATEN = "beaten"

    @property
    def right(self) -> bool:
        return self in (Standing.BEST, Standing.TIED, Standing.TIED_CUT)


def standing(board: Scoreboard, choice: Candidate) -> Standing:
    contest, column = board.contest, choice.split.column
    if any(tie.split == choice.split for tie in board.ties):
        return Standing.TIED if board.ties[1:] else Standing.BEST
    if not (choice.allowed and contest.allowed[column]):
        return Standing.RULED_OUT
    if contest.best[column]:
        options = board.alternatives(board.columns.index(column))
        if all(options[part].split != choice.split for part in options.tied):
            return Standing.OTHER_CUT
        rivals = np.delete(contest.score * contest.eligible, column)
        if choice.measures["gain_ratio"] >= rivals.max(initial=0) - board.tolerance:
            return Standing.TIED_CUT
    return Standing.BEATEN if contest.eligible[column] else Standing.BELOW_AVERAGE


def cut_of(split: Split) -> Cut:
    """What a `Force` needs, besides the column, to name this split."""
    if isinstance(split, ByThreshold):
        return finite_cut(split.below)
    return split.groups[0] if isinstance(split, BySubset) else None


def listed_cuts(board: Scoreboard, column: int) -> list[Split]:
    """A column's splits in their own order. Of too many, an even spread that has the best in it."""
    options = board.alternatives(board.columns.index(column))
    if len(options) > MOST_CUTS:
        spread = np.linspace(0, len(options) - 1, MOST_CUTS - 1).astype(int).tolist()
        return [options[part].split for part in sorted({*spread, options.best})]
    # A cut that is there twice, with the gaps on either side, is listed once.
    forces = (Force((), column, cut_of(options[part].split)) for part in range(len(options)))
    return list(dict.fromkeys(found.split for found in map(board.find, forces) if found))


class Turn:
    """The builder, stopped at the first split that has not been chosen. If none is, no `board`."""

    def __init__(self, data: Dataset, algorithm: Algorithm, forces: Sequence[Force]) -> None:
        growth = Growth.of(data, replace(algorithm, forces=tuple(forces)))
        splits = (step.node for step in growth.steps(Detail.NODE) if step.kind is Kind.SPLIT)
        node = next((node for node in splits if not node.forced), None)
        self.board = Scoreboards(growth.tree, growth.table).at(node) if node else None
        self.tree, self.here = _so_far(growth.tree, node)


def _so_far(tree: Tree, current: Node | None) -> tuple[Tree, Node]:
    """A copy that holds nothing of the splits still to be chosen, and the current node in it."""
    here = root = replace(tree.root)
    stack, number = [(tree.root, root)], 0
    while stack:
        old, new = stack.pop()
        new.id, number = number, number + 1
        here = new if old is current else here
        if old.split and not old.forced:
            new.split, new.children = None, ()
        new.children = [replace(child, parent=new) for child in new.children]
        stack.extend(zip(old.children, new.children, strict=False))
    return replace(tree, nodes=nodes_under(root)), here
