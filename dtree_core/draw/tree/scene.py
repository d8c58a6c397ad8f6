"""A tree as SVG, laid out once. Each node says at which steps it appears and changes."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypedDict

import numpy as np

from dtree_core.data.dataset import Floats
from dtree_core.draw.style import colour, render, shorten, width
from dtree_core.draw.tree.folding import Folding, View
from dtree_core.draw.tree.layout import LEVEL_HEIGHT, NODE_GAP, NODE_HEIGHT, centres
from dtree_core.explain.names import Names
from dtree_core.explain.workings import node_impurity
from dtree_core.trees.nodes import Node
from dtree_core.trees.scoreboard import Candidate
from dtree_core.trees.splits import BySubset, ByThreshold, Split, line_of

TITLE, TEXT = 15, 14  # font sizes
NARROWEST, NARROWEST_PREVIEW = 100, 78
PREVIEW_BRANCHES = 6
BADGE_HEIGHT = 18
NEVER = 10**12  # a step that does not come
PANEL_WIDTH = 590  # on the smallest projector


Bounds = list[float]  # left, top, right and bottom


class SceneMessage(TypedDict):
    """A scene, as the player gets it."""

    svg: str
    box: Bounds
    root: Bounds
    broad: bool  # it is worth two panels


class NodeSteps(NamedTuple):
    """The steps at which a node appears, is decided, is cut to a leaf, and fades out."""

    born: int = -1
    done: int = -1
    cut: int = NEVER
    gone: int = NEVER
    first: int | None = None  # where a click on it leads


class Text(NamedTuple):
    short: str
    full: str


@dataclass(frozen=True)
class Face:
    """What a box says in one state: waiting, done or cut."""

    title: Text
    caption: str
    tally: Floats | None
    leaf: bool = False
    tint: str = "currentColor"

    def width(self, least: float) -> float:
        return max(least, width(self.title.short, TITLE) + 18, width(self.caption, TEXT) + 8)


@dataclass
class Box:
    """A node as it is drawn."""

    faces: dict[str, Face]  # by the state in which each shows
    label: Text | None  # on the edge above
    share: float  # of all rows, for the edge's width
    w: float
    x: float = 0.0
    y: float = 0.0
    parent: "Box | None" = None
    id: int = -1
    steps: NodeSteps = NodeSteps()  # noqa: RUF009
    folded: int = 0  # nodes under it that are not drawn
    foldable: bool = False

    @property
    def room(self) -> float:
        """The width that it needs, with the label on its edge."""
        return max(self.w, width(self.label.short, TEXT) + 8 if self.label else 0)


def _text(full: str, ems: float) -> Text:
    return Text(shorten(full, ems), full)


class Scene:
    """One view of a tree, laid out."""

    def __init__(
        self,
        names: Names,
        folding: Folding,
        view: View,
        steps: Callable[[Node], NodeSteps],
        provisional: bool,
    ) -> None:
        self._provisional = provisional  # a node that is not yet decided is shown as a leaf
        self.names, self.tree, self.tr = names, names.tree, names.tr
        top, opened = folding.drawn(view)
        self.boxes: dict[Node, Box] = {}
        stack = [top]
        while stack:
            node = stack.pop()
            self.boxes[node] = self._box(node, steps(node), opened, folding)
            self.boxes[node].y = (node.depth - top.depth) * LEVEL_HEIGHT
            stack.extend(reversed(opened.get(node, ())))
        boxes = list(self.boxes.values())
        place = {box.id: i for i, box in enumerate(boxes)}
        parents = [place[box.parent.id] if box.parent else None for box in boxes]
        for box, x in zip(boxes, centres([box.room for box in boxes], parents), strict=True):
            box.x = x
        # Children too far apart to be seen together hang under their parent for one step more.
        self._spread = {
            n for n in opened if n.children and bounds_width(self.around(n)) > PANEL_WIDTH
        }
        for node, box in self.boxes.items():
            if node.parent in self._spread and box.steps.first is not None:
                box.steps = box.steps._replace(born=box.steps.born + 1)

    @property
    def bounds(self) -> Bounds:
        return _bounds(list(self.boxes.values()))

    @cached_property
    def message(self) -> SceneMessage:
        boxes = list(self.boxes.values())
        svg = render("scene.svg", boxes=boxes, height=NODE_HEIGHT, tr=self.tr)
        broad = bounds_width(self.bounds) > 1.3 * PANEL_WIDTH
        return SceneMessage(svg=svg, box=self.bounds, root=_bounds(boxes[:1]), broad=broad)

    def _box(
        self, node: Node, steps: NodeSteps, opened: Mapping[Node, Sequence[Node]], folding: Folding
    ) -> Box:
        faces = {}
        if steps.done > steps.born and self._provisional:
            faces["waiting"] = self._leaf(node, with_reason=False)
        elif steps.done > steps.born:
            faces["waiting"] = self._face(node, "?")
        faces["done"] = self._question(node, node.split) if node.split else self._leaf(node)
        if steps.cut < NEVER:
            faces["cut"] = self._leaf(node)
        above, drawn = node.parent, opened.get(node, ())
        return Box(
            faces,
            self._label(above.split, node.branch) if above and above.split else None,
            node.weight / self.tree.root.weight,
            max(face.width(NARROWEST) for face in faces.values()),
            parent=self.boxes.get(above) if above else None,
            id=node.id,
            steps=steps,
            folded=folding.sizes[node] - 1 - sum(folding.sizes[child] for child in drawn),
            foldable=bool(drawn),
        )

    def _label(self, split: Split, branch: int) -> Text:
        label = self.names.branch(split, branch)
        if isinstance(split, BySubset):
            return Text(shorten(label, 11), self.names.branch(split, branch, 60))
        return _text(label, 15 if isinstance(split, ByThreshold) else 11)

    def _impurity(self, tally: Floats) -> str:
        impurity = self.tree.algorithm.criterion.impurity
        return f"{self.tr(f'symbol.{impurity.name}')} {node_impurity(impurity, tally)}"

    def _face(self, node: Node, title: str, ems: int = 12) -> Face:
        caption = self.names.counts(node.tally)
        if node.weight:
            caption += f" · {self._impurity(node.tally)}"
        return Face(_text(title, ems), caption, node.tally if self.tree.data.classes else None)

    def _question(self, node: Node, split: Split) -> Face:
        title = self.tr("node.question", column=self.names.title(split))
        return self._face(node, title, 20 if line_of(split) else 12)

    def _leaf(self, node: Node, with_reason: bool = True) -> Face:
        title = _text(self.names.prediction(node), 12)
        caption = self.names.counts(node.tally)
        if with_reason:
            caption += f" · {self.names.reason(node)}"
        if not self.tree.data.classes:
            return Face(title, caption, None, leaf=True)
        return Face(title, caption, node.tally, leaf=True, tint=colour(self.tree.label(node)))

    def overlay(self, node: Node, step: int, candidate: Candidate | None) -> tuple[str, Bounds]:
        """SVG of the current node with any candidate hanging under it, and what to keep in view."""
        box, decided = self.boxes[node], step >= node.last_step
        face, hanging = box.faces["done" if decided else "waiting"], []
        if candidate and not decided:
            face = self._question(node, candidate.split)
        lit = Box({"done": face}, None, 0, max(box.w, face.width(0)), box.x, box.y)
        if decided and node not in self._spread:
            return self._lit([lit]), self.around(node)
        if decided and node.split:
            tally = np.array([child.tally for child in node.children]).T
            hanging = self._preview(lit, step, node.split, tally)
        elif candidate:
            hanging = self._preview(lit, step, candidate.split, candidate.tally)
        below = replace(box, y=box.y + LEVEL_HEIGHT, folded=0)  # where its candidates will hang
        return self._lit([lit], hanging, decided), _bounds([box, below, *hanging])

    def subtree(
        self, node: Node, live: Collection[int], badges: Mapping[int, str]
    ) -> tuple[str, Bounds]:
        """SVG of outlines around the `live` nodes under one, and what to keep in view."""
        boxes = [box for box in self.boxes.values() if box.id in live]
        near = [box for box in boxes if box.y <= self.boxes[node].y + 2 * LEVEL_HEIGHT]
        badged = [box for box in self.boxes.values() if box.id in badges]
        top = self.boxes[node]
        below = replace(top, y=top.y + LEVEL_HEIGHT)
        fitting = (x for x in (_bounds(near), self.around(node)) if bounds_width(x) <= PANEL_WIDTH)
        focus = next(fitting, _bounds([top, below]))
        if any(box.y + NODE_HEIGHT == focus[3] for box in badged):
            focus[3] += BADGE_HEIGHT
        return self.outlines(boxes, [top], badges, [top]), focus

    def outlines(
        self,
        boxes: Sequence[Box],
        tops: Sequence[Box],
        badges: Mapping[int, str] | None = None,
        strong: Sequence[Box] = (),
    ) -> str:
        """SVG of outlines around boxes, heavier around `tops`. `strong` ones get filled badges."""
        texts = badges or {}
        return render(
            "outlines.svg",
            boxes=boxes,
            badges=[(box, texts[box.id]) for box in self.boxes.values() if box.id in texts],
            tops={box.id for box in tops},
            strong={box.id for box in strong},
            height=NODE_HEIGHT,
        )

    def _lit(self, lit: Sequence[Box], hanging: Sequence[Box] = (), solid: bool = False) -> str:
        return render("overlay.svg", lit=lit, hanging=hanging, solid=solid, height=NODE_HEIGHT)

    def near(self, node: Node) -> Bounds:
        """The bounds of a node, with its children if they fit beside it."""
        bounds = self.around(node)
        if bounds_width(bounds) > PANEL_WIDTH:
            bounds = _bounds([self.boxes[node]])
        return [*bounds[:3], bounds[3] + BADGE_HEIGHT]

    def around(self, node: Node) -> Bounds:
        """The bounds of a node with its children."""
        return _bounds([self.boxes[n] for n in (node, *node.children) if n in self.boxes])

    def _preview(self, above: Box, step: int, split: Split, tallies: Floats) -> list[Box]:
        """Boxes for the children that a candidate would make."""
        classes = self.tree.data.classes
        sizes = self.tree.algorithm.criterion.impurity.weight(tallies)
        branches = list(range(len(sizes)))
        if len(branches) > PREVIEW_BRANCHES:
            branches = np.flatnonzero(sizes)[: PREVIEW_BRANCHES - 1].tolist()
        faces: list[tuple[Face, Text | None]] = []
        for branch in branches:
            tally = tallies[:, branch]
            caption = self._impurity(tally) if sizes[branch] else self.tr("reason.empty")
            face = Face(_text(self.names.counts(tally), 12), caption, tally if classes else None)
            faces.append((face, self._label(split, branch)))
        if rest := len(sizes) - len(branches):
            faces.append((Face(_text(f"+{rest}", 12), self.tr("node.more"), None), None))
        boxes = [
            Box({"done": face}, label, 0, face.width(NARROWEST_PREVIEW), parent=above)
            for face, label in faces
        ]
        span = sum(box.room + NODE_GAP for box in boxes) - NODE_GAP
        x = self._free(above.x - span / 2, span, above.y + LEVEL_HEIGHT, step)
        for box in boxes:
            box.x, box.y = x + box.room / 2, above.y + LEVEL_HEIGHT
            x += box.room + NODE_GAP
        return boxes

    def _free(self, wanted: float, span: float, y: float, step: int) -> float:
        """The nearest left edge at which a preview covers no node that is already there."""
        taken = [
            (box.x - box.room / 2 - NODE_GAP - span, box.x + box.room / 2 + NODE_GAP)
            for box in self.boxes.values()
            if box.y == y and box.steps.born <= step
        ]
        edges = {wanted, *(x for pair in taken for x in pair)}
        free = (x for x in edges if not any(low < x < high for low, high in taken))
        return min(free, key=lambda x: abs(x - wanted))


def bounds_width(bounds: Bounds) -> float:
    return bounds[2] - bounds[0]


def _bounds(boxes: Sequence[Box]) -> Bounds:
    return [
        math.floor(min(box.x - box.room / 2 for box in boxes)),
        min(box.y - (24 if box.label else 0) for box in boxes),
        math.ceil(max(box.x + box.room / 2 for box in boxes)),
        max(box.y + NODE_HEIGHT + (18 if box.folded else 0) for box in boxes),
    ]
