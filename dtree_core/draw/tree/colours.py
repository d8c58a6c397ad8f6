"""The colour of a node: its class's, or its mean's place on a scale."""

from collections.abc import Sequence

import numpy as np

from dtree_core.draw.style import Palette, render, shorten
from dtree_core.explain import numbers
from dtree_core.explain.names import Names
from dtree_core.trees.nodes import Node

# From low to high. It stays distinct to colour-blind eyes, and on a light or a dark page.
SCALE = ("#0b5fa5", "#3f8fcb", "#86b4d4", "#a3a3a3", "#e8b071", "#e5832a", "#c44e00")
SPREAD = 2  # standard deviations, at most, from the root's mean to an end of the scale
MAX_LEGEND_KEYS = 12


class NodeColours:
    def __init__(self, names: Names) -> None:
        self._names, self._tree = names, names.tree
        self.palette = Palette.of(names.data.classes)
        if not names.data.classes:
            root, records = self._tree.root, self._tree.nodes.arrays.nodes
            means = records["mean"][records["weight"] > 0]
            reach = SPREAD * float(root.tally[2] / root.weight) ** 0.5
            self._low = max(float(means.min()), root.mean - reach)
            self._high = min(float(means.max()), root.mean + reach)

    def labels(self, nodes: Sequence[Node]) -> list[int]:
        """The class that each node predicts. In regression, all have 0."""
        if not self._names.data.classes:
            return [0] * len(nodes)
        tallies = np.array([node.prediction_node.tally for node in nodes])
        return list(self._tree.majority(tallies / tallies.sum(1, keepdims=True)).tolist())

    def of(self, nodes: Sequence[Node]) -> list[str]:
        if self._names.data.classes:
            return [self.palette.colour(label) for label in self.labels(nodes)]
        means = np.array([node.prediction_node.mean for node in nodes])
        places = np.full(len(nodes), 0.5)
        if self._high > self._low:
            places = np.clip((means - self._low) / (self._high - self._low), 0, 1)
        return [SCALE[i] for i in np.rint(places * (len(SCALE) - 1)).astype(int).tolist()]

    def keys(self) -> list[tuple[str, str]]:
        """The legend as pieces of text, each with its colour, or with "" if it is plain."""
        classes = self._names.data.classes
        if not classes:
            if self._high <= self._low:
                return []
            squares = [("■", each) for each in SCALE]
            low, high = (numbers.rounded(end, 4) for end in (self._low, self._high))
            return [(f"≤ {low} ", ""), *squares, (f" ≥ {high}", "")]
        keys = []
        for label, name in enumerate(classes[:MAX_LEGEND_KEYS]):
            keys += [
                (self.palette.mark(label), self.palette.colour(label)),
                (f" {shorten(name, 14)}\u2003", ""),
            ]
        if len(classes) > MAX_LEGEND_KEYS:
            keys.append((f"+{len(classes) - MAX_LEGEND_KEYS}", ""))
        return keys

    def legend(self) -> str:
        """The same as HTML, where a long name shows in full on hover."""
        data = self._names.data
        scale = [] if data.classes else self.keys()
        return render("legend.html", classes=data.classes, most=MAX_LEGEND_KEYS, scale=scale)
