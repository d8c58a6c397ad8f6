"""Trees side by side in one player: growing under one key, or finished and marked."""

from collections.abc import Iterator, Sequence
from copy import copy
from uuid import uuid4

from dtree_core.draw.panels.scoreboard import scoreboard
from dtree_core.draw.player.messages import Window
from dtree_core.draw.player.source import (
    Drawing,
    FrameSource,
    Rendered,
    drawing,
    several_trees,
    still_window,
)
from dtree_core.draw.player.steps import StepFrames
from dtree_core.draw.style import render
from dtree_core.draw.tree.picture import Picture
from dtree_core.draw.tree.scene import Highlight
from dtree_core.explain.names import Names
from dtree_core.explain.steps import Explanation
from dtree_core.explain.summary import size_text
from dtree_core.explain.text import worked_lines
from dtree_core.explain.translator import Translator
from dtree_core.explain.tree_diff import DiffExplainer
from dtree_core.inspection.causes import Cause
from dtree_core.inspection.comparison import Comparison, PresetTree
from dtree_core.inspection.tree_diff import NodePair
from dtree_core.trees.cancellation import Progress, no_progress
from dtree_core.trees.nodes import Node
from dtree_core.trees.steps import TreeStep
from dtree_core.trees.tree import Tree


def _shell(
    titles: Sequence[str],
    tr: Translator,
    last: int | None = None,
    differ_at: int | None = None,
) -> str:
    ticks = [] if differ_at is None else [differ_at]
    steps = {"first": 0, "last": last, "ticks": ticks, "strides": None, "origin": 0}
    return render("side_by_side.html", tr=tr, titles=titles, differ_at=differ_at, **steps)


def _text_slots(
    sides: Sequence[StepFrames], steps: Sequence[TreeStep], explanations: Sequence[Explanation]
) -> Iterator[dict[str, str]]:
    """Each side's sentence and scores. Only the measures that decide for some side are shown."""
    scored = [each.scores for each in explanations if each.scores]
    measures = tuple(dict.fromkeys(m for each in scored for m in (each.cut_by, each.deciding)))
    for side, step, explanation in zip(sides, steps, explanations, strict=True):
        if explanation.scores:
            scores = copy(explanation.scores)
            scores.shown = measures
            board = scoreboard(step, side.names, scores, explanation.candidate, linked=False)
        else:
            lines = worked_lines(explanation, side.tr) if step.verdict else []
            board = render("remarks.html", remarks=[*lines, *explanation.remarks])
        yield {"told": render("headline.html", explanation=explanation), "board": board}


class SideBySideFrames(FrameSource):
    """All sides take a step at each press. Some wait, so that all reach the difference together."""

    layout = "beside"

    def __init__(
        self, presets: Sequence[PresetTree], tr: Translator, progress: Progress = no_progress
    ) -> None:
        self.tr, self._sides = tr, [StepFrames(preset.timeline, tr) for preset in presets]
        (first, *others), self._stops, self._alike_until = _first_difference(presets)
        self._cause = DiffExplainer(first, tr).explain(first.cause(progress))
        self._cause.remarks.extend(DiffExplainer(x, tr).briefly(x.cause(progress)) for x in others)
        self._meet = max(self._stops)
        # A side that is early waits just before the decision, unless that is its finished tree.
        self._waits = [stop if first.finished else max(stop - 1, 0) for stop in self._stops]
        steps_left = [side.last - stop for side, stop in zip(self._sides, self._stops, strict=True)]
        last, differ_at = self._meet + max(steps_left), self._meet if first.difference else None
        titles = [tr(f"preset.{preset.name}") for preset in presets]
        super().__init__(_shell(titles, tr, last, differ_at), 0, last)

    def render(self, address: str) -> Rendered:
        number, sides = int(address), self._sides
        if number < self._meet:
            step_numbers = [min(number, wait) for wait in self._waits]
        else:
            step_numbers = [stop + number - self._meet for stop in self._stops]
        steps = [side.timeline.step(n) for side, n in zip(sides, step_numbers, strict=True)]
        explanations = [
            side.explainer.explain(step) for side, step in zip(sides, steps, strict=True)
        ]
        trees = []
        for i, slots in enumerate(_text_slots(sides, steps, explanations)):
            trees.append(sides[i].draw_tree(steps[i], explanations[i].candidate))
            trees[-1].slots.update(slots)
        banner = render("banner.html", explanation=self._banner(number), lit=number == self._meet)
        return several_trees(number, trees, story=banner)

    def _banner(self, number: int) -> Explanation:
        if number == self._meet:
            return self._cause
        if number > self._meet:
            return Explanation("", self.tr("diff.after"))
        key = "diff.before" if number < self._alike_until else "diff.reordered"
        return Explanation("", self.tr(key))


def _first_difference(presets: Sequence[PresetTree]) -> tuple[list[Comparison], list[int], int]:
    """The comparisons that differ first, each side's step there, and how long all look alike."""
    first, *others = presets
    comparisons = [Comparison(first, other, finished=False) for other in others]
    node, earliest = _earliest(comparisons)
    if not node:  # they grow alike, so only pruning can make them differ
        _, earliest = _earliest([Comparison(first, other, finished=True) for other in others])
        ends = [preset.timeline.last for preset in presets]
        return earliest, ends, max(ends)
    pairs = [pair for each in comparisons for pair in (*each.agreed, each.difference) if pair]
    stops = [node.last_step, *(pair.b.last_step for pair in pairs if pair.a is node)]
    # A side that opens its nodes in another order may first decide some that were not compared.
    agreed = [pair for each in comparisons for pair in each.agreed]
    compared = {n for pair in agreed if pair.a.address() < node.address() for n in (pair.a, pair.b)}
    early = [
        each.last_step
        for preset, stop in zip(presets, stops, strict=True)
        for each in preset.timeline.nodes
        if each.last_step < stop and each.weight and each not in compared
    ]
    return earliest, stops, min(early, default=max(stops))


def _earliest(comparisons: Sequence[Comparison]) -> tuple[Node | None, list[Comparison]]:
    """The first tree's first node that differs in any of them, and those in which it does."""
    nodes = [each.difference.a if each.difference else None for each in comparisons]
    first = min((node for node in nodes if node), key=Node.address, default=None)
    return first, [each for each, node in zip(comparisons, nodes, strict=True) if node is first]


def _marked(tree: Tree, tops: Sequence[Node], tr: Translator) -> Drawing:
    """A finished tree with some subtrees outlined."""
    outlined = {node.id for top in tops for node in top.walk()}
    highlight = Highlight(next(iter(tops), None), None, outlined, ringed={x.id: "" for x in tops})
    return drawing(Picture("whole", Names(tree, tr)), highlight)


def comparison_window(comparison: Comparison, cause: Cause | None, tr: Translator) -> Window:
    """Both finished trees at the node where they differ, with its scores and the rules tried."""
    tie = comparison.arbitrary_tie
    pair = comparison.difference or (tie[1] if tie else comparison.moved_threshold)
    nodes = [[pair.a], [pair.b]] if pair else [[], []]
    sides = [StepFrames(preset.timeline, tr) for preset in comparison.presets]
    steps = [preset.deciding_step(*nodes[i]) for i, preset in enumerate(comparison.presets)]
    explanations = [side.explainer.explain(step) for side, step in zip(sides, steps, strict=True)]
    trees = []
    for i, slots in enumerate(_text_slots(sides, steps, explanations)):
        trees.append(_marked(comparison.trees[i], nodes[i], tr))
        trees[-1].slots.update(slots)
    explanation = DiffExplainer(comparison, tr).explain(cause)
    tried = {tr(f"swapped_rule.{rule}"): ok for rule, ok in cause.tried.items()} if cause else {}
    banner = render("banner.html", explanation=explanation, lit=True, tried=tried, tr=tr)
    titles = [tr(f"preset.{preset.name}") for preset in comparison.presets]
    shell = _shell(titles, tr)
    return still_window(uuid4().hex, shell, several_trees(0, trees, story=banner), "0", "beside")


def perturbation_window(
    before: Tree,
    after: Tree,
    differences: Sequence[NodePair],
    explanation: Explanation,
    tr: Translator,
) -> Window:
    """A tree before and after a change to its table."""
    trees = [
        _marked(before, [pair.a for pair in differences], tr),
        _marked(after, [pair.b for pair in differences], tr),
    ]
    titles = [
        tr("instability.before", size=size_text(before, tr)),
        tr("instability.after", size=size_text(after, tr)),
    ]
    frame = several_trees(0, trees, story=render("banner.html", explanation=explanation, lit=True))
    return still_window(uuid4().hex, _shell(titles, tr), frame, "0", "beside trees")
