"""Named ways to train a tree, and the comparison of two of them."""

import time
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Dataset
from dtree_core.data.notes import Refusal
from dtree_core.inspection.causes import Cause, find_cause
from dtree_core.inspection.tree_diff import NodePair, paired_nodes, same_partition
from dtree_core.training.out_of_fold import out_of_fold
from dtree_core.training.refit import refit
from dtree_core.training.timeline import Timeline
from dtree_core.trees.algorithm import Algorithm, Holdout
from dtree_core.trees.cancellation import Progress, no_progress
from dtree_core.trees.nodes import Node
from dtree_core.trees.options import Options
from dtree_core.trees.scoreboard import Candidate
from dtree_core.trees.splits import ByThreshold
from dtree_core.trees.steps import StepKind, TreeStep

PRESETS = {
    "id3": Options(algorithm="id3"),
    "c45": Options(algorithm="c45"),
    "cart": Options(algorithm="cart"),
    "weka": Options(like="weka"),
    "sklearn": Options(like="sklearn"),
    "rpart": Options(like="rpart"),
    "multiway-gini": Options(algorithm="id3", criterion="gini"),
    "cart-gain": Options(algorithm="cart", criterion="gain"),
    "cart-error": Options(algorithm="cart", criterion="error"),
    "weka-unpruned": Options(like="weka", prune="none"),
    "sklearn-entropy": Options(like="sklearn", criterion="gain"),
    "sklearn-ordinal": Options(like="sklearn", categories="ordinal"),
    "rpart-full": Options(like="rpart", min_samples_split=2, min_samples_leaf=1, cp=0.0),
}
MAX_TIES = 200  # nodes looked at for a tie, and splits looked at in one


def suitable_presets(data: Dataset) -> dict[str, Algorithm]:
    """The presets that suit a table. All are cross-validated on the same folds."""
    found = {}
    for name, options in PRESETS.items():
        try:
            found[name] = replace(options.resolve(data), holdout=Holdout())
        except Refusal:
            continue
    return found


class PresetTree:
    """A preset's tree on one table, with all its steps."""

    def __init__(self, name: str, data: Dataset, algorithm: Algorithm) -> None:
        self.name, self.data, self.algorithm = name, data, algorithm
        self.timeline = Timeline.of(data, algorithm)
        self.finished = self.timeline.training.pruned.tree()

    def deciding_step(self, node: Node | None = None) -> TreeStep:
        """The step that made a node what it is: its split, or a cut or raising. Else the last."""
        timeline = self.timeline
        if not node:
            return timeline.step(timeline.last)
        grown = timeline.nodes[node.id]
        if (grown.split, grown.weight) == (node.split, node.weight):
            return timeline.step(grown.last_step)
        above = {each.id for each in node.path()}
        for step in reversed(timeline.pruning_steps):
            if step.kind in (StepKind.CUT, StepKind.RAISE) and step.node.id in above:
                return step
        return timeline.step(timeline.last)

    def ties(self, node: Node) -> list[Candidate]:
        """The best splits at a node, if its own is one of them."""
        step = self.deciding_step(node)
        if step.kind is not StepKind.SPLIT:
            return []
        board = self.timeline.boards.at(step.node)
        return board.ties[:MAX_TIES] if board.took_a_best else []


class PresetSummary(NamedTuple):
    leaves: int
    depth: int
    loss: float  # the cross-validated mean
    seconds: float


def summarise(preset: PresetTree, progress: Progress = no_progress) -> PresetSummary:
    data, started = preset.data, time.perf_counter()
    tree = refit(data, preset.algorithm)
    seconds = time.perf_counter() - started
    loss = tree.mean_loss(data, out_of_fold(data, preset.algorithm, progress))
    return PresetSummary(tree.n_leaves, tree.depth, loss, seconds)


def _either_order(pair: NodePair) -> tuple[list[tuple[int, ...]], list[int]]:
    """A depth-first sort key that is the same whichever tree is named first."""
    return sorted([pair.a.address(), pair.b.address()]), np.sort(pair.rows.indices)[:10].tolist()


class Comparison:
    """Two presets' trees, `finished` or only grown, up to the first node where they differ."""

    def __init__(self, a: PresetTree, b: PresetTree, finished: bool) -> None:
        self.presets, self.finished = (a, b), finished
        self.trees = [r.finished if finished else r.timeline.tree for r in self.presets]
        self.agreed: list[NodePair] = []
        self.difference: NodePair | None = None
        walked: Iterable[NodePair] = paired_nodes(self.trees[0], self.trees[1], a.data.features)
        for pair in sorted(walked, key=_either_order) if finished else walked:
            if pair.differs:
                self.difference = pair
                break
            self.agreed.append(pair)

    def tied(self, pair: NodePair) -> list[bool]:
        """For each tree: did the other's split tie with its own?"""
        features = self.trees[0].prepared(self.presets[0].data.features)

        def ties_with(preset: PresetTree, own: Node, other: Node) -> bool:
            if pair.differs != "split" or not other.split:
                return False
            ties = preset.ties(own)
            return any(same_partition(tie.split, other.split, features, pair.rows) for tie in ties)

        return [
            ties_with(self.presets[0], pair.a, pair.b),
            ties_with(self.presets[1], pair.b, pair.a),
        ]

    def cause(self, progress: Progress = no_progress) -> Cause | None:
        """Of the difference, if there is one."""
        if not self.difference:
            return None
        a, b = self.presets
        at, pruned = self.difference, self.finished
        return find_cause(a.data, a.algorithm, b.algorithm, self.trees, at, pruned, progress)

    @cached_property
    def moved_threshold(self) -> NodePair | None:
        """The first node where they divide the rows alike, but print different thresholds."""
        for pair in self.agreed:
            a, b = pair.a.split, pair.b.split
            if (
                isinstance(a, ByThreshold)
                and isinstance(b, ByThreshold)
                and abs(a.threshold - b.threshold) > 1e-6 * abs(a.threshold)
            ):
                return pair
        return None

    @cached_property
    def arbitrary_tie(self) -> tuple[int, NodePair] | None:
        """The first tie on the way that the real program may break otherwise, and its side."""
        for pair in [pair for pair in self.agreed if pair.a.split][:MAX_TIES]:
            for side, (preset, node) in enumerate(zip(self.presets, (pair.a, pair.b), strict=True)):
                if (
                    preset.algorithm.convention.name in ("sklearn", "rpart")
                    and len(preset.ties(node)) > 1
                ):
                    return side, pair
        return None
