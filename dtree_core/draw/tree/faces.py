"""What a node's box says, and the label on the branch above it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Floats
from dtree_core.draw.style import shorten, width
from dtree_core.draw.tree.colours import NodeColours
from dtree_core.explain import numbers
from dtree_core.explain.names import Names
from dtree_core.explain.workings import node_impurity
from dtree_core.trees.nodes import Node
from dtree_core.trees.scoreboard import Candidate
from dtree_core.trees.splits import BySubset, ByThreshold, Split, line_of

TITLE, TEXT = 15, 14  # font sizes
PREVIEW_BRANCHES, PREVIEW_EMS = 6, 27  # at most, so that a candidate's children fit the panel


class Text(NamedTuple):
    short: str
    full: str

    @classmethod
    def of(cls, full: str, ems: float) -> "Text":
        return cls(shorten(full, ems), full)


class Size(NamedTuple):
    """How large the boxes are, and so how much they say."""

    name: str
    height: int
    level: int  # from one row of boxes to the next
    ems: int  # at which a name is cut short


FULL = Size("boxes", 58, 104, 12)  # the counts, with the impurity or why it is a leaf
MEDIUM = Size("medium", 43, 80, 10)  # the counts
COMPACT = Size("compact", 25, 52, 10)  # only a bar for them


@dataclass(frozen=True)
class Face:
    """A box in one state: waiting, done or cut."""

    title: Text
    caption: Text  # a smaller box shows less of it
    bar: list[tuple[str, float, float]] | None  # of its classes
    width: float
    tint: str  # only a leaf has one


class Faces:
    """Makes the faces of one tree's nodes, in one size."""

    def __init__(self, names: Names, colours: NodeColours, size: Size) -> None:
        self.names, self.tr, self.size, self._colours = names, names.tr, size, colours
        self._impurity = names.tree.algorithm.criterion.impurity

    def _face(self, title: Text, facts: list[str], tally: Floats | None, tint: str = "") -> Face:
        n_shown = {FULL.name: 2, MEDIUM.name: 1, COMPACT.name: 0}[self.size.name]
        caption = Text(" · ".join(facts[:n_shown]), " · ".join(facts))
        bar = (
            None
            if tally is None or not self.names.data.classes
            else self._colours.palette.bar(tally)
        )
        padding, least = (18, 78) if self.size.name == FULL.name else (9, 30)
        widths = [least, width(title.short, TITLE) + padding, width(caption.short, TEXT) + 8]
        return Face(title, caption, bar, max(widths), tint)

    def _impurity_text(self, tally: Floats) -> str:
        return f"{self.tr(f'symbol.{self._impurity.name}')} {node_impurity(self._impurity, tally)}"

    def _inner(self, node: Node, title: Text) -> Face:
        facts = [self.names.short_counts(node.tally)]
        if node.weight:
            facts.append(self._impurity_text(node.tally))
        return self._face(title, facts, node.tally)

    def waiting(self, node: Node) -> Face:
        return self._inner(node, Text("?", "?"))

    def question(self, node: Node, split: Split) -> Face:
        title = self.names.title(split)
        if self.size.name == FULL.name:
            title = self.tr("node.question", column=title)
        return self._inner(node, Text.of(title, self.size.ems + (8 if line_of(split) else 0)))

    def leaf(self, node: Node, with_reason: bool = True) -> Face:
        facts = [self.names.short_counts(node.tally)]
        if with_reason:
            facts.append(self.names.reason(node))
        title = Text.of(self.names.prediction(node), self.size.ems)
        return self._face(title, facts, node.tally, self._colours.of([node])[0])

    def branch(self, split: Split, branch: int) -> Text:
        label = self.names.branch(split, branch)
        full = self.names.branch(split, branch, 60) if isinstance(split, BySubset) else label
        ems = max(self.size.ems, 15) if isinstance(split, ByThreshold) else self.size.ems - 1
        return Text(shorten(label, ems), full)

    def children(self, candidate: Candidate) -> list[tuple[Face, Text | None]]:
        """The children that a candidate would make, each with its branch's label."""
        sizes = self._impurity.weight(candidate.tally)
        branches = list(range(len(sizes)))
        if len(branches) > PREVIEW_BRANCHES:
            branches = np.flatnonzero(sizes)[: PREVIEW_BRANCHES - 1].tolist()
        ems = PREVIEW_EMS / min(len(sizes), PREVIEW_BRANCHES)
        children: list[tuple[Face, Text | None]] = []
        for branch in branches:
            tally = candidate.tally[:, branch]
            caption = self._impurity_text(tally) if sizes[branch] else self.tr("reason.empty")
            counts = self.names.short_counts(tally)
            title = Text(counts, counts)
            if width(counts, 1) > ems:
                title = Text(self.tr("node.rows", n=numbers.short_count(sizes[branch])), counts)
            label = self.branch(candidate.split, branch)
            if not isinstance(candidate.split, ByThreshold):
                label = label._replace(short=shorten(label.short, ems))
            children.append((self._face(title, [caption], tally), label))
        if rest := len(sizes) - len(branches):
            children.append(
                (self._face(Text.of(f"+{rest}", 12), [self.tr("node.more")], None), None)
            )
        return children
