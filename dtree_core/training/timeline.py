"""Every step of a training, numbered, so that the player can jump to any of them."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from dtree_core.data.dataset import Dataset
from dtree_core.training.single_tree import GrownTree, Training
from dtree_core.trees.algorithm import Algorithm, Order
from dtree_core.trees.cancellation import Progress, no_progress
from dtree_core.trees.nodes import Node
from dtree_core.trees.pruning.pruned_tree import PrunedTree
from dtree_core.trees.scoreboard import Candidate
from dtree_core.trees.steps import StepKind, TreeStep

STRIDES = ("threshold", "candidate", "node", "level")  # how far one key press goes
PRUNING_STRIDES = ("major", "candidate")  # the same on Prune, where a candidate is any verdict
MAJOR_CUTS = 9  # about so many presses lead through a pruning, however many cuts it makes


class Timeline:
    """Making one grows and prunes the whole tree."""

    def __init__(
        self, grown: GrownTree, algorithm: Algorithm, progress: Progress = no_progress
    ) -> None:
        growing_steps = grown.steps()
        self.tree, self.boards = grown.tree, grown.boards
        self.training = Training(grown, algorithm, progress)
        self.n_growth_steps = grown.builder.n_steps
        self.pruning_steps = list(self.training.pruning_steps())
        self.raises = [step.number for step in self.pruning_steps if step.kind is StepKind.RAISE]
        self._steps = growing_steps + self.pruning_steps  # candidates' steps are made on demand
        self._numbers = [step.number for step in self._steps]
        self.last = self._numbers[-1]
        decided = (StepKind.SPLIT, StepKind.LEAF)
        self.nodes = [step.node for step in self._steps if step.kind in decided]  # by id
        self.leaves = [node for node in self.nodes if not node.children]
        level_ends = [a for a, b in pairwise(self.nodes) if a.depth != b.depth] + self.nodes[-1:]
        self.cuts = [step for step in self.pruning_steps if step.kind is StepKind.CUT]
        self._stops = {
            "node": [
                0,
                *map(_last_step, self.nodes),
                *(step.number for step in self.pruning_steps),
            ],
            "level": [0, *map(_last_step, level_ends), self.n_growth_steps, self.last],
            "major": sorted({0, self.n_growth_steps, *self._major_cuts(), self.last}),
        }
        self._made_at = np.array([n.parent.last_step if n.parent else -1 for n in self.nodes])

    @property
    def has_minor_cuts(self) -> bool:
        return len(self.cuts) > MAJOR_CUTS + 3 and not self.training.algorithm.pruner.top_down

    def _major_cuts(self) -> list[int]:
        """The cuts at which the tree has shrunk by a steady factor, or to its final size."""
        if not self.has_minor_cuts:
            return [step.number for step in self.pruning_steps]
        removed = np.cumsum([step.verdict.leaves - 1 for step in self.cuts if step.verdict])
        left = np.maximum(self.tree.n_leaves - removed, 1)
        sizes = np.geomspace(self.tree.n_leaves, left[-1], MAJOR_CUTS)[1:].round()
        chosen, _ = self.training.pruned.size()
        places = np.searchsorted(-left, [-chosen, *-sizes]).clip(max=len(left) - 1)
        return [self.cuts[place].number for place in places]

    @classmethod
    def of(cls, data: Dataset, algorithm: Algorithm) -> "Timeline":
        return cls(GrownTree(data, algorithm), algorithm)

    def step(self, number: int, part: int | None = None) -> TreeStep:
        """The step of that number, or the nearest that there is."""
        number = min(max(number, 0), self.last)
        step = self._steps[bisect_right(self._numbers, number) - 1]
        if step.number == number:
            return step
        step = TreeStep(number, StepKind.CANDIDATE, step.node, number - step.number - 1)
        if part is not None and (n := self._n_parts(step)):
            return step._replace(part=min(max(part, 0), n - 1))
        return step

    def after(self, step: TreeStep, stride: str) -> TreeStep | None:
        """The next step, or None. A column's thresholds come before the step with its best."""
        if step.number == self.last:
            return None
        if stops := self._stops.get(stride):
            return self.step(stops[bisect_right(stops, step.number)])
        if stride == "candidate":
            return self.step(step.number + 1)
        if step.part is None:
            return self.step(step.number + 1, 0)
        has_more = step.part + 1 < self._n_parts(step)
        return self.step(step.number, step.part + 1 if has_more else None)

    def before(self, step: TreeStep, stride: str) -> TreeStep | None:
        """The previous step, or None."""
        if step.number == 0:
            return None
        if stops := self._stops.get(stride):
            return self.step(stops[bisect_left(stops, step.number) - 1])
        part = self._n_parts(step) if step.part is None else step.part
        if stride == "threshold" and part:
            return self.step(step.number, part - 1)
        return self.step(step.number - 1)

    def waiting(self, step: TreeStep) -> list[int]:
        """The nodes made but not yet opened, in the order in which they will be."""
        later = step.node.id + 1
        return (np.flatnonzero(self._made_at[later:] <= step.number) + later).tolist()

    def after_step(self, number: int) -> PrunedTree:
        """The tree as that step leaves it."""
        return self.training.pruned.before(number + 1)

    def level_ended_by(self, step: TreeStep) -> list[Node]:
        """When growing level by level, the nodes of the level that a step ends, if any."""
        node, algorithm = step.node, self.tree.algorithm
        by_level = algorithm.order is Order.LEVEL and not algorithm.limits.max_leaf_nodes
        ends_level = step.number == node.last_step and step.number in self._stops["level"]
        if by_level and node.depth and ends_level:
            return [other for other in self.nodes if other.depth == node.depth]
        return []

    def node_at(self, address: Sequence[int]) -> Node:
        """The node that some branches lead to, or as far as they go."""
        node = self.tree.root
        for number in address:
            node = node.child(number) or node
        return node

    @cached_property
    def root_ties(self) -> list[Candidate]:
        """If several columns tie for the root, the best split of each, the winner first."""
        if not self.tree.root.split:
            return []
        board = self.boards.at(self.tree.root)
        best, winner = board.feature_scores.best, board.feature_scores.winner
        tied = [candidate for candidate in board.candidates if best[candidate.split.column]]
        return sorted(tied, key=lambda tie: tie.split.column != winner) if len(tied) > 1 else []

    def leaves_by(self, step: TreeStep) -> int:
        """How many leaves have been made, up to and including a step."""
        return bisect_right(self.leaves, step.number, key=_last_step)

    def _n_parts(self, step: TreeStep) -> int:
        return 0 if step.candidate is None else self.boards.at(step.node).n_parts(step.candidate)


def _last_step(node: Node) -> int:
    return node.last_step
