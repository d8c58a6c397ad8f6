"""Trees side by side in one player: growing under one key, or finished and marked."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import lru_cache
from uuid import uuid4

from dtree_core.draw.panels.scoreboard import scoreboard
from dtree_core.draw.player.finished_tree import window_of
from dtree_core.draw.player.steps import Json, StepFrames, legend
from dtree_core.draw.style import render
from dtree_core.draw.tree.folding import BRANCHES, View
from dtree_core.draw.tree.picture import Picture
from dtree_core.draw.tree.scene import NodeSteps
from dtree_core.explain.steps import Explanation
from dtree_core.explain.summary import size
from dtree_core.explain.text import worked_lines
from dtree_core.explain.translator import Translator
from dtree_core.explain.tree_diff import DiffExplainer
from dtree_core.inspection.comparison import Comparison, PresetTree
from dtree_core.inspection.tree_diff import Cause, NodePair
from dtree_core.trees.cancellation import Progress
from dtree_core.trees.nodes import Node
from dtree_core.trees.steps import TreeStep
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
    tr: Translator,
    last: int | None = None,
    difference: int | None = None,
) -> str:
    ticks = [] if difference is None else [difference]
    steps = {"first": 0, "last": last, "ticks": ticks, "strides": (), "parting": difference}
    return render("beside.html", tr=tr, titles=titles, legend=legend(tree), **steps)


def _told(
    frames: StepFrames, step: TreeStep, explanation: Explanation, stories: Sequence[Explanation]
) -> dict[str, str]:
    """A side's sentence and scores: only the measures that decide for some side."""
    if explanation.scores:
        scores, every = copy(explanation.scores), [each.scores for each in stories if each.scores]
        scores.shown = tuple(
            dict.fromkeys(m for each in every for m in (each.cut_by, each.deciding))
        )
        board = scoreboard(
            step, frames.explainer.names, scores, explanation.candidate, linked=False
        )
    else:
        sums = worked_lines(explanation, frames.explainer.tr) if step.verdict else []
        board = render("remarks.html", remarks=[*sums, *explanation.remarks])
    return {"told": render("told.html", explanation=explanation), "board": board}


class SideBySideFrames:
    """All sides take a step at each press. Some wait, so that all reach the parting together."""

    def __init__(
        self, presets: Sequence[PresetTree], tr: Translator, progress: Progress | None = None
    ) -> None:
        self.id, self.tr = uuid4().hex, tr
        self._sides = [StepFrames(preset.timeline, tr) for preset in presets]
        (comparison, *others), self._stops, self._alike = _first_duels(presets)
        self._verdict = DiffExplainer(comparison, tr).explain(
            comparison.cause(progress) if comparison.difference else None
        )
        for other in others:
            third = DiffExplainer(other, tr).briefly(
                other.cause(progress) if other.difference else None
            )
            self._verdict = replace(self._verdict, remarks=[*self._verdict.remarks, third])
        self._parts, self._meet = bool(comparison.difference), max(self._stops)
        # A side that is early waits just before the decision, unless that is its finished tree.
        self._waits = [stop if comparison.finished else max(stop - 1, 0) for stop in self._stops]
        self.last = self._meet + max(
            r.timeline.last - stop for r, stop in zip(presets, self._stops, strict=True)
        )
        titles = [tr(f"preset.{preset.name}") for preset in presets]
        self._shell = _shell(
            titles, presets[0].finished, tr, self.last, self._meet if self._parts else None
        )
        self._frame = lru_cache(maxsize=128)(self._render)

    def _render(self, number: int) -> tuple[Json, Json]:
        steps = [
            side.timeline.step(
                min(number, wait) if number < self._meet else stop + number - self._meet
            )
            for side, stop, wait in zip(self._sides, self._stops, self._waits, strict=True)
        ]
        stories = [
            side.explainer.explain(step) for side, step in zip(self._sides, steps, strict=True)
        ]
        sides = []
        for side, step, explanation in zip(self._sides, steps, stories, strict=True):
            stage, scenes = side.stage(step, explanation, panels=1)
            stage["slots"] |= _told(side, step, explanation, stories)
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
            banner = Explanation("", self.tr(f"diff.{when}"))
        slots = {
            "story": render("banner.html", explanation=banner, lit=number == self._meet),
            "count": str(number),
        }
        return _joined(number, sides, slots)

    def window(self, wanted: str) -> Json:
        return window_of(self._frame, self.last, wanted) | {
            "id": self.id,
            "shell": self._shell,
            "layout": "beside",
        }


def _first_duels(presets: Sequence[PresetTree]) -> tuple[list[Comparison], list[int], int]:
    """The duels at the first parting, each side's step there, and how long all look alike."""
    first, *others = presets
    comparisons = [Comparison(first, other, finished=False) for other in others]
    if not (
        parted := [comparison.difference.a for comparison in comparisons if comparison.difference]
    ):
        comparisons = [Comparison(first, other, finished=True) for other in others]
        ends = [preset.timeline.last for preset in presets]
        parted = [comparison.difference.a for comparison in comparisons if comparison.difference]
        return (
            _parting_at(comparisons, min(parted, key=Node.address, default=None)),
            ends,
            max(ends),
        )
    node = min(parted, key=Node.address)
    twins = [
        p.b
        for comparison in comparisons
        for p in (*comparison.agreed, comparison.difference)
        if p and p.a is node
    ]
    stops = [each.last_step for each in (node, *twins)]
    # A side that opens its nodes in another order may first decide some that were not compared.
    compared = {
        each
        for comparison in comparisons
        for pair in comparison.agreed
        if pair.a.address() < node.address()
        for each in (pair.a, pair.b)
    }
    early = [
        each.last_step
        for preset, stop in zip(presets, stops, strict=True)
        for each in preset.timeline.nodes
        if each.last_step < stop and each.weight and each not in compared
    ]
    return _parting_at(comparisons, node), stops, min(early, default=max(stops))


def _parting_at(comparisons: Sequence[Comparison], node: Node | None) -> list[Comparison]:
    return [
        comparison
        for comparison in comparisons
        if (comparison.difference.a if comparison.difference else None) is node
    ]


def _marked(tree: Tree, nodes: Sequence[Node], tr: Translator, close: bool) -> Side:
    """A finished tree with some subtrees outlined. `close` up, just the way to the first."""
    picture = Picture("whole", tree, tr, lambda node, above: NodeSteps())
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


def comparison_window(comparison: Comparison, cause: Cause | None, tr: Translator) -> Json:
    """Both finished trees at the node where they part, with its scoreboards and the trials."""
    pair = comparison.difference or (
        comparison.loose_tie[1] if comparison.loose_tie else comparison.moved
    )
    nodes = [[pair.a], [pair.b]] if pair else [[], []]
    players = [StepFrames(preset.timeline, tr) for preset in comparison.presets]
    steps = [preset.deciding(*own) for preset, own in zip(comparison.presets, nodes, strict=True)]
    stories = [player.explainer.explain(step) for player, step in zip(players, steps, strict=True)]
    sides = []
    for tree, player, own, step, explanation in zip(
        comparison.trees, players, nodes, steps, stories, strict=True
    ):
        stage, scenes = _marked(tree, own, tr, close=True)
        stage["slots"] |= _told(player, step, explanation, stories)
        sides.append((stage, scenes))
    told = DiffExplainer(comparison, tr).explain(cause)
    tried = {tr(f"swapped_rule.{rule}"): ok for rule, ok in cause.tried.items()} if cause else {}
    banner = render("banner.html", explanation=told, lit=True, tried=tried, tr=tr)
    titles = [tr(f"preset.{preset.name}") for preset in comparison.presets]
    return _still(sides, _shell(titles, comparison.trees[0], tr), banner, "beside")


def perturbation_window(
    trees: Sequence[Tree], parted: Sequence[NodePair], explanation: Explanation, tr: Translator
) -> Json:
    """A tree before and after a change to its table."""
    marks = [pair.a for pair in parted], [pair.b for pair in parted]
    sides = [
        _marked(tree, nodes, tr, close=False) for tree, nodes in zip(trees, marks, strict=True)
    ]
    titles = [
        tr(f"instability.{when}", size=size(tree, tr))
        for when, tree in zip(("before", "after"), trees, strict=True)
    ]
    banner = render("banner.html", explanation=explanation, lit=True)
    return _still(sides, _shell(titles, trees[0], tr), banner, "beside trees")
