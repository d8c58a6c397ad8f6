"""A tree as boxes, in any of their sizes."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from dtree_core.draw.style import render, width
from dtree_core.draw.tree.faces import FULL, TEXT, Face, Faces, Text
from dtree_core.draw.tree.layout import NODE_GAP, centres, tidy_centres
from dtree_core.draw.tree.scene import (
    NEVER,
    Bounds,
    Highlight,
    NodeSteps,
    Overlay,
    SceneMessage,
    node_record,
)
from dtree_core.trees.nodes import Node

NARROWEST = 100  # of a full box in the tree
LABEL_HEIGHT, BADGE_HEIGHT = 24, 18
MAX_FOR_GRAPHVIZ = 300  # its layout takes time by the square of the nodes


class Part(NamedTuple):
    """The nodes to draw."""

    top: Node
    opened: Mapping[Node, Sequence[Node]]  # the children drawn under each node
    sizes: Mapping[Node, int]  # of every subtree


@dataclass
class Box:
    """A node as it is drawn."""

    faces: dict[str, Face]  # by the state in which each shows
    label: Text | None  # on the edge above
    w: float
    x: float = 0.0
    y: float = 0.0
    parent: "Box | None" = None
    share: float = 0.0  # of all rows, for the edge's width
    id: int = -1
    steps: NodeSteps = field(default_factory=NodeSteps)
    folded: int = 0  # nodes under it that are not drawn
    foldable: bool = False

    @classmethod
    def showing(cls, face: Face, label: Text | None = None, parent: "Box | None" = None) -> "Box":
        return cls({"done": face}, label, face.width, parent=parent)

    @property
    def room(self) -> float:
        """The width that it needs, with the label on its edge."""
        return max(self.w, width(self.label.short, TEXT) + 6 if self.label else 0)


def row_width(boxes: Iterable[Box]) -> float:
    return sum(box.room + NODE_GAP for box in boxes) - NODE_GAP


def place_in_row(boxes: Iterable[Box], left: float, y: float) -> None:
    for box in boxes:
        box.x, box.y = left + box.room / 2, y
        left += box.room + NODE_GAP


class BoxScene:
    """With `provisional`, a node that is not yet decided is shown as a leaf."""

    def __init__(
        self,
        faces: Faces,
        part: Part,
        steps: Callable[[Node], NodeSteps],
        provisional: bool,
    ) -> None:
        self._faces, self._size, self._provisional = faces, faces.size, provisional
        self._is_full = faces.size.name == FULL.name
        self.boxes: dict[Node, Box] = {}
        stack = [part.top]
        while stack:
            node = stack.pop()
            self.boxes[node] = self._box(node, steps(node), part)
            stack.extend(reversed(part.opened.get(node, ())))
        self.is_whole = len(self.boxes) == len(part.sizes)
        boxes = list(self.boxes.values())
        place = {box.id: i for i, box in enumerate(boxes)}
        parents = [place[box.parent.id] if box.parent else None for box in boxes]
        lay_out = centres if self._is_full and len(boxes) <= MAX_FOR_GRAPHVIZ else tidy_centres
        for box, x in zip(boxes, lay_out([box.room for box in boxes], parents), strict=True):
            box.x = round(x, 1)
        self.bounds = self._bounds(boxes)

    def _box(self, node: Node, steps: NodeSteps, part: Part) -> Box:
        make, faces = self._faces, {}
        if steps.done > steps.born:
            faces["waiting"] = make.leaf(node, False) if self._provisional else make.waiting(node)
        faces["done"] = make.question(node, node.split) if node.split else make.leaf(node)
        if steps.cut < NEVER:
            faces["cut"] = make.leaf(node)
        above, drawn = node.parent, part.opened.get(node, ())
        narrowest = NARROWEST if self._is_full else 0
        return Box(
            faces,
            make.branch(above.split, node.branch) if above and above.split else None,
            max(narrowest, *(face.width for face in faces.values())),
            y=(node.depth - part.top.depth) * self._size.level,
            parent=self.boxes.get(above) if above else None,
            share=node.weight / make.names.tree.root.weight,
            id=node.id,
            steps=steps,
            folded=part.sizes[node] - 1 - sum(part.sizes[child] for child in drawn),
            foldable=bool(drawn) and self._is_full,
        )

    def svg(self, step: int | None = None) -> str:
        """The tree at one step; or, for the player, with every face that it ever has."""
        boxes = [box for box in self.boxes.values() if step is None or box.steps.born <= step]
        return render("boxes.svg", boxes=boxes, size=self._size, step=step, tr=self._faces.tr)

    @cached_property
    def message(self) -> SceneMessage:
        nodes = [node_record(node, box.x, box.y, box.steps) for node, box in self.boxes.items()]
        return SceneMessage(
            svg=self.svg(), box=self.bounds, nodes=nodes, twigs=[], is_whole=self.is_whole
        )

    def overlay(self, highlight: Highlight, step: int) -> Overlay:
        if highlight.current and highlight.growth:
            return self._growing(highlight, step)
        badged = highlight.badges if self._is_full else highlight.strong
        boxes = self.boxes.values()
        svg = render(
            "box_outlines.svg",
            outlined=[x for x in boxes if x.id in highlight.outlined or x.id in highlight.ringed],
            badged=[x for x in boxes if x.id in badged and x.id in highlight.badges],
            highlight=highlight,
            size=self._size,
        )
        if not highlight.current:
            return Overlay(svg, None)
        left, top, right, bottom = self._bounds([self.boxes[highlight.current]])
        return Overlay(svg, [left, top, right, bottom + (BADGE_HEIGHT if badged else 0)])

    def _growing(self, highlight: Highlight, step: int) -> Overlay:
        """The current node, with any candidate's children hanging under it."""
        node, growth = highlight.current, highlight.growth
        assert node and growth
        box = self.boxes[node]
        face, hanging = box.faces["done" if growth.is_decided else "waiting"], []
        if growth.candidate:
            face = self._faces.question(node, growth.candidate.split)
        lit = Box({"done": face}, None, max(box.w, face.width), box.x, box.y)
        if growth.candidate:
            children = self._faces.children(growth.candidate)
            hanging = [Box.showing(face, label, lit) for face, label in children]
            span, y = row_width(hanging), box.y + self._size.level
            place_in_row(hanging, self._free(box.x - span / 2, span, y, step), y)
        svg = render(
            "box_preview.svg",
            lit=lit,
            hanging=hanging,
            size=self._size,
            hanging_size=self._size,
        )
        if growth.is_decided:
            below = [self.boxes[child] for child in node.children if child in self.boxes]
        else:  # room for every candidate, so that the first one does not move the tree
            below = [replace(box, y=box.y + self._size.level, folded=0), *hanging]
        return Overlay(svg, self._bounds([box, *below]))

    def _free(self, wanted: float, span: float, y: float, step: int) -> float:
        """The nearest left edge at which a preview covers no node, within the tree if it can be."""
        taken = [
            (box.x - box.room / 2 - NODE_GAP - span, box.x + box.room / 2 + NODE_GAP)
            for box in self.boxes.values()
            if box.y == y and box.steps.born <= step
        ]
        first, last = self.bounds[0], self.bounds[2] - span
        edges = {wanted, first, last, *(x for pair in taken for x in pair)}
        free = (x for x in edges if not any(low < x < high for low, high in taken))
        return min(free, key=lambda x: (not first <= x <= last, abs(x - wanted)))

    def _bounds(self, boxes: Sequence[Box]) -> Bounds:
        return [
            math.floor(min(box.x - box.room / 2 for box in boxes)),
            min(box.y - (LABEL_HEIGHT if box.label else 0) for box in boxes),
            math.ceil(max(box.x + box.room / 2 for box in boxes)),
            max(box.y + self._size.height + (BADGE_HEIGHT if box.folded else 0) for box in boxes),
        ]
