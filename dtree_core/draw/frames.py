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

from dtree_core.analysis.timeline import STRIDES, Timeline
from dtree_core.draw import picture as pictures
from dtree_core.draw.board import leaf_list, scoreboard
from dtree_core.draw.picture import Picture
from dtree_core.draw.pseudocode import pseudocode
from dtree_core.draw.regions import has_map, region_map
from dtree_core.draw.rows import rows_panel
from dtree_core.draw.scene import Scene
from dtree_core.draw.shapes import shape_chart
from dtree_core.draw.sides import sides_panel
from dtree_core.draw.style import render
from dtree_core.draw.threshold_chart import threshold_chart
from dtree_core.explain import numbers
from dtree_core.explain.story import Narrator, Story
from dtree_core.explain.summary import describe
from dtree_core.explain.verdicts import kept_leaves, link_digits
from dtree_core.explain.words import Words
from dtree_core.trees.algorithm import Force
from dtree_core.trees.pacing import checkpoint
from dtree_core.trees.pruning.cost_complexity import links_of
from dtree_core.trees.pruning.draft import Draft
from dtree_core.trees.spelling import finite_cut
from dtree_core.trees.splits import BySubset, ByThreshold, line_of
from dtree_core.trees.steps import Kind, Step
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


def address(step: Step) -> str:
    return str(step.number) if step.part is None else f"{step.number}.{step.part}"


def legend(tree: Tree) -> str:
    return render("legend.html", classes=tree.data.classes, most=MOST_KEYS)


def shell(
    tree: Tree,
    words: Words,
    first: int = 0,
    last: int | None = None,
    ticks: Sequence[int] = (),
    strides: Sequence[str] = STRIDES,
) -> str:
    """The player's panels and buttons. With no last step, the tree alone."""
    steps = {"first": first, "last": last, "ticks": ticks, "strides": () if first else strides}
    return render(
        "player.html", words=words, legend=legend(tree), method=describe(tree, words), **steps
    )


def still_window(name: str, draft: Draft, number: int, words: Words) -> Json:
    """One of a series of finished trees, for a player with no steps of its own."""
    picture = pictures.finished(str(number), draft, words)
    named, scenes = picture.scenes(picture.overview())
    frame = {"step": number, "node": picture.tree.root.id, "focus": None, "slots": {}, **named}
    shown = {"frames": {str(number): frame}, "scenes": scenes, "show": str(number)}
    return {"id": name, "shell": shell(picture.tree, words), **shown}


class Frames:
    """One timeline, in one language. With `pruning`, only what follows growth."""

    def __init__(
        self, timeline: Timeline, words: Words, pruning: bool = False, quotes: bool = True
    ) -> None:
        self.id, self.timeline = uuid4().hex, timeline
        self.first = timeline.grown if pruning else 0
        self.narrator = Narrator(timeline.learning, timeline.boards, words, quotes)
        self._frame = lru_cache(maxsize=KEPT)(lambda key: self._render(self.find(key)))
        self.room = FRAME_BYTES * min(timeline.last - self.first + 1, KEPT)  # that they will take
        self._picture = lru_cache(maxsize=8)(self._draw)
        ticks = [node.first_step for node in timeline.nodes if node.children]
        if pruning:
            ticks = [
                step.number for step in timeline.pruning if step.kind in (Kind.CUT, Kind.RAISE)
            ]
        self._shell = shell(
            timeline.tree,
            words,
            self.first,
            timeline.last,
            ticks if len(ticks) <= MOST_TICKS else [],
        )

    def address(self, wanted: str) -> str:
        return address(self.find(wanted))

    def find(self, wanted: str) -> Step:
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
            step: Step | None = centre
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

    def _before(self, step: Step, stride: str) -> Step | None:
        return self.timeline.before(step, stride) if step.number > self.first else None

    def force(self, step: Step) -> Force:
        """The choice of the split that a candidate step shows."""
        candidate = self.narrator.tell(step).candidate
        assert candidate
        split = candidate.split
        force = Force(step.node.address(), split.column)
        if step.part is not None and isinstance(split, ByThreshold):
            return force._replace(cut=finite_cut(max(split.threshold, split.below)))
        if step.part is not None and isinstance(split, BySubset):
            return force._replace(cut=split.groups[0])
        return force

    def region_map(self, step: Step) -> go.Figure:
        """The regions of the tree as this step leaves it."""
        picture = self.picture(step)
        current = None if step.kind in (Kind.GROWN, Kind.DONE) else picture.nodes[step.node.id]
        return region_map(picture.tree, lambda node: picture.is_split(node, step.number), current)

    def picture(self, step: Step) -> Picture:
        if step.kind is Kind.DONE and self.timeline.learning.passes:
            return self._picture("finished")
        if step.verdict and step.verdict.method == "pre":
            return self._picture("pre")
        return self._picture(bisect_left(self.timeline.raises, step.number))

    def _draw(self, which: int | str) -> Picture:
        """A number counts the subtrees raised so far."""
        timeline, learning, words = self.timeline, self.timeline.learning, self.narrator.words
        if isinstance(which, int):
            draft = learning.draft.before([*timeline.raises, timeline.last][which])
            return pictures.stepping(str(which), draft, words, growing=not (which or self.first))
        if which == "pre":
            return pictures.top_down(learning.draft, learning.begun, words)
        return pictures.finished(which, learning.draft, words)

    def stage(self, step: Step, story: Story, panels: int) -> tuple[Json, Json]:
        """The tree's part of a frame, and its scenes. A finished tree may take several panels."""
        picture = self.picture(step)
        whole = step.kind in (Kind.GROWN, Kind.DONE)
        view = picture.overview(panels) if whole else picture.view_of(step.node)
        scene, node, overlay, focus = picture.scene(view), picture.nodes[step.node.id], "", None
        if step.verdict:
            leaves = kept_leaves(self.timeline.learning.draft, step)
            live = {above.id for leaf in leaves for above in leaf.path()[node.depth :]}
            overlay, focus = scene.subtree(node, live, self._strengths(step, scene))
        elif not whole:
            overlay, focus = scene.overlay(node, step.number, story.candidate)
        named, scenes = picture.scenes(view)
        frame = {"step": step.number, "node": node.id, "focus": focus}
        return frame | named | {"slots": {"overlay": overlay}}, scenes

    def _render(self, step: Step) -> tuple[Json, Json]:
        checkpoint()
        timeline, story, names = self.timeline, self.narrator.tell(step), self.narrator.names
        frame, scenes = self.stage(step, story, 1 if self.first or has_map(names.data) else 2)
        if level := timeline.level_ended_by(step):
            n = sum(bool(node.split) for node in level)
            ended = names.words(
                "where.level_ends", depth=step.node.depth, splits=n, leaves=len(level) - n
            )
            story = replace(story, remarks=[ended, *story.remarks])
        slots = dict.fromkeys(SLOTS, "") | frame["slots"]
        if step.number < timeline.grown:
            slots |= self._growing(step, story)
        elif step.verdict:
            slots["sides"] = sides_panel(names, timeline.learning, step)
            slots["rows"] = rows_panel(names, step.node, timeline.boards.rows(step.node), None)
            slots["board"] = leaf_list(
                names, kept_leaves(timeline.learning.draft, step), None, linked=False
            )
        else:
            leaves = (timeline.learning.draft if step.kind is Kind.DONE else timeline.tree).leaves()
            slots["board"] = leaf_list(
                names, leaves, None, linked=not (self.first or timeline.learning.passes)
            )
        facts = {
            "words": names.words,
            "weight": step.node.voters.weight,
            "action": _action(step, story),
            "question": self.narrator.question(step, story),
        }
        slots |= {"count": str(step.number), "story": render("story.html", story=story, **facts)}
        moves = {
            stride: [
                to and address(to)
                for to in (self._before(step, stride), timeline.after(step, stride))
            ]
            for stride in STRIDES
        }
        return frame | {"kind": step.kind.value, "slots": slots, "moves": moves}, scenes

    def _strengths(self, step: Step, scene: Scene) -> dict[int, str]:
        """g(t) of each node that is drawn, if the step is the cut of the weakest link."""
        if not step.verdict or step.verdict.method != "cost-complexity":
            return {}
        learning = self.timeline.learning
        links = links_of(learning.draft.before(step.number), learning.algorithm.pruning.cost)
        drawn = np.isin(learning.draft.grown.nodes.arrays.nodes["id"], [n.id for n in scene.boxes])
        nodes = learning.draft.grown.nodes.objects
        return {
            nodes[index].id: f"g = {numbers.fixed(g, link_digits(g, as_leaf))}"
            for index, g, as_leaf in links[drawn & links["in_tree"]][
                ["node", "g", "as_leaf"]
            ].tolist()
        }

    def _growing(self, step: Step, story: Story) -> dict[str, str]:
        timeline, names, node = self.timeline, self.narrator.names, step.node
        scores, split = story.scores, story.candidate.split if story.candidate else None
        rows = timeline.boards.rows(node.voters)
        made = timeline.boards.divide(node, rows) if step.kind is Kind.SPLIT else None
        slots = {
            "rows": rows_panel(names, node, rows, split, made),
            "unsplit": rows_panel(names, node, rows, None) if made else "",  # to ask the class
            "code": pseudocode(step, names, timeline),
        }
        if not scores:
            leaves = timeline.leaves[: timeline.leaves_by(step)]
            return slots | {"board": leaf_list(names, leaves, node, linked=True)}
        slots["board"] = scoreboard(step, names, scores, story.candidate)
        slots["shape"] = shape_chart(names, rows, split) if split else ""
        if story.candidate and isinstance(split, ByThreshold) and math.isfinite(split.threshold):
            place = scores.board.columns.index(split.column)
            part = (
                scores.board.alternatives(place).nearest(split.below)
                if node.forced and made
                else step.part
            )
            slots["chart"] = threshold_chart(
                names, scores, story.candidate, node.first_step + 1 + place, part
            )
        return slots


def _action(step: Step, story: Story) -> str | None:
    """Any candidate can be forced, or the button would give the winner away."""
    node = step.node
    if step.kind is Kind.SPLIT:
        return "unforce" if node.forced else None
    return "force" if story.candidate and not line_of(story.candidate.split) else None
