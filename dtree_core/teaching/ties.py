"""Finds the near ties that would leave a tree grown by hand with more than one right answer."""

from dataclasses import dataclass

import numpy as np

from dtree_core.data.dataset import Floats
from dtree_core.explain.scores import GAIN
from dtree_core.trees.driver import TreeBuilder
from dtree_core.trees.scoreboard import Scoreboard, Scoreboards

MARGIN = 0.005  # what decides must be this far ahead, so that working to three decimals finds it


@dataclass(frozen=True)
class NearTie:
    columns: tuple[int, ...]  # that compete; none if it is a leaf's classes that tie


def has_clear_winner(scores: Floats) -> bool:
    return len(scores) < 2 or bool(np.diff(np.sort(scores))[-1] >= MARGIN)


def cut_gains(board: Scoreboard, place: int) -> Floats:
    """The gain of each threshold or subset of one candidate's column."""
    return board.alternatives(place).measures[GAIN[board.impurity]]


def _tie_at(board: Scoreboard) -> NearTie | None:
    """What rounding, or a rule for ties, could change about a node's split."""
    scores = board.feature_scores
    eligible = np.flatnonzero(scores.eligible)
    if not has_clear_winner(scores.score[eligible]):
        best_two = eligible[scores.score[eligible].argsort()[-2:]]
        return NearTie(tuple(sorted(best_two.tolist())))
    columns = [scores.winner]
    if scores.average is not None and len(board.columns) > 1:
        columns = board.columns  # cuts of equal gain can have different ratios
        for column in columns:
            if abs(scores.gain[column] - scores.average) < MARGIN:
                return NearTie((column,))
    for column in columns:
        if not has_clear_winner(cut_gains(board, board.columns.index(column))):
            return NearTie((column,))
    return None


def n_splits(builder: TreeBuilder) -> int:
    return sum(bool(node.split) for node in builder.finish().root.walk())


def near_tie(builder: TreeBuilder) -> NearTie | None:
    """A near tie in the finished tree, if it has any."""
    tree = builder.finish()
    nodes, boards = list(tree.root.walk()), Scoreboards(tree, builder.table)
    if not all(has_clear_winner(node.prediction_node.tally) for node in nodes if not node.split):
        return NearTie(())
    splits = [node for node in nodes if node.split]
    splits.sort(key=lambda node: node.weight)  # small nodes are the likeliest to tie
    return next((tie for node in splits if (tie := _tie_at(boards.at(node)))), None)
