"""A grown tree's steps, to jump about in."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from dtree_core.training.single_tree import GrownTree, Training
from dtree_core.trees.algorithm import Algorithm, Order
from dtree_core.trees.cancellation import Progress
from dtree_core.trees.nodes import Node
from dtree_core.trees.pruning.pruned_tree import PrunedTree
from dtree_core.trees.scoreboard import Candidate
from dtree_core.trees.steps import StepKind, TreeStep

STRIDES = ("threshold", "candidate", "node", "level")


class Timeline:
    def __init__(
        self, grown: GrownTree, algorithm: Algorithm, progress: Progress | None = None
    ) -> None:
        growing = grown.steps
        self.training = Training(grown, algorithm, progress)
        self.pruning = list(self.training.pruning_steps())
        self._steps = growing + self.pruning
        self.tree, self.boards, self.n_growth_steps = (
            grown.builder.tree,
            grown.boards,
            grown.builder.n_steps,
        )
        self.raises = [step.number for step in self.pruning if step.kind is StepKind.RAISE]
        self._numbers = [step.number for step in self._steps]
        self.last = self._numbers[-1]

        self.nodes = [
            step.node for step in self._steps if step.kind in (StepKind.SPLIT, StepKind.LEAF)
        ]
        self.leaves = [node for node in self.nodes if not node.children]
        ends = [a for a, b in pairwise(self.nodes) if a.depth != b.depth] + self.nodes[-1:]
        self._stops = {
            "node": [0, *map(_last_step, self.nodes), *map(_number, self.pruning)],
            "level": [0, *map(_last_step, ends), self.n_growth_steps, self.last],
        }
        self._born = np.array([node.parent.last_step if node.parent else -1 for node in self.nodes])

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
        """One press forward. A column's thresholds come before the step that shows its best."""
        if step.number == self.last:
            return None
        if stops := self._stops.get(stride):
            return self.step(stops[bisect_right(stops, step.number)])
        if stride == "candidate":
            return self.step(step.number + 1)
        if step.part is None:
            return self.step(step.number + 1, 0)
        return self.step(
            step.number, step.part + 1 if step.part + 1 < self._n_parts(step) else None
        )

    def before(self, step: TreeStep, stride: str) -> TreeStep | None:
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
        return (np.flatnonzero(self._born[later:] <= step.number) + later).tolist()

    def after_step(self, number: int) -> PrunedTree:
        return self.training.pruned.before(number + 1)

    def level_ended_by(self, step: TreeStep) -> list[Node]:
        """When growing level by level, the nodes of the level under the root that a step ends."""
        node, algorithm = step.node, self.tree.algorithm
        by_level = algorithm.order is Order.LEVEL and not algorithm.limits.max_leaf_nodes
        if by_level and node.depth and node.last_step == step.number in self._stops["level"]:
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
        return bisect_right(self.leaves, step.number, key=_last_step)

    def _n_parts(self, step: TreeStep) -> int:
        return 0 if step.candidate is None else self.boards.at(step.node).n_parts(step.candidate)


def _number(step: TreeStep) -> int:
    return step.number


def _last_step(node: Node) -> int:
    return node.last_step
