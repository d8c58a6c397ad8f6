"""What a node's box says, and the label on the branch above it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Floats
from dtree_core.draw.style import shorten, width
from dtree_core.draw.tree.colours import NodeColours
from dtree_core.explain.names import Names
from dtree_core.explain.workings import node_impurity
from dtree_core.trees.nodes import Node
from dtree_core.trees.scoreboard import Candidate
from dtree_core.trees.splits import BySubset, ByThreshold, Split, line_of

TITLE, TEXT = 15, 14  # font sizes
PREVIEW_BRANCHES = 6


class Text(NamedTuple):
    short: str
    full: str

    @classmethod
    def of(cls, full: str, ems: float) -> "Text":
        return cls(shorten(full, ems), full)


@dataclass(frozen=True)
class Face:
    """A box in one state: waiting, done or cut. A compact one shows no caption."""

    title: Text
    caption: str
    tally: Floats | None
    is_compact: bool
    tint: str = ""  # only a leaf has one

    @property
    def width(self) -> float:
        if self.is_compact:
            return max(28, width(self.title.short, TITLE) + 9)
        return max(78, width(self.title.short, TITLE) + 18, width(self.caption, TEXT) + 8)


class Faces:
    """Makes the faces of one tree's nodes. Long names are cut at `ems`."""

    def __init__(self, names: Names, colours: NodeColours, is_compact: bool, ems: int) -> None:
        self.names, self.tr, self._colours = names, names.tr, colours
        self._is_compact, self._ems = is_compact, ems
        self._impurity = names.tree.algorithm.criterion.impurity

    def _face(self, title: Text, caption: str, tally: Floats | None, tint: str = "") -> Face:
        tally = tally if self.names.data.classes else None
        return Face(title, caption, tally, self._is_compact, tint)

    def _impurity_text(self, tally: Floats) -> str:
        return f"{self.tr(f'symbol.{self._impurity.name}')} {node_impurity(self._impurity, tally)}"

    def _inner(self, node: Node, title: Text) -> Face:
        caption = self.names.short_counts(node.tally)
        if node.weight:
            caption += f" · {self._impurity_text(node.tally)}"
        return self._face(title, caption, node.tally)

    def waiting(self, node: Node) -> Face:
        return self._inner(node, Text("?", "?"))

    def question(self, node: Node, split: Split) -> Face:
        title = self.names.title(split)
        if not self._is_compact:
            title = self.tr("node.question", column=title)
        return self._inner(
            node, Text.of(title, max(self._ems, 20) if line_of(split) else self._ems)
        )

    def leaf(self, node: Node, with_reason: bool = True) -> Face:
        caption = self.names.short_counts(node.tally)
        if with_reason:
            caption += f" · {self.names.reason(node)}"
        title, (tint,) = Text.of(self.names.prediction(node), self._ems), self._colours.of([node])
        return self._face(title, caption, node.tally, tint)

    def branch(self, split: Split, branch: int) -> Text:
        label = self.names.branch(split, branch)
        full = self.names.branch(split, branch, 60) if isinstance(split, BySubset) else label
        return Text(
            label
            if isinstance(split, ByThreshold) and len(label) < 28
            else shorten(label, self._ems - 1),
            full,
        )

    def children(self, candidate: Candidate) -> list[tuple[Face, Text | None]]:
        """The children that a candidate would make, each with its branch's label."""
        sizes = self._impurity.weight(candidate.tally)
        branches = list(range(len(sizes)))
        if len(branches) > PREVIEW_BRANCHES:
            branches = np.flatnonzero(sizes)[: PREVIEW_BRANCHES - 1].tolist()
        children: list[tuple[Face, Text | None]] = []
        for branch in branches:
            tally = candidate.tally[:, branch]
            caption = self._impurity_text(tally) if sizes[branch] else self.tr("reason.empty")
            face = self._face(Text.of(self.names.short_counts(tally), 14), caption, tally)
            children.append((face, self.branch(candidate.split, branch)))
        if rest := len(sizes) - len(branches):
            children.append((self._face(Text.of(f"+{rest}", 12), self.tr("node.more"), None), None))
        return children
