"""Trees side by side in one player: growing under one key, or finished and marked."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import lru_cache
from uuid import uuid4

from dtree_core.analysis.parting import Cause, Pair
from dtree_core.analysis.rivals import Duel, Rival
from dtree_core.draw.board import scoreboard
from dtree_core.draw.folding import BRANCHES, View
from dtree_core.draw.frames import Frames, Json, legend
from dtree_core.draw.picture import Picture
from dtree_core.draw.scene import Times
from dtree_core.draw.slides import window_of
from dtree_core.draw.style import render
from dtree_core.explain.partings import DuelStory
from dtree_core.explain.story import Story
from dtree_core.explain.summary import size
from dtree_core.explain.text import worked_lines
from dtree_core.explain.words import Words
from dtree_core.trees.nodes import Node
from dtree_core.trees.pacing import Progress
from dtree_core.trees.steps import Step
from dtree_core.trees.tree import Tree

Side = tuple[Json, Json]  # a stage's part of a frame, and its scenes
NARROW_WIDTH, NARROW_TIPS = 490, 4  # what is legible in a panel that has controls beside it


def _joined(step: int, sides: Sequence[Side], slots: dict[str, str]) -> tuple[Json, Json]:
    """One frame with a stage for each side. A side's slots and scenes are marked with its place."""
    stages, scenes = [], Json()
    for i, (stage, own) in enumerate(sides):
        slots = slots | {f"{slot}{i}": html for slot, html in stage["slots"].items()}
        named = {role: f"{i}:{stage[role]}" for role in ("scene", "whole")}
        stages.append({key: stage[key] for key in ("step", "node", "focus")} | named)
        scenes |= {f"{i}:{name}": scene for name, scene in own.items()}
    return {"step": step, "stages": stages, "slots": slots}, scenes


def _shell(
    titles: Sequence[str],
    tree: Tree,
    words: Words,
    last: int | None = None,
    parting: int | None = None,
) -> str:
    ticks = [] if parting is None else [parting]
    steps = {"first": 0, "last": last, "ticks": ticks, "strides": (), "parting": parting}
    return render("beside.html", words=words, titles=titles, legend=legend(tree), **steps)


def _told(frames: Frames, step: Step, story: Story, stories: Sequence[Story]) -> dict[str, str]:
    """A side's sentence and scores: only the measures that decide for some side."""
    if story.scores:
        scores, every = copy(story.scores), [each.scores for each in stories if each.scores]
        scores.shown = tuple(
            dict.fromkeys(m for each in every for m in (each.cut_by, each.deciding))
        )
        board = scoreboard(step, frames.narrator.names, scores, story.candidate, linked=False)
    else:
        sums = worked_lines(story, frames.narrator.words) if step.verdict else []
        board = render("remarks.html", remarks=[*sums, *story.remarks])
    return {"told": render("told.html", story=story), "board": board}


class Beside:
    """All sides take a step at each press. Some wait, so that all reach the parting together."""

    def __init__(
        self, rivals: Sequence[Rival], words: Words, progress: Progress | None = None
    ) -> None:
        self.id, self.words = uuid4().hex, words
        self._sides = [Frames(rival.timeline, words) for rival in rivals]
        (duel, *others), self._stops, self._alike = _first_duels(rivals)
        self._verdict = DuelStory(duel, words).tell(duel.cause(progress) if duel.parting else None)
        for other in others:
            third = DuelStory(other, words).briefly(
                other.cause(progress) if other.parting else None
            )
            self._verdict = replace(self._verdict, remarks=[*self._verdict.remarks, third])
        self._parts, self._meet = bool(duel.parting), max(self._stops)
        # A side that is early waits just before the decision, unless that is its finished tree.
        self._waits = [stop if duel.finished else max(stop - 1, 0) for stop in self._stops]
        self.last = self._meet + max(
            r.timeline.last - stop for r, stop in zip(rivals, self._stops, strict=True)
        )
        titles = [words(f"rival.{rival.name}") for rival in rivals]
        self._shell = _shell(
            titles, rivals[0].finished, words, self.last, self._meet if self._parts else None
        )
        self._frame = lru_cache(maxsize=128)(self._render)

    def _render(self, number: int) -> tuple[Json, Json]:
        steps = [
            side.timeline.step(
                min(number, wait) if number < self._meet else stop + number - self._meet
            )
            for side, stop, wait in zip(self._sides, self._stops, self._waits, strict=True)
        ]
        stories = [side.narrator.tell(step) for side, step in zip(self._sides, steps, strict=True)]
        sides = []
        for side, step, story in zip(self._sides, steps, stories, strict=True):
            stage, scenes = side.stage(step, story, panels=1)
            stage["slots"] |= _told(side, step, story, stories)
            sides.append((stage, scenes))
        banner = self._verdict
        if number != self._meet:
            when = (
                "after"
                if number > self._meet
                else "before"
                if number < self._alike
                else "reordered"
            )
            banner = Story("", self.words(f"parting.{when}"))
        slots = {
            "story": render("banner.html", story=banner, lit=number == self._meet),
            "count": str(number),
        }
        return _joined(number, sides, slots)

    def window(self, wanted: str) -> Json:
        return window_of(self._frame, self.last, wanted) | {
            "id": self.id,
            "shell": self._shell,
            "layout": "beside",
        }


def _first_duels(rivals: Sequence[Rival]) -> tuple[list[Duel], list[int], int]:
    """The duels at the first parting, each side's step there, and how long all look alike."""
    first, *others = rivals
    duels = [Duel(first, other, finished=False) for other in others]
    if not (parted := [duel.parting.a for duel in duels if duel.parting]):
        duels = [Duel(first, other, finished=True) for other in others]
        ends = [rival.timeline.last for rival in rivals]
        parted = [duel.parting.a for duel in duels if duel.parting]
        return _parting_at(duels, min(parted, key=Node.address, default=None)), ends, max(ends)
    node = min(parted, key=Node.address)
    twins = [p.b for duel in duels for p in (*duel.agreed, duel.parting) if p and p.a is node]
    stops = [each.last_step for each in (node, *twins)]
    # A side that opens its nodes in another order may first decide some that were not compared.
    compared = {
        each
        for duel in duels
        for pair in duel.agreed
        if pair.a.address() < node.address()
        for each in (pair.a, pair.b)
    }
    early = [
        each.last_step
        for rival, stop in zip(rivals, stops, strict=True)
        for each in rival.timeline.nodes
        if each.last_step < stop and each.weight and each not in compared
    ]
    return _parting_at(duels, node), stops, min(early, default=max(stops))


def _parting_at(duels: Sequence[Duel], node: Node | None) -> list[Duel]:
    return [duel for duel in duels if (duel.parting.a if duel.parting else None) is node]


def _marked(tree: Tree, nodes: Sequence[Node], words: Words, close: bool) -> Side:
    """A finished tree with some subtrees outlined. `close` up, just the way to the first."""
    picture = Picture("whole", tree, words, lambda node, above: Times())
    view, focus = picture.overview(), None
    left, _, right, _ = picture.scene(view).bounds
    if (nodes and close) or (not close and (view.tips or right - left > NARROW_WIDTH)):
        top = nodes[0] if nodes else tree.root
        view = View(top, tips=max(min(len(top.children), BRANCHES), 1 if close else NARROW_TIPS))
        focus = picture.scene(view).near(top)
    scene, tops = picture.scene(view), set(nodes)
    boxes = [box for node, box in scene.boxes.items() if tops.intersection(node.path())]
    overlay = scene.outlines(boxes, [box for node, box in scene.boxes.items() if node in tops])
    named, scenes = picture.scenes(view)
    stage = {"step": 0, "node": view.top.id, "focus": focus, "slots": {"overlay": overlay}}
    return stage | named, scenes


def _still(sides: Sequence[Side], shell: str, banner: str, layout: str) -> Json:
    frame, scenes = _joined(0, sides, {"story": banner})
    shown = {"frames": {"0": frame}, "scenes": scenes, "show": "0"}
    return {"id": uuid4().hex, "shell": shell, "layout": layout, **shown}


def duel_window(duel: Duel, cause: Cause | None, words: Words) -> Json:
    """Both finished trees at the node where they part, with its scoreboards and the trials."""
    pair = duel.parting or (duel.loose_tie[1] if duel.loose_tie else duel.moved)
    nodes = [[pair.a], [pair.b]] if pair else [[], []]
    players = [Frames(rival.timeline, words) for rival in duel.rivals]
    steps = [rival.deciding(*own) for rival, own in zip(duel.rivals, nodes, strict=True)]
    stories = [player.narrator.tell(step) for player, step in zip(players, steps, strict=True)]
    sides = []
    for tree, player, own, step, story in zip(
        duel.trees, players, nodes, steps, stories, strict=True
    ):
        stage, scenes = _marked(tree, own, words, close=True)
        stage["slots"] |= _told(player, step, story, stories)
        sides.append((stage, scenes))
    told = DuelStory(duel, words).tell(cause)
    tried = {words(f"switch.{rule}"): ok for rule, ok in cause.tried.items()} if cause else {}
    banner = render("banner.html", story=told, lit=True, tried=tried, words=words)
    titles = [words(f"rival.{rival.name}") for rival in duel.rivals]
    return _still(sides, _shell(titles, duel.trees[0], words), banner, "beside")


def change_window(
    trees: Sequence[Tree], parted: Sequence[Pair], story: Story, words: Words
) -> Json:
    """A tree before and after a change to its table."""
    marks = [pair.a for pair in parted], [pair.b for pair in parted]
    sides = [
        _marked(tree, nodes, words, close=False) for tree, nodes in zip(trees, marks, strict=True)
    ]
    titles = [
        words(f"unstable.{when}", size=size(tree, words))
        for when, tree in zip(("before", "after"), trees, strict=True)
    ]
    banner = render("banner.html", story=story, lit=True)
    return _still(sides, _shell(titles, trees[0], words), banner, "beside trees")
