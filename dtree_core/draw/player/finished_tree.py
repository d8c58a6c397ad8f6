"""Frames about a finished tree: a row's walk down it, its rules, and its drift."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Protocol
from uuid import uuid4

import numpy as np

from dtree_core.data.dataset import Column
from dtree_core.draw.panels.rows import asked_cell, rows_panel
from dtree_core.draw.player.steps import AHEAD, BEHIND, Json, shell
from dtree_core.draw.style import render
from dtree_core.draw.tree.folding import ANCESTORS, View
from dtree_core.draw.tree.layout import NODE_HEIGHT
from dtree_core.draw.tree.picture import Picture
from dtree_core.draw.tree.scene import PANEL_WIDTH, NodeSteps, Scene
from dtree_core.explain import numbers, rules
from dtree_core.explain.decision_path import explain_node, explain_prediction
from dtree_core.explain.missing_values import rule_notes
from dtree_core.explain.names import Names
from dtree_core.explain.steps import Explanation
from dtree_core.explain.translator import Translator
from dtree_core.inspection.drift import NodeShare
from dtree_core.trees.nodes import Node
from dtree_core.trees.rows import Rows
from dtree_core.trees.splits import columns_of
from dtree_core.trees.tree import Tree

MOST_LISTED = 40
LEVELS = 3  # of a tree, that fit above a rule's rows


class Show(Protocol):
    id: str
    last: int

    def window(self, wanted: str) -> Json: ...


def window_of(
    frame: Callable[[int], tuple[Json, Json]], last: int, wanted: str, first: int = 0
) -> Json:
    """The frames around one, of a plain run from `first` to `last`, with their scenes."""
    centre = max(min(int(wanted[:12]), last) if wanted.isdecimal() else 0, first)
    frames, scenes = {}, Json()
    for step in range(max(centre - BEHIND, first), min(centre + AHEAD, last) + 1):
        own, drawn = frame(step)
        moves = [str(i) if first <= i <= last else None for i in (step - 1, step + 1)]
        frames[str(step)] = own | {"moves": {"candidate": moves}}
        scenes |= drawn
    found = {wanted: str(centre)}
    return {"first": first, "last": last, "found": found, "frames": frames, "scenes": scenes}


class Slides:
    """A run of frames, of which the player asks for a window. A kind of slide gives `slide`."""

    layout, first = "", 0

    def __init__(self, tree: Tree, tr: Translator, n: int, row: Sequence[Column] = ()) -> None:
        self.id, self.tree, self.tr, self.last = uuid4().hex, tree, tr, self.first + n - 1
        self.names = Names(tree, tr).for_new_rows(row)
        self._picture = Picture(
            "whole", tree, tr, lambda node, above: NodeSteps(), names=self.names
        )
        self._frame = lru_cache(maxsize=128)(self._render)
        self._shell = shell(tree, tr, self.first, self.last, strides=())

    def node(self, step: int) -> Node:
        raise NotImplementedError

    def view(self, node: Node) -> View:
        return self._picture.view_of(node)

    def focus(self, scene: Scene, node: Node) -> list[float]:
        return scene.near(node)

    def slide(self, step: int, scene: Scene) -> tuple[Explanation, dict[str, str]]:
        raise NotImplementedError

    def _lit(self, scene: Scene, nodes: Sequence[Node], badges: Mapping[int, str]) -> str:
        live = {above.id for node in nodes for above in node.path()}
        boxes = [box for box in scene.boxes.values() if box.id in live]
        return scene.outlines(
            boxes, [box for box in boxes if box.id == nodes[-1].id], badges, boxes
        )

    def _render(self, step: int) -> tuple[Json, Json]:
        node = self.node(step)
        view = self.view(node)
        scene = self._picture.scene(view)
        explanation, slots = self.slide(step, scene)
        told = render(
            "story.html",
            explanation=explanation,
            tr=self.tr,
            weight=node.prediction_node.weight,
            action=None,
        )
        name = self._picture.scene_id(view)
        frame = {"step": step, "node": node.id, "scene": name, "focus": self.focus(scene, node)}
        return frame | {"slots": {"story": told, "count": str(step), **slots}}, {name: scene.json}

    def window(self, wanted: str) -> Json:
        about = {"id": self.id, "shell": self._shell, "layout": self.layout}
        return window_of(self._frame, self.last, wanted, self.first) | about


class PathFrames(Slides):
    """A step for each node that one row reaches, and then the sum."""

    layout = "walking"

    def __init__(self, tree: Tree, features: Sequence[Column], tr: Translator) -> None:
        self._raw, self._row = features, tree.prepared(features)
        visits = list(tree.visit(features))
        self._shares = {node: float(rows.shares[0]) for node, rows, _ in visits}
        self._ends = [node for node, _, ends in visits if ends]
        self._order = sorted(self._shares, key=Node.address)
        super().__init__(tree, tr, len(self._order) + 1, features)

    def node(self, step: int) -> Node:
        return (
            self._order[step] if step < self.last else max(self._ends, key=self._shares.__getitem__)
        )

    def view(self, node: Node) -> View:
        """Of a large tree, just the way that an undivided row takes."""
        end = self._ends[0]
        if self._ends[1:] or not self._picture.overview().tips:
            return super().view(node)
        return View(end.path()[min(end.depth, (node.depth // ANCESTORS + 1) * ANCESTORS)], tips=1)

    def slide(self, step: int, scene: Scene) -> tuple[Explanation, dict[str, str]]:
        node, shares, seen = self.node(step), self._shares, self._order[: step + 1]
        ends = [(end, shares[end]) for end in seen if end in self._ends]
        if step == self.last:
            explanation = explain_prediction(self.names, self._raw, ends)
        else:
            split, sources = node.split, self.tree.data.sources
            value = asked_cell(split, self._row, 0) if split else ""
            raw = [self._raw[sources[i][0]].values[0] for i in (columns_of(split) if split else ())]
            lacking = bool(np.isnan(raw).any())
            explanation = explain_node(self.names, self._row, node, shares, value, filled=lacking)
        badges = {n.id: numbers.percent(shares[n], 0) for n in seen if shares[n] < 1}
        listed = sorted(ends, key=lambda end: -end[1])[:MOST_LISTED]
        board = render("ends.html", names=self.names, ends=listed, percent=numbers.percent)
        drawn = [n for n in seen if n in scene.boxes]
        return explanation, {"overlay": self._lit(scene, [*drawn, node], badges), "board": board}


class RuleFrames(Slides):
    layout, first = "listing", 1

    def __init__(self, tree: Tree, tr: Translator) -> None:
        self._leaves = tree.leaves()
        self._rows = (
            {node: ends for node, _, ends in tree.visit(tree.data.features)}
            if len(tree.data)
            else {}
        )
        super().__init__(tree, tr, len(self._leaves))
        self._line = lru_cache(maxsize=256)(lambda leaf: rules.listed(self.names, leaf, 6))

    def node(self, step: int) -> Node:
        return self._leaves[step - 1]

    def focus(self, scene: Scene, node: Node) -> list[float]:
        """A tree that fits the panel stays whole, whichever rule is shown."""
        left, _, right, _ = bounds = scene.bounds
        shallow = all(drawn.depth < LEVELS for drawn in scene.boxes)
        return bounds if shallow and right - left <= PANEL_WIDTH else scene.near(node)

    def slide(self, step: int, scene: Scene) -> tuple[Explanation, dict[str, str]]:
        names, leaf = self.names, self.node(step)
        where = self.tr("rule.where", i=step, n=len(self._leaves))
        explanation = Explanation(
            where,
            rules.sentence(names, leaf, 6),
            [
                rules.support_text(names, leaf),
                *rule_notes(names, leaf, 6),
                *rules.same_prediction_note(names, leaf),
                *rules.rule_footnotes(names, leaf),
            ],
        )
        first = (step - 1) // MOST_LISTED * MOST_LISTED
        listed = [
            (i, each, self._line(each))
            for i, each in enumerate(self._leaves[first : first + MOST_LISTED], first + 1)
        ]
        rows = self._rows.get(leaf) or Rows.whole(0)
        return explanation, {
            "overlay": self._lit(scene, [leaf], {}),
            "board": render(
                "rules.html", names=names, rules=listed, current=step, percent=numbers.percent
            ),
            "rows": rows_panel(names, leaf, rows, None)
            if len(rows.indices)
            else render("none.html", text=self.tr("rule.no_rows")),
        }


def drift_window(name: str, tree: Tree, shares: Mapping[Node, NodeShare], tr: Translator) -> Json:
    """The tree, with each node coloured by the change in its share of the rows."""
    picture = Picture("whole", tree, tr, lambda node, above: NodeSteps())
    view = picture.overview()
    scene, key = picture.scene(view), uuid4().hex
    marks = [
        (box, share, f"{numbers.percent(share.then, 0)} → {numbers.percent(share.now, 0)}")
        for node, box in scene.boxes.items()
        if node.parent and (share := shares[node])
    ]
    overlay = render("drift.svg", marks=marks, height=NODE_HEIGHT)
    frame = {
        "step": 0,
        "node": tree.root.id,
        "scene": "whole",
        "focus": None,
        "slots": {"overlay": overlay},
    }
    return {
        "id": name,
        "shell": shell(tree, tr),
        "frames": {key: frame},
        "scenes": {"whole": scene.json},
        "show": key,
    }
