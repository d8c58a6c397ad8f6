"""The frames of one tree's growing and pruning."""

import math
import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

import numpy as np
import plotly.graph_objects as go

from dtree_core.draw.charts.regions import has_map, region_map
from dtree_core.draw.panels.pseudocode import pseudocode
from dtree_core.draw.panels.rows import rows_panel
from dtree_core.draw.panels.scoreboard import leaf_list, scoreboard
from dtree_core.draw.panels.split_chart import split_chart
from dtree_core.draw.panels.threshold_chart import threshold_chart
from dtree_core.draw.panels.verdict import verdict_panel
from dtree_core.draw.player.source import (
    KEPT_FRAMES,
    Drawing,
    FrameSource,
    Reach,
    Rendered,
    drawing,
    explanation_slot,
    one_tree,
    player_shell,
)
from dtree_core.draw.tree import picture as pictures
from dtree_core.draw.tree.picture import Picture
from dtree_core.draw.tree.scene import Growth, Highlight
from dtree_core.explain import numbers
from dtree_core.explain.pruning import kept_leaves, link_digits
from dtree_core.explain.steps import Explanation, StepExplainer
from dtree_core.explain.translator import Translator
from dtree_core.training.timeline import PRUNING_STRIDES, STRIDES, Timeline
from dtree_core.trees.algorithm import ForcedSplit
from dtree_core.trees.nodes import Node
from dtree_core.trees.option_parsing import finite_cut
from dtree_core.trees.pruning.cost_complexity import CostComplexity
from dtree_core.trees.pruning.weakest_links import cost_links
from dtree_core.trees.scoreboard import Candidate
from dtree_core.trees.splits import BySubset, ByThreshold, line_of
from dtree_core.trees.steps import StepKind, TreeStep

SHORT = 64  # a lesson of up to this many steps is sent whole, to one who steps briskly
FRAME_BYTES = 16_000  # about
MAX_TICKS = 40
SLOTS = ("sides", "shape", "chart", "rows", "unsplit", "code", "board")
# A step, then perhaps one of its parts, or a threshold that someone typed.
ADDRESS = re.compile(r"(\d{1,12})(?:\.(\d{1,12})|~([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?))?")


def step_address(step: TreeStep) -> str:
    return str(step.number) if step.part is None else f"{step.number}.{step.part}"


class StepFrames(FrameSource):
    """A timeline, in one language. With `pruning`, only the steps that follow growth."""

    def __init__(
        self, timeline: Timeline, tr: Translator, pruning: bool = False, with_rows: bool = True
    ) -> None:
        if pruning:
            first, changes = timeline.n_growth_steps, (StepKind.CUT, StepKind.RAISE)
            ticks = [step.number for step in timeline.pruning_steps if step.kind in changes]
        else:
            first, ticks = 0, [node.first_step for node in timeline.nodes if node.children]
        ticks = ticks if len(ticks) <= MAX_TICKS else []
        self.strides = PRUNING_STRIDES if first else STRIDES
        labels = {x: tr(f"{'by_cut' if first else 'by'}.{x}") for x in self.strides}
        offered = labels if timeline.has_minor_cuts or not first else {}
        shell = player_shell(timeline.tree, tr, first, timeline.last, ticks, offered, origin=first)
        super().__init__(shell, first, timeline.last, origin=first)
        self.timeline, self.training, self.tr = timeline, timeline.training, tr
        self.explainer = StepExplainer(self.training, tr, quotes=with_rows)
        self.names, self._with_rows = self.explainer.names, with_rows
        self.room = FRAME_BYTES * min(self.last - first + 1, KEPT_FRAMES)  # for the cache to weigh
        self._picture = lru_cache(maxsize=8)(self._draw)

    def find(self, wanted: str) -> TreeStep:
        """The step at an address, or the first if it is no address."""
        match = ADDRESS.fullmatch(wanted)
        if not match:
            return self.timeline.step(self.first)
        number, part, threshold = match.groups()
        step = self.timeline.step(max(int(number), self.first), int(part) if part else None)
        if threshold and step.candidate is not None:
            board = self.timeline.boards.at(step.node)
            if isinstance(board.candidates[step.candidate].split, ByThreshold):
                part = board.alternatives(step.candidate).nearest(float(threshold))
                return self.timeline.step(step.number, part)
        return step

    def address(self, wanted: str) -> str:
        return step_address(self.find(wanted))

    def moves(self, address: str) -> dict[str, list[str | None]]:
        step, moves = self.find(address), {}
        for stride in self.strides:
            before = self.timeline.before(step, stride) if step.number > self.first else None
            near = (before, self.timeline.after(step, stride))
            moves[stride] = [step_address(each) if each else None for each in near]
        return moves

    def addresses_near(self, centre: str, stride: str, reach: Reach) -> list[str]:
        addresses = super().addresses_near(centre, stride, reach)
        if self.last - self.first < SHORT and reach is Reach.BRISK:
            addresses += map(str, range(self.first, self.last + 1))
        return addresses

    def forced_split(self, step: TreeStep) -> ForcedSplit:
        """The setting that forces the split which a candidate step shows."""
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
        current = None if step.is_whole_tree else picture.nodes[step.node.id]
        return region_map(picture.tree, lambda node: picture.is_split(node, step.number), current)

    def picture(self, step: TreeStep) -> Picture:
        if step.kind is StepKind.DONE and self.training.pruners:
            return self._picture("finished")
        if step.pruner and step.pruner.top_down:
            return self._picture("top_down")
        return self._picture(bisect_left(self.timeline.raises, step.number))

    def _draw(self, which: int | str) -> Picture:
        """A number counts the subtrees raised so far. Each raising needs a new layout."""
        pruned, tr = self.training.pruned, self.tr
        if which == "top_down":
            return pictures.top_down(pruned, self.training.last_pruner_from, tr)
        steps = self.timeline.pruning_steps
        judged = {step.node.id: step.number for step in steps if step.verdict}
        if isinstance(which, str):
            return pictures.finished(which, pruned, judged, tr)
        pruned = pruned.before([*self.timeline.raises, self.last][which])
        if which or self.first:
            return pictures.pruning(str(which), pruned, judged, tr)
        return pictures.growing(str(which), pruned, tr)

    def highlight(self, step: TreeStep, candidate: Candidate | None) -> Highlight:
        if step.is_whole_tree:
            return Highlight()
        picture = self.picture(step)
        node = picture.nodes[step.node.id]
        if not step.verdict:
            is_decided = step.number >= node.last_step
            return Highlight(node, Growth(is_decided, None if is_decided else candidate))
        subtree = {node.id}
        for leaf in kept_leaves(self.training.pruned, step):
            subtree.update(above.id for above in leaf.path()[node.depth :])
        badges = self._link_strengths(step, picture.boxes_around(node).boxes)
        return Highlight(node, None, subtree, False, {node.id: ""}, badges, {node.id})

    def draw_tree(self, step: TreeStep, candidate: Candidate | None) -> Drawing:
        return drawing(self.picture(step), self.highlight(step, candidate), step.number)

    def render(self, address: str) -> Rendered:
        step = self.find(address)
        explanation = self.explainer.explain(step)
        if level := self.timeline.level_ended_by(step):
            n = sum(bool(node.split) for node in level)
            end = self.tr(
                "where.level_ends", depth=step.node.depth, splits=n, leaves=len(level) - n
            )
            explanation = replace(explanation, remarks=[end, *explanation.remarks])
        if step.kind is StepKind.CUT and self.timeline.has_minor_cuts:
            cuts = self.timeline.cuts
            i = bisect_left(cuts, step.number, key=lambda cut: cut.number) + 1
            count = self.tr("where.cut", i=i, n=len(cuts))
            explanation = replace(explanation, where=f"{count} · {explanation.where}")
        slots = dict.fromkeys(SLOTS, "")
        if step.number < self.timeline.n_growth_steps:
            slots |= self._growing_slots(step, explanation)
        else:
            slots |= self._pruning_slots(step)
        if not self._with_rows:
            slots |= dict.fromkeys(("shape", "chart", "rows", "unsplit"), "")
        asks = {
            "action": _action(step, explanation),
            "question": self.explainer.question(step, explanation),
        }
        slots["story"] = explanation_slot(
            explanation, self.names, step.node.prediction_node.weight, **asks
        )
        tree = self.draw_tree(step, explanation.candidate)
        if step.is_whole_tree:
            has_charts = self.first or has_map(self.names.data)
            tree.stage["is_finished"] = True
            tree.stage["is_broad"] = not has_charts and self.picture(step).is_broad
        rendered = one_tree(tree, **slots)
        rendered.frame["kind"] = step.kind.value
        return rendered

    def _growing_slots(self, step: TreeStep, explanation: Explanation) -> dict[str, str]:
        timeline, names, node = self.timeline, self.names, step.node
        scores, candidate = explanation.scores, explanation.candidate
        split = candidate.split if candidate else None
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
        slots["board"] = scoreboard(step, names, scores, candidate)
        slots["shape"] = split_chart(names, rows, split) if split else ""
        if candidate and isinstance(split, ByThreshold) and math.isfinite(split.above):
            place, part = scores.board.columns.index(split.column), step.part
            if (node.forced or node.imported) and made:
                side = None  # 1 if missing values go left
                if node.imported and node.had_missing and split.fallback:
                    side = int(split.fallback.branch == 0)
                part = scores.board.alternatives(place).nearest(split.below, side)
            number = node.first_step + 1 + place
            slots["chart"] = threshold_chart(names, scores, candidate, number, part)
        return slots

    def _pruning_slots(self, step: TreeStep) -> dict[str, str]:
        names, training = self.names, self.training
        if step.is_whole_tree:
            tree = training.pruned if step.kind is StepKind.DONE else self.timeline.tree
            linked = not (self.first or training.pruners)
            return {"board": leaf_list(names, tree.leaves(), None, linked)}
        return {
            "sides": verdict_panel(names, training, step, self._with_rows),
            "rows": rows_panel(names, step.node, self.timeline.boards.rows(step.node), None),
            "board": leaf_list(names, kept_leaves(training.pruned, step), None, linked=False),
        }

    def _link_strengths(self, step: TreeStep, drawn: Iterable[Node]) -> dict[int, str]:
        """In cost-complexity pruning, g(t) of each node that is drawn, by its id."""
        if not isinstance(step.pruner, CostComplexity):
            return {}
        links = cost_links(self.training.pruned.before(step.number), step.pruner.cost)
        ids = self.timeline.tree.nodes.arrays.nodes["id"]
        is_drawn = np.isin(ids, [node.id for node in drawn])
        shown = links[is_drawn & links["in_tree"]][["node", "g", "as_leaf"]].tolist()
        return {
            int(ids[index]): f"g = {numbers.fixed(g, link_digits(g, as_leaf))}"
            for index, g, as_leaf in shown
        }


def _action(step: TreeStep, explanation: Explanation) -> str | None:
    """The button under a formula. Every candidate has it, or it would give the winner away."""
    if step.kind is StepKind.SPLIT:
        return "unforce" if step.node.forced else None
    return "force" if explanation.candidate and not line_of(explanation.candidate.split) else None
