"""Everything that the player shows, rendered here so that its script only swaps and reveals."""

import math
import re
import unicodedata
from bisect import bisect_left
from dataclasses import replace
from functools import lru_cache
from typing import Any
from uuid import uuid4

import plotly.graph_objects as go

from dtree_core.analysis.timeline import STRIDES, Timeline
from dtree_core.draw.board import leaf_list, scoreboard
from dtree_core.draw.picture import Picture
from dtree_core.draw.pseudocode import pseudocode
from dtree_core.draw.regions import region_map
from dtree_core.draw.rows import rows_panel
from dtree_core.draw.scene import Scene
from dtree_core.draw.sides import sides_panel
from dtree_core.draw.style import render
from dtree_core.draw.threshold_chart import threshold_chart
from dtree_core.explain.story import Narrator, Story
from dtree_core.explain.summary import describe
from dtree_core.explain.words import Words
from dtree_core.trees.algorithm import Force
from dtree_core.trees.splits import BySubset, ByThreshold
from dtree_core.trees.steps import Kind, Step
from dtree_core.trees.tree import Tree

Json = dict[str, Any]
AHEAD, BEHIND = 32, 10  # frames sent around the step asked for
SHORT = 64  # a lesson of up to this many steps is sent whole
MOST_TICKS, MOST_KEYS = 60, 12
FEW_NODES = 40  # a larger tree ends without its ghosts
SLOTS = ("overlay", "sides", "chart", "rows", "code", "board")
# A step, then perhaps one of its parts, or a threshold that someone typed.
ADDRESS = re.compile(r"(\d{1,12})(?:\.(\d{1,12})|~([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?))?")


def address(step: Step) -> str:
    return str(step.number) if step.part is None else f"{step.number}.{step.part}"


def shell(tree: Tree, words: Words, last: int | None = None, ticks: list[int] | None = None) -> str:
    """The player's panels and buttons. With no last step, the tree alone."""
    method = describe(tree, words)
    legend = render("legend.html", classes=tree.data.classes, most=MOST_KEYS)
    return render(
        "player.html",
        words=words,
        legend=legend,
        method=method,
        last=last,
        ticks=ticks,
        strides=STRIDES,
    )


class Frames:
    """One timeline, in one language."""

    def __init__(self, timeline: Timeline, words: Words) -> None:
        self.id, self.timeline = uuid4().hex, timeline
        self._narrator = Narrator(timeline.learning, timeline.boards, words)
        self._frame = lru_cache(maxsize=256)(self._render)
        self._picture = lru_cache(maxsize=8)(self._draw)
        nodes = timeline.nodes if len(timeline.nodes) <= MOST_TICKS else []
        ticks = [node.first_step for node in nodes if node.children]
        self._shell = shell(timeline.tree, words, timeline.last, ticks)

    def address(self, wanted: str) -> str:
        return address(self.find(wanted))

    def find(self, wanted: str) -> Step:
        """The step at an address, or the first if it is none."""
        typed = unicodedata.normalize("NFKC", wanted).replace("−", "-").replace(",", ".")
        if not (match := ADDRESS.fullmatch(typed.replace(" ", ""))):
            return self.timeline.step(0)
        number, part, threshold = match.groups()
        step = self.timeline.step(int(number), int(part) if part else None)
        if threshold and step.candidate is not None:
            board = self.timeline.boards.at(step.node)
            if isinstance(board.candidates[step.candidate].split, ByThreshold):
                part = board.alternatives(step.candidate).nearest(float(threshold))
                return self.timeline.step(step.number, part)
        return step

    def window(self, wanted: str, stride: str, short: bool = False) -> Json:
        """The frames around a step, with their scenes. While dragging, a `short` one is quicker."""
        timeline, centre = self.timeline, self.find(wanted)
        steps = [centre]
        for move, most in ((timeline.after, AHEAD), (timeline.before, BEHIND)):
            step: Step | None = centre
            for _ in range(1 if short else most):
                if step := step and move(step, stride):
                    steps.append(step)
        if timeline.last < SHORT and not short:
            steps += map(timeline.step, range(timeline.last + 1))
        frames = {address(step): self._frame(step) for step in steps}
        return {
            "id": self.id,
            "shell": self._shell,
            "last": timeline.last,
            "found": {wanted: address(centre)},
            "frames": {key: frame for key, (frame, _) in frames.items()},
            "scenes": {frame["scene"]: scene.json for frame, scene in frames.values()},
        }

    def force(self, step: Step) -> Force:
        """The choice of the split that a candidate step shows."""
        candidate = self._narrator.tell(step).candidate
        assert candidate
        split = candidate.split
        force = Force(step.node.address(), split.column)
        if step.part is not None and isinstance(split, ByThreshold):
            return force._replace(cut=max(split.threshold, split.below))
        if step.part is not None and isinstance(split, BySubset):
            return force._replace(cut=split.groups[0])
        return force

    def region_map(self, step: Step) -> go.Figure:
        """The regions of the tree as this step leaves it."""
        picture = self.picture(step)
        current = None if step.kind in (Kind.GROWN, Kind.DONE) else picture.nodes[step.node.id]
        return region_map(picture.tree, lambda node: picture.is_split(node, step.number), current)

    def picture(self, step: Step) -> Picture:
        timeline = self.timeline
        if (
            step.kind is Kind.DONE
            and timeline.learning.draft.cut_at
            and len(timeline.nodes) > FEW_NODES
        ):
            return self._picture(None)
        return self._picture(bisect_left(timeline.raises, step.number))

    def _draw(self, raises: int | None) -> Picture:
        """The tree after so many subtrees were raised; with None, the finished tree alone."""
        timeline, draft = self.timeline, self.timeline.learning.draft
        if raises is not None:
            draft = draft.before([*timeline.raises, timeline.last][raises])
        return Picture(
            str(raises), draft, self._narrator.words, ghosts=raises is not None, growing=raises == 0
        )

    def _render(self, step: Step) -> tuple[Json, Scene]:
        timeline, story, picture = self.timeline, self._narrator.tell(step), self.picture(step)
        view = picture.view_of(step.node)
        scene, node, names = picture.scene(view), picture.nodes[step.node.id], self._narrator.names
        if level := timeline.level_ended_by(step):
            n = sum(bool(node.split) for node in level)
            ended = names.words(
                "where.level_ends", depth=node.depth, splits=n, leaves=len(level) - n
            )
            story = replace(story, remarks=[ended, *story.remarks])
        slots, focus = dict.fromkeys(SLOTS, ""), None
        if step.number < timeline.grown:
            slots |= self._growing(step, story)
            slots["overlay"], focus = scene.overlay(node, step.number, story.candidate)
        elif step.verdict:
            draft = timeline.learning.draft.before(step.number)
            slots["overlay"], focus = scene.subtree(node, {n.id for n in draft.walk(step.node)})
            slots["sides"] = sides_panel(names, draft, step)
            slots["rows"] = rows_panel(names, step.node, timeline.boards.rows(step.node), None)
            slots["board"] = leaf_list(names, draft.leaves(step.node), None, linked=False)
        else:
            leaves = timeline.learning.draft.before(step.number).leaves()
            slots["board"] = leaf_list(names, leaves, None, linked=step.number == timeline.grown)
        facts = {
            "words": names.words,
            "weight": step.node.voters.weight,
            "action": _action(step, story),
        }
        slots |= {"count": str(step.number), "story": render("story.html", story=story, **facts)}
        moves = {
            stride: [
                to and address(to)
                for to in (timeline.before(step, stride), timeline.after(step, stride))
            ]
            for stride in STRIDES
        }
        frame = {
            "step": step.number,
            "node": node.id,
            "scene": picture.scene_id(view),
            "focus": focus,
        }
        return frame | {"slots": slots, "moves": moves}, scene

    def _growing(self, step: Step, story: Story) -> dict[str, str]:
        timeline, names, node = self.timeline, self._narrator.names, step.node
        scores, split = story.scores, story.candidate.split if story.candidate else None
        rows = timeline.boards.rows(node.voters)
        made = timeline.boards.divide(node, rows) if step.kind is Kind.SPLIT else None
        slots = {
            "rows": rows_panel(names, node, rows, split, made),
            "code": pseudocode(step, names, timeline),
        }
        if not scores:
            leaves = timeline.leaves[: timeline.leaves_by(step)]
            return slots | {"board": leaf_list(names, leaves, node, linked=True)}
        slots["board"] = scoreboard(step, names, scores, story.candidate)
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
    return "force" if story.candidate else None
