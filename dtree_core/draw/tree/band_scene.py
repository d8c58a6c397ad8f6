"""The bands as a scene: with labels wherever they fit, and with what a frame lights up."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from heapq import nlargest

import numpy as np

from dtree_core.draw.style import render, shorten, width
from dtree_core.draw.tree.bands import Bands
from dtree_core.draw.tree.boxes import Box, place_in_row, row_width
from dtree_core.draw.tree.faces import COMPACT, FULL, TEXT, TITLE, Faces
from dtree_core.draw.tree.labels import Label, fit_labels
from dtree_core.draw.tree.scene import Growth, Highlight, Overlay, SceneMessage, node_record
from dtree_core.trees.nodes import Node
from dtree_core.trees.splits import ByMembership, ByThreshold, ByValue, Split

MAX_QUESTIONS, MAX_OTHER_LABELS, MAX_BADGES = 200, 60, 40
LABEL_EMS, LABEL_HEIGHT = 14, 19
CALLOUT_GAP = 14  # from the current node to its box
CALLOUT_LEVEL = 100  # from the top of that box to its children's


class BandScene:
    def __init__(self, bands: Bands, faces: Faces, compact: Faces) -> None:
        self._bands, self._faces, self._compact = bands, faces, compact
        self._names = faces.names
        self.bounds = [0.0, 0.0, *bands.size]

    def _label(self, i: int, kind: str, text: str, up: float = 0) -> Label:
        """`up` is how far it stands along the band towards the node's parent."""
        bands = self._bands
        x, y = bands.place(i)
        if up and (parent := bands.parents[i]) is not None:
            above = bands.place(parent)
            x, y = x + (above[0] - x) * up**2 * (3 - 2 * up), y + (above[1] - y) * up
        w = width(text, TITLE) + 8 if kind == "question" else width(text, TEXT) + 6
        return Label(bands.nodes[i].id, kind, text, x, y, w, LABEL_HEIGHT)

    def _question(self, i: int) -> Label:
        """A split in two is its left branch's condition. Any other has labels on its branches."""
        split = self._bands.nodes[i].split
        assert split
        if isinstance(split, ByValue | ByMembership):
            return self._label(i, "question", shorten(self._names.title(split), LABEL_EMS))
        return self._label(i, "question", self._condition(split, 0))

    def _condition(self, split: Split, branch: int) -> str:
        """A long name is cut short, and never a threshold."""
        name = self._names.title(split)
        rest = self._names.condition(split, branch).removeprefix(name).strip()
        if not isinstance(split, ByThreshold):
            rest = shorten(rest, LABEL_EMS / 2)
        return f"{shorten(name, max(LABEL_EMS - width(rest, 1), LABEL_EMS / 2))} {rest}"

    @cached_property
    def _labels(self) -> list[Label]:
        """The nodes with the most rows come first. Those that are faded throughout have none."""
        bands, names = self._bands, self._names
        live = [i for i, steps in enumerate(bands.steps) if steps.gone >= 0]
        leaves = [i for i in live if i in bands.ends or bands.steps[i].cut < 0]
        inner = nlargest(MAX_QUESTIONS, set(live) - set(leaves), key=bands.shares.__getitem__)
        labels, branches = [], 0
        for i in inner:
            labels.append(self._question(i))
            node = bands.nodes[i]
            if isinstance(node.split, ByValue | ByMembership):
                for child in node.children[: max(MAX_OTHER_LABELS - branches, 0)]:
                    text = shorten(names.branch(node.split, child.branch), LABEL_EMS / 2)
                    labels.append(self._label(bands.index[child.id], "branch", text, up=0.45))
                    branches += 1
        fit_labels(labels, bands.marks(leaves))
        return labels

    def svg(self, step: int | None = None) -> str:
        """The tree at one step, with the labels that fit; or, for the player, with everything."""
        bands, labels = self._bands, self._labels
        if step is not None:
            labels = [label for label in self._fitting(labels) if self._shows(label, step)]
        return bands.svg(step) + render("band_labels.svg", labels=labels)

    def _fitting(self, labels: list[Label]) -> list[Label]:
        across, down = self._bands.size
        return [label for label in labels if label.needs[0] <= across and label.needs[1] <= down]

    def _shows(self, label: Label, step: int) -> bool:
        steps = self._bands.steps[self._bands.index[label.id]]
        faces = ["done"] if label.kind == "question" else ["waiting", "done", "cut"]
        return step < steps.gone and steps.face(step) in faces

    @cached_property
    def message(self) -> SceneMessage:
        bands = self._bands
        nodes = list(map(node_record, bands.nodes, bands.xs, bands.ys, bands.steps))
        return SceneMessage(
            svg=self.svg(), box=self.bounds, nodes=nodes, twigs=bands.twigs(), is_whole=True
        )

    def _drawn(self, node: Node) -> int:
        """The index of a node, or of the subtree into which it is merged."""
        while node.id not in self._bands.index and node.parent:
            node = node.parent
        return self._bands.index[node.id]

    def overlay(self, highlight: Highlight, step: int, is_still: bool = False) -> Overlay:
        bands, index, node = self._bands, self._bands.index, highlight.current
        ringed = {index[id]: fill for id, fill in highlight.ringed.items() if id in index}
        outlined = {index[id] for id in highlight.outlined if id in index}
        callout, focus, is_split = "", None, False
        if node:
            here = self._drawn(node)
            ringed.setdefault(here, "")
            focus = [bands.xs[here], bands.ys[here]] * 2
        if node and highlight.growth:
            outlined = {index[above.id] for above in bands.nodes[here].path()}
            # At a split it would hide the new bands, so it shows only while the class is asked.
            is_split = bool(highlight.growth.is_decided and node.split)
            if not (is_split and is_still):
                callout = self._callout(node, highlight.growth, *bands.place(here))
        lit = sorted(i for i in outlined if bands.parents[i] in outlined)
        labels = self._lit_labels(highlight, lit)
        if not highlight.is_path:
            labels = [*self._ringed_questions(ringed, node, step), *labels]
        trail = f'<path class="trail" d="{"".join(map(bands.line, lit))}"/>' if lit else ""
        svg = render(
            "band_overlay.svg",
            rings=[
                (bands.nodes[i].id, *bands.place(i), bands.radii[i], x) for i, x in ringed.items()
            ],
            labels=self._fitting(labels) if is_still else labels,
            callout=callout,
            is_split=is_split,
            place=bands.place(here) if node else None,
        )
        return Overlay(svg, focus, bands.stretched(trail))

    def _ringed_questions(
        self, ringed: Mapping[int, str], current: Node | None, step: int
    ) -> list[Label]:
        """A node that has a label has its ring around that. The current node always has one."""
        index = self._bands.index
        labels = {x.id: x for x in self._labels if x.kind == "question" and index[x.id] in ringed}
        if current and current.split and current.id in index:
            label = labels[current.id] = self._question(index[current.id])
            inset = label.w / 2 / self._bands.size[0]
            label.x = min(max(label.x, inset), 1 - inset)
        shown = (label for label in labels.values() if self._shows(label, step))
        return [replace(label, ring=ringed[index[label.id]]) for label in shown]

    def _lit_labels(self, highlight: Highlight, lit: list[int]) -> list[Label]:
        """The strong badges, and the conditions along a path."""
        bands, badges, labels = self._bands, highlight.badges, []
        if highlight.is_path:
            for i in nlargest(MAX_OTHER_LABELS, lit, key=bands.shares.__getitem__):
                node = bands.nodes[i]
                assert node.parent and node.parent.split
                texts = [self._condition(node.parent.split, node.branch), badges.get(node.id)]
                labels.append(self._label(i, "passed", " · ".join(filter(None, texts)), up=0.5))
        else:
            badged = [bands.index[x] for x in highlight.strong if x in bands.index and x in badges]
            for i in nlargest(MAX_BADGES, badged, key=bands.shares.__getitem__):
                labels.append(self._label(i, "badge", badges[bands.nodes[i].id], up=0.5))
        is_one_way = highlight.is_path or highlight.current  # then these matter more than the rest
        in_the_way = [] if is_one_way else [(x.x, x.y, x.w, x.h) for x in self._labels[:MAX_BADGES]]
        fit_labels(labels, np.array(in_the_way).reshape(-1, 4))
        return labels

    def _callout(self, node: Node, growth: Growth, x: float, y: float) -> str:
        """The current node's box, and any candidate's children. Both lean in from the sides."""
        if growth.candidate:
            face = self._faces.question(node, growth.candidate.split)
        else:
            is_leaf = growth.is_decided and not node.split
            face = self._faces.leaf(node) if is_leaf else self._faces.waiting(node)
        lit = Box.showing(face)
        children = self._compact.children(growth.candidate) if growth.candidate else []
        hanging = [Box.showing(face, label, lit) for face, label in children]
        height = CALLOUT_LEVEL + COMPACT.height if node.n_candidates else FULL.height
        top = CALLOUT_GAP if y < 0.5 else -CALLOUT_GAP - height
        place_in_row([lit], -x * lit.w, top)
        place_in_row(hanging, -x * row_width(hanging), top + CALLOUT_LEVEL)
        return render("box_preview.svg", lit=lit, hanging=hanging, size=FULL, hanging_size=COMPACT)
