"""What happens to a tree, one thing at a time."""

from enum import Enum, StrEnum
from typing import NamedTuple

from dtree_core.data.dataset import Floats, Ints
from dtree_core.trees.nodes import Node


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
    NODE = "node"
    CANDIDATE = "candidate"


class Judged(NamedTuple):
    """Some of the n validation rows that reach a node, with their losses either way."""

    indices: Ints
    kept: Floats
    cut: Floats
    n: int


class Verdict(NamedTuple):
    """What a pruner makes of a subtree. The costs are in that pruner's own units."""

    method: str
    kind: StepKind  # keep, cut or raise
    node: Node
    as_leaf: float
    as_subtree: float
    leaves: int
    bar: float = 0.0  # the method's third number: an α, or the cost of raising
    raised: Node | None = None  # what takes the node's place
    judged: Judged | None = None


class TreeStep(NamedTuple):
    """`Scoreboards` gives the arithmetic of a growing step to whoever looks."""

    number: int
    kind: StepKind
    node: Node
    candidate: int | None = None  # its place on the node's scoreboard
    part: int | None = None  # one of that column's thresholds or subsets, instead of its best
    verdict: Verdict | None = None
