"""Ways to learn a tree that are worth setting side by side."""

import time
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Dataset
from dtree_core.data.notes import Refusal
from dtree_core.evaluation.metrics import out_of_fold, refit
from dtree_core.evaluation.stage_losses import row_losses
from dtree_core.inspection.tree_diff import (
    Cause,
    NodePair,
    find_cause,
    paired_nodes,
    same_partition,
)
from dtree_core.training.single_tree import GrownTree
from dtree_core.training.timeline import Timeline
from dtree_core.trees.algorithm import Algorithm
from dtree_core.trees.cancellation import Progress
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
MOST_TIES = 200  # nodes looked at for a tie, and splits looked at in one


def suitable_presets(data: Dataset) -> dict[str, Algorithm]:
    """Those that suit the table."""
    found = {}
    for name, options in PRESETS.items():
        try:
            found[name] = options.resolve(data)
        except Refusal:
            continue
    return found


class PresetTree:
    def __init__(self, name: str, data: Dataset, algorithm: Algorithm) -> None:
        self.name, self.data, self.algorithm = name, data, algorithm
        self.timeline = Timeline(GrownTree(data, algorithm), algorithm)
        self.finished = self.timeline.training.pruned.tree()

    def deciding(self, node: Node | None = None) -> TreeStep:
        """The step that made a node what it is: its split, or a cut or raising. Else the last."""
        timeline = self.timeline
        if not node:
            return timeline.step(timeline.last)
        grown = timeline.nodes[node.id]
        if (grown.split, grown.weight) == (node.split, node.weight):
            return timeline.step(grown.last_step)
        above = {each.id for each in node.path()}
        changes = [
            s
            for s in timeline.pruning
            if s.kind in (StepKind.CUT, StepKind.RAISE) and s.node.id in above
        ]
        return changes[-1] if changes else timeline.step(timeline.last)

    def ties(self, node: Node) -> list[Candidate]:
        """The best splits at a node, if its own is one of them."""
        step = self.deciding(node)
        if step.kind is not StepKind.SPLIT:
            return []
        board = self.timeline.boards.at(step.node)
        return board.ties[:MOST_TIES] if board.took_a_best else []


class PresetSummary(NamedTuple):
    leaves: int
    depth: int
    loss: float  # a row, cross-validated
    seconds: float


def summarise(preset: PresetTree, progress: Progress | None = None) -> PresetSummary:
    data, started = preset.data, time.perf_counter()
    tree = refit(data, preset.algorithm)
    seconds, leaves = time.perf_counter() - started, tree.leaves()
    loss = row_losses(tree, out_of_fold(data, preset.algorithm, progress), data).sum() / data.weight
    return PresetSummary(len(leaves), max(leaf.depth for leaf in leaves), float(loss), seconds)


def _either_order(pair: NodePair) -> tuple[list[tuple[int, ...]], list[int]]:
    """Depth first, whichever tree is named first: they may list their branches differently."""
    return sorted([pair.a.address(), pair.b.address()]), np.sort(pair.rows.indices)[:10].tolist()


class Comparison:
    """Two rivals' trees, `finished` or only grown, up to the first node at which they part."""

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

    def tied(self, pair: NodePair) -> Sequence[bool]:
        """For each rival: did the other's split tie with its own?"""
        features = self.trees[0].prepared(self.presets[0].data.features)
        return [
            pair.differs == "split"
            and other.split is not None
            and any(
                same_partition(tie.split, other.split, features, pair.rows)
                for tie in preset.ties(own)
            )
            for preset, own, other in zip(
                self.presets, (pair.a, pair.b), (pair.b, pair.a), strict=True
            )
        ]

    def cause(self, progress: Progress | None = None) -> Cause:
        assert self.difference
        a, b = (preset.algorithm for preset in self.presets)
        return find_cause(
            self.presets[0].data, a, b, self.trees, self.difference, self.finished, progress
        )

    @cached_property
    def moved(self) -> NodePair | None:
        """The first node at which they divide the rows alike, but print different thresholds."""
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
    def loose_tie(self) -> tuple[int, NodePair] | None:
        """The first tie on the way that a real program may break otherwise, and which it is."""
        for pair in [pair for pair in self.agreed if pair.a.split][:MOST_TIES]:
            for side, (preset, node) in enumerate(zip(self.presets, (pair.a, pair.b), strict=True)):
                if (
                    preset.algorithm.convention.name in ("sklearn", "rpart")
                    and preset.ties(node)[1:]
                ):
                    return side, pair
        return None
