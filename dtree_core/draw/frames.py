"""Everything that the player shows, rendered here so that its script only swaps and reveals."""

import re
import unicodedata
from functools import lru_cache
from typing import Any
from uuid import uuid4

import numpy as np

from dtree_core.draw.board import leaf_list, scoreboard
from dtree_core.draw.folding import Folding, View
from dtree_core.draw.pseudocode import pseudocode
from dtree_core.draw.rows import rows_panel
from dtree_core.draw.scene import Scene, Times
from dtree_core.draw.style import render
from dtree_core.draw.threshold_chart import threshold_chart
from dtree_core.explain.story import Narrator, describe
from dtree_core.explain.words import Words
from dtree_core.trees.builder import Kind, Step
from dtree_core.trees.splits import ByThreshold
from dtree_core.trees.timeline import STRIDES, Timeline
from dtree_core.trees.tree import Node, Tree

Json = dict[str, Any]
AHEAD, BEHIND = 32, 10  # frames sent around the step asked for
SHORT = 64  # a lesson of up to this many steps is sent whole
MOST_TICKS, MOST_KEYS = 60, 6
# A step, then perhaps one of its parts, or a threshold that someone typed.
ADDRESS = re.compile(r"(\d{1,12})(?:\.(\d{1,12})|~([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?))?")


def address(step: Step) -> str:
    return str(step.number) if step.part is None else f"{step.number}.{step.part}"


def shell(tree: Tree, words: Words, last: int | None = None, ticks: list[int] | None = None) -> str:
    """The player's panels and buttons. With no last step, the tree alone."""
    method = describe(tree, words)
    legend = render("legend.html", classes=tree.data.classes, most=MOST_KEYS, method=method)
    return render(
        "player.html", words=words, legend=legend, last=last, ticks=ticks, strides=STRIDES
    )


def _growth_times(node: Node) -> Times:
    born = node.parent.last_step if node.parent else -1
    return Times(born, node.last_step, first=node.first_step)


class Frames:
    """One timeline, in one language."""

    def __init__(self, timeline: Timeline, words: Words) -> None:
        self.id, self.timeline = uuid4().hex, timeline
        self._narrator = Narrator(timeline.tree, timeline.boards, words)
        self._folding = Folding(timeline.tree.root)
        self._frame = lru_cache(maxsize=256)(self._render)
        self._scene = lru_cache(maxsize=16)(self._lay_out)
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
            column = board.data.features[board.columns[step.candidate]]
            if column.numeric:  # the cut that divides the rows as the typed threshold would
                levels = np.unique(column.values[board.rows.at])
                below = int(np.searchsorted(levels, float(threshold), side="right"))
                return self.timeline.step(step.number, below - 1)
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
        views = {_view_id(view): view for _, view in frames.values()}
        return {
            "id": self.id,
            "shell": self._shell,
            "last": timeline.last,
            "found": {wanted: address(centre)},
            "frames": {key: frame for key, (frame, _) in frames.items()},
            "scenes": {name: self._scene(view)[1] for name, view in views.items()},
        }

    def _lay_out(self, view: View) -> tuple[Scene, Json]:
        scene = Scene(self._narrator.names, self._folding, view, _growth_times)
        return scene, scene.to_json()

    def _render(self, step: Step) -> tuple[Json, View]:
        timeline, names, node = self.timeline, self._narrator.names, step.node
        story, view = self._narrator.tell(step), self._folding.view_of(node)
        scores, candidate = story.scores, story.candidate
        overlay, focus = "", None
        if step.kind is not Kind.DONE:
            decided = step.number == node.last_step
            overlay, focus = self._scene(view)[0].overlay(node, step.number, candidate, decided)
        chart = ""
        if scores and candidate and isinstance(candidate.split, ByThreshold):
            number = node.first_step + 1 + scores.board.columns.index(candidate.split.column)
            chart = threshold_chart(names, scores, candidate, number, step.part)
        rows, split = timeline.boards.rows(node.voters), candidate.split if candidate else None
        slots = {
            "count": str(step.number),
            "overlay": overlay,
            "story": render("story.html", story=story, weight=node.voters.weight),
            "chart": chart,
            "rows": rows_panel(names, node, rows, split),
            "code": pseudocode(step, names, timeline),
            "board": scoreboard(step, names, scores, candidate)
            if scores
            else leaf_list(step, names, timeline),
        }
        moves = {
            stride: [
                to and address(to)
                for to in (timeline.before(step, stride), timeline.after(step, stride))
            ]
            for stride in STRIDES
        }
        frame = {"step": step.number, "node": node.id, "scene": _view_id(view), "focus": focus}
        return frame | {"slots": slots, "moves": moves}, view


def _view_id(view: View) -> str:
    return f"{view.top.id}.{view.run}"
