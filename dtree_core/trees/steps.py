"""The steps of growing and pruning a tree."""

from enum import Enum, StrEnum
from typing import NamedTuple

from dtree_core.trees.nodes import Node
from dtree_core.trees.pruning.pruner import Pruner, Verdict


class StepKind(StrEnum):
    OPEN = "open"
    CANDIDATE = "candidate"
    SPLIT = "split"
    LEAF = "leaf"
    GROWN = "grown"  # if pruning follows
    KEEP = "keep"
    CUT = "cut"
    RAISE = "raise"
    DONE = "done"


class Detail(Enum):
    """Whether each candidate split is a step of its own."""

    NODE = "node"
    CANDIDATE = "candidate"


class TreeStep(NamedTuple):
    """One step of growing or pruning. A growing step's scores come from `Scoreboards`."""

    number: int
    kind: StepKind
    node: Node
    candidate: int | None = None  # its place on the node's scoreboard
    part: int | None = None  # one of that column's thresholds or subsets, instead of its best
    pruner: Pruner | None = None  # with its verdict, on a pruning step
    verdict: Verdict | None = None

    @property
    def is_whole_tree(self) -> bool:
        """Whether the step is about the grown or the finished tree, and not one node."""
        return self.kind in (StepKind.GROWN, StepKind.DONE)
