"""What a visitor has set for Beyond's forest and boosting. Each is a part of the link."""

from typing import NamedTuple

from dtree_core.analysis.ensembles import Plan
from dtree_core.trees.options import VALIDATION_SHARE, Range


class Many(NamedTuple):
    trees: int = Plan.trees
    offered: int = 0  # columns a node; 0 is the usual number
    rate: float = Plan.learning_rate
    depth: int = 2  # four leaves fit the panel
    held_out: int = round(100 * VALIDATION_SHARE)  # per cent
    row: int = 1  # the one that is followed, by its number in the table
    output: int = 1  # the class whose trees are shown
    beside: int = 0  # 1 for the maps, in place of the steps


BOUNDS = {
    "trees": Range(1, 500),
    "offered": Range(1),
    "rate": Range(0.01, 1.0),
    "depth": Range(1, 8),
    "held_out": Range(0, 90),
    "row": Range(1),
    "output": Range(1),
    "beside": Range(0, 1),
}
