"""Everything that the player shows, rendered here so that its script only swaps and reveals."""

import math
import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from enum import Enum
from functools import lru_cache
from typing import Any
from uuid import uuid4

import numpy as np
import plotly.graph_objects as go

from dtree_core.draw.charts.regions import has_map, region_map
from dtree_core.draw.panels.pseudocode import pseudocode
from dtree_core.draw.panels.rows import rows_panel
from dtree_core.draw.panels.scoreboard import leaf_list, scoreboard
from dtree_core.draw.panels.split_chart import split_chart
from dtree_core.draw.panels.threshold_chart import threshold_chart
from dtree_core.draw.panels.verdict import verdict_panel
from dtree_core.draw.style import render
from dtree_core.draw.tree import picture as pictures
from dtree_core.draw.tree.picture import Picture
from dtree_core.draw.tree.scene import Scene
from dtree_core.explain import numbers
from dtree_core.explain.pruning import kept_leaves, link_digits
from dtree_core.explain.steps import Explanation, StepExplainer
from dtree_core.explain.summary import describe
from dtree_core.explain.translator import Translator
from dtree_core.training.timeline import STRIDES, Timeline
from dtree_core.trees.algorithm import ForcedSplit
from dtree_core.trees.cancellation import checkpoint
from dtree_core.trees.option_parsing import finite_cut
from dtree_core.trees.pruning.cost_complexity import links_of
from dtree_core.trees.pruning.pruned_tree import PrunedTree
from dtree_core.trees.splits import BySubset, ByThreshold, line_of
from dtree_core.trees.steps import StepKind, TreeStep
from dtree_core.trees.tree import Tree

Json = dict[str, Any]
AHEAD, BEHIND = 32, 10  # the most frames sent around the step asked for
SHORT = 64  # a lesson of up to this many steps is sent whole, to one who steps briskly
KEPT, FRAME_BYTES = 256, 16_000  # frames that stay rendered, and about what one weighs
MOST_TICKS, MOST_KEYS = 40, 12
SLOTS = ("sides", "shape", "chart", "rows", "unsplit", "code", "board")
# A step, then perhaps one of its parts, or a threshold that someone typed.
ADDRESS = re.compile(r"(\d{1,12})(?:\.(\d{1,12})|~([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?))?")


class Reach(Enum):
    """How many frames are sent before and after a step."""

    HERE = 0, 0  # someone is waiting for it
    CALM = 4, 6
    BRISK = BEHIND, AHEAD


def address(step: TreeStep) -> str:
    return str(step.number) if step.part is None else f"{step.number}.{step.part}"


def legend(tree: Tree) -> str:
    return render("legend.html", classes=tree.data.classes, most=MOST_KEYS)


def shell(
    tree: Tree,
    tr: Translator,
    first: int = 0,
    last: int | None = None,
    ticks: Sequence[int] = (),
    strides: Sequence[str] = STRIDES,
) -> str:
    """The player's panels and buttons. With no last step, the tree alone."""
    steps = {"first": first, "last": last, "ticks": ticks, "strides": () if first else strides}
    return render("player.html", tr=tr, legend=legend(tree), method=describe(tree, tr), **steps)


def still_window(name: str, pruned: PrunedTree, number: int, tr: Translator) -> Json:
    """One of a series of finished trees, for a player with no steps of its own."""
    picture = pictures.finished(str(number), pruned, tr)
    named, scenes = picture.scenes(picture.overview())
    frame = {"step": number, "node": picture.tree.root.id, "focus": None, "slots": {}, **named}
    shown = {"frames": {str(number): frame}, "scenes": scenes, "show": str(number)}
    return {"id": name, "shell": shell(picture.tree, tr), **shown}


class StepFrames:
    """One timeline, in one language. With `pruning`, only what follows growth."""

    def __init__(
        self, timeline: Timeline, tr: Translator, pruning: bool = False, quotes: bool = True
    ) -> None:
        self.id, self.timeline = uuid4().hex, timeline
        self.first = timeline.n_growth_steps if pruning else 0
        self.explainer = StepExplainer(timeline.training, timeline.boards, tr, quotes)
        self._frame = lru_cache(maxsize=KEPT)(lambda key: self._render(self.find(key)))
        self.room = FRAME_BYTES * min(timeline.last - self.first + 1, KEPT)  # that they will take
        self._picture = lru_cache(maxsize=8)(self._draw)
        ticks = [node.first_step for node in timeline.nodes if node.children]
        if pruning:
            ticks = [
                step.number
                for step in timeline.pruning
                if step.kind in (StepKind.CUT, StepKind.RAISE)
            ]
        self._shell = shell(
            timeline.tree,
            tr,
            self.first,
            timeline.last,
            ticks if len(ticks) <= MOST_TICKS else [],
        )

    def address(self, wanted: str) -> str:
        return address(self.find(wanted))

    def find(self, wanted: str) -> TreeStep:
        """The step at an address, or the first if it is none."""
        if not (match := ADDRESS.fullmatch(wanted)):
            return self.timeline.step(self.first)
        number, part, threshold = match.groups()
        step = self.timeline.step(max(int(number), self.first), int(part) if part else None)
        if threshold and step.candidate is not None:
            board = self.timeline.boards.at(step.node)
            if isinstance(board.candidates[step.candidate].split, ByThreshold):
                part = board.alternatives(step.candidate).nearest(float(threshold))
                return self.timeline.step(step.number, part)
        return step

    def window(self, wanted: str, stride: str, reach: Reach = Reach.BRISK) -> Json:
        """The frames around a step, with their scenes."""
        timeline, centre = self.timeline, self.find(wanted)
        steps = [centre]
        for move, most in zip((self._before, timeline.after), reach.value, strict=True):
            step: TreeStep | None = centre
            for _ in range(most):
                if step := step and move(step, stride):
                    steps.append(step)
        if timeline.last - self.first < SHORT and reach is Reach.BRISK:
            steps += map(timeline.step, range(self.first, timeline.last + 1))
        frames = {key: self._frame(key) for key in map(address, steps)}
        return {
            "id": self.id,
            "shell": self._shell,
            "first": self.first,
            "last": timeline.last,
            "found": {wanted: address(centre)},
            "frames": {key: frame for key, (frame, _) in frames.items()},
            "scenes": {name: scene for _, own in frames.values() for name, scene in own.items()},
        }

    def _before(self, step: TreeStep, stride: str) -> TreeStep | None:
        return self.timeline.before(step, stride) if step.number > self.first else None

    def force(self, step: TreeStep) -> ForcedSplit:
        """The choice of the split that a candidate step shows."""
        candidate = self.explainer.explain(step).candidate
        assert candidate
        split = candidate.split
        force = ForcedSplit(step.node.address(), split.column)
        if step.part is not None and isinstance(split, ByThreshold):
            return force._replace(cut=finite_cut(max(split.threshold, split.below)))
        if step.part is not None and isinstance(split, BySubset):
            return force._replace(cut=split.groups[0])
        return force

    def region_map(self, step: TreeStep) -> go.Figure:
        """The regions of the tree as this step leaves it."""
        picture = self.picture(step)
        current = (
            None if step.kind in (StepKind.GROWN, StepKind.DONE) else picture.nodes[step.node.id]
        )
        return region_map(picture.tree, lambda node: picture.is_split(node, step.number), current)

    def picture(self, step: TreeStep) -> Picture:
        if step.kind is StepKind.DONE and self.timeline.training.passes:
            return self._picture("finished")
        if step.verdict and step.verdict.method == "pre":
            return self._picture("pre")
        return self._picture(bisect_left(self.timeline.raises, step.number))

    def _draw(self, which: int | str) -> Picture:
        """A number counts the subtrees raised so far."""
        timeline, training, tr = self.timeline, self.timeline.training, self.explainer.tr
        if isinstance(which, int):
            pruned = training.pruned.before([*timeline.raises, timeline.last][which])
            return pictures.stepping(str(which), pruned, tr, growing=not (which or self.first))
        if which == "pre":
            return pictures.top_down(training.pruned, training.begun, tr)
        return pictures.finished(which, training.pruned, tr)

    def stage(self, step: TreeStep, explanation: Explanation, panels: int) -> tuple[Json, Json]:
        """The tree's part of a frame, and its scenes. A finished tree may take several panels."""
        picture = self.picture(step)
        whole = step.kind in (StepKind.GROWN, StepKind.DONE)
        view = picture.overview(panels) if whole else picture.view_of(step.node)
        scene, node, overlay, focus = picture.scene(view), picture.nodes[step.node.id], "", None
        if step.verdict:
            leaves = kept_leaves(self.timeline.training.pruned, step)
            live = {above.id for leaf in leaves for above in leaf.path()[node.depth :]}
            overlay, focus = scene.subtree(node, live, self._strengths(step, scene))
        elif not whole:
            overlay, focus = scene.overlay(node, step.number, explanation.candidate)
        named, scenes = picture.scenes(view)
        frame = {"step": step.number, "node": node.id, "focus": focus}
        return frame | named | {"slots": {"overlay": overlay}}, scenes

    def _render(self, step: TreeStep) -> tuple[Json, Json]:
        checkpoint()
        timeline, explanation, names = (
            self.timeline,
            self.explainer.explain(step),
            self.explainer.names,
        )
        frame, scenes = self.stage(step, explanation, 1 if self.first or has_map(names.data) else 2)
        if level := timeline.level_ended_by(step):
            n = sum(bool(node.split) for node in level)
            ended = names.tr(
                "where.level_ends", depth=step.node.depth, splits=n, leaves=len(level) - n
            )
            explanation = replace(explanation, remarks=[ended, *explanation.remarks])
        slots = dict.fromkeys(SLOTS, "") | frame["slots"]
        if step.number < timeline.n_growth_steps:
            slots |= self._growing(step, explanation)
        elif step.verdict:
            slots["sides"] = verdict_panel(names, timeline.training, step)
            slots["rows"] = rows_panel(names, step.node, timeline.boards.rows(step.node), None)
            slots["board"] = leaf_list(
                names, kept_leaves(timeline.training.pruned, step), None, linked=False
            )
        else:
            leaves = (
                timeline.training.pruned if step.kind is StepKind.DONE else timeline.tree
            ).leaves()
            slots["board"] = leaf_list(
                names, leaves, None, linked=not (self.first or timeline.training.passes)
            )
        facts = {
            "tr": names.tr,
            "weight": step.node.prediction_node.weight,
            "action": _action(step, explanation),
            "question": self.explainer.question(step, explanation),
        }
        slots |= {
            "count": str(step.number),
            "story": render("story.html", explanation=explanation, **facts),
        }
        moves = {
            stride: [
                to and address(to)
                for to in (self._before(step, stride), timeline.after(step, stride))
            ]
            for stride in STRIDES
        }
        return frame | {"kind": step.kind.value, "slots": slots, "moves": moves}, scenes

    def _strengths(self, step: TreeStep, scene: Scene) -> dict[int, str]:
        """g(t) of each node that is drawn, if the step is the cut of the weakest link."""
        if not step.verdict or step.verdict.method != "cost-complexity":
            return {}
        training = self.timeline.training
        links = links_of(training.pruned.before(step.number), training.algorithm.pruning.cost)
        drawn = np.isin(
            training.pruned.unpruned.nodes.arrays.nodes["id"], [n.id for n in scene.boxes]
        )
        nodes = training.pruned.unpruned.nodes.objects
        return {
            nodes[index].id: f"g = {numbers.fixed(g, link_digits(g, as_leaf))}"
            for index, g, as_leaf in links[drawn & links["in_tree"]][
                ["node", "g", "as_leaf"]
            ].tolist()
        }

    def _growing(self, step: TreeStep, explanation: Explanation) -> dict[str, str]:
        timeline, names, node = self.timeline, self.explainer.names, step.node
        scores, split = (
            explanation.scores,
            explanation.candidate.split if explanation.candidate else None,
        )
        rows = timeline.boards.rows(node.prediction_node)
        made = timeline.boards.divide(node, rows) if step.kind is StepKind.SPLIT else None
        slots = {
            "rows": rows_panel(names, node, rows, split, made),
            "unsplit": rows_panel(names, node, rows, None) if made else "",  # to ask the class
            "code": pseudocode(step, names, timeline),
        }
        if not scores:
            leaves = timeline.leaves[: timeline.leaves_by(step)]
            return slots | {"board": leaf_list(names, leaves, node, linked=True)}
        slots["board"] = scoreboard(step, names, scores, explanation.candidate)
        slots["shape"] = split_chart(names, rows, split) if split else ""
        if (
            explanation.candidate
            and isinstance(split, ByThreshold)
            and math.isfinite(split.threshold)
        ):
            place = scores.board.columns.index(split.column)
            part = (
                scores.board.alternatives(place).nearest(split.below)
                if node.forced and made
                else step.part
            )
            slots["chart"] = threshold_chart(
                names, scores, explanation.candidate, node.first_step + 1 + place, part
            )
        return slots


def _action(step: TreeStep, explanation: Explanation) -> str | None:
    """Any candidate can be forced, or the button would give the winner away."""
    node = step.node
    if step.kind is StepKind.SPLIT:
        return "unforce" if node.forced else None
    return "force" if explanation.candidate and not line_of(explanation.candidate.split) else None
