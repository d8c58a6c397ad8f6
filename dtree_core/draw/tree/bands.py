"""A whole tree as bands, each as wide as its rows and in their classes' colours.

The drawing is stretched to fill its panel. So marks and labels, which keep their size, are placed
by percentages.
"""

import heapq
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import count

import numpy as np
from markupsafe import Markup

from dtree_core.data.dataset import Floats
from dtree_core.draw.style import GREY
from dtree_core.draw.tree.colours import NodeColours
from dtree_core.draw.tree.layout import tidy_centres
from dtree_core.draw.tree.scene import NEVER, NodeSteps, Twig
from dtree_core.trees.nodes import Node
from dtree_core.trees.tree import Tree

MAX_NODES = 6000  # past this, the subtrees with the fewest rows are merged
MAX_ELEMENTS = 600  # nodes; with an element for each of more, the browser would step slowly
WIDTH, HEIGHT = 600, 300  # of the drawing, before it is stretched
ROOT_WIDTH = 0.06  # as a share of the drawing's
THINNEST = 1.3  # a band that would be thinner is a line, in its node's colour
HALVING_DEPTH = 6  # at which a level is half as tall as the first
SHAPE_RADIUS = 2.5  # a smaller mark is a dot


def heaviest_nodes(root: Node, most: int) -> list[Node]:
    """About so many nodes, parents first. The subtrees with the fewest rows are left out."""
    opened, n_drawn, tiebreak = set(), 1, count()
    heap = [(0.0, next(tiebreak), root)]
    while heap and n_drawn < most:
        _, _, node = heapq.heappop(heap)
        opened.add(node)
        n_drawn += len(node.children)
        for child in node.children:
            if child.children:
                heapq.heappush(heap, (-child.weight, next(tiebreak), child))
    nodes, stack = [], [root]
    while stack:
        nodes.append(node := stack.pop())
        if node in opened:
            stack.extend(reversed(node.children))
    return nodes


class Bands:
    """Where each node stands, with the SVG of its band and its mark."""

    def __init__(
        self,
        tree: Tree,
        colours: NodeColours,
        steps: Callable[[Node], NodeSteps],
        most: int = MAX_NODES,
        size: tuple[int, int] = (WIDTH, HEIGHT),
        provisional: bool = False,
    ) -> None:
        self._provisional = provisional  # a node that is not yet decided is shown as a leaf
        self.tree, self.size, self._palette = tree, size, colours.palette
        is_large = len(tree.nodes.arrays.nodes) > most
        self.nodes = nodes = heaviest_nodes(tree.root, most) if is_large else list(tree.root.walk())
        self.index = {node.id: i for i, node in enumerate(nodes)}
        self.parents = [self.index[node.parent.id] if node.parent else None for node in nodes]
        self.steps = [steps(node) for node in nodes]
        self.shares = [node.weight / tree.root.weight for node in nodes]
        self._colours, self._labels = colours.of(nodes), colours.labels(nodes)
        inner = set(self.parents)
        self.ends = set(range(len(nodes))) - inner
        self.xs, self.ys = self._lay_out()

    def _lay_out(self) -> tuple[list[float], list[float]]:
        """A leaf takes one unit, and each node some more for the width of its band."""
        shares = np.array(self.shares)
        widths = 1 + shares * ROOT_WIDTH * len(self.ends)
        xs = np.array(tidy_centres(widths.tolist(), self.parents, 0, self.shares))
        left, right = (xs - widths / 2).min(), (xs + widths / 2).max()
        self._unit = self.size[0] / float(right - left)
        depths = np.array([node.depth for node in self.nodes])
        levels = np.cumsum([0, *(1 / (HALVING_DEPTH + np.arange(depths.max())))])
        xs = (xs - left) / (right - left) * self.size[0]
        ys = levels[depths] / (levels[-1] or 1) * self.size[1]
        return xs.round(2).tolist(), ys.round(1).tolist()

    def place(self, i: int) -> tuple[float, float]:
        """As shares of the width and the height."""
        return self.xs[i] / self.size[0], self.ys[i] / self.size[1]

    @cached_property
    def radii(self) -> list[float]:
        """Of each node's mark, in pixels. Its area grows with its rows."""
        growth = min(self.size[0] / 66, 12)
        least = min(max(self._unit * 0.42, 1.2), growth / 2)
        return list((least + growth * np.sqrt(self.shares)).round(1).tolist())

    def marks(self, shown: Sequence[int]) -> Floats:
        """The place, width and height of each of some marks."""
        boxes = [(*self.place(i), 2 * self.radii[i], 2 * self.radii[i]) for i in shown]
        return np.array(boxes).reshape(-1, 4)

    @cached_property
    def _widths(self) -> list[float]:
        return [share * ROOT_WIDTH * self.size[0] for share in self.shares]

    @cached_property
    def _starts(self) -> list[float]:
        """The x of each band's middle where it leaves its parent, beside its siblings'."""
        starts, taken = list(self.xs), [0.0] * len(self.nodes)
        for i, parent in enumerate(self.parents):
            if parent is not None:
                left = self.xs[parent] - self._widths[parent] / 2 + taken[parent]
                starts[i] = round(left + self._widths[i] / 2, 2)
                taken[parent] += self._widths[i]
        return starts

    def line(self, i: int) -> str:
        """The path along the middle of a node's band."""
        parent = self.parents[i]
        assert parent is not None
        x, y = self._starts[i], self.ys[parent]
        dx, dy = self.xs[i] - x, self.ys[i] - y
        return f"M{x} {y}c0 {dy / 2:.1f} {dx:.2f} {dy / 2:.1f} {dx:.2f} {dy:.1f}"

    def _ribbons(self, i: int) -> Iterator[str]:
        """A ribbon for each class. Its sides bend at different heights, to keep its thickness."""
        parent, node, w = self.parents[i], self.nodes[i], self._widths[i]
        assert parent is not None
        x0, y0, x1, y1 = self._starts[i], self.ys[parent], self.xs[i], self.ys[i]
        slant = float(np.clip((x1 - x0) / (y1 - y0 or 1) / 2, -1, 1))
        lift = slant * min(1.3 * w, 0.95 * (y1 - y0))

        def side(share: float) -> tuple[str, str, str]:
            across, middle = (share - 0.5) * w, (y0 + y1) / 2 - (share - 0.5) * lift
            return f"{x0 + across:.2f}", f"{middle:.1f}", f"{x1 + across:.2f}"

        parts = [(self._colours[i], 0.0, 1.0)]
        if self.tree.data.classes:
            parts = self._palette.bar(node.tally)
        for fill, start, length in parts:
            (a, m, b), (c, n, d) = side(start), side(start + length)
            path = f"M{a} {y0}C{a} {m} {b} {m} {b} {y1}H{d}C{d} {n} {c} {n} {c} {y0}z"
            yield f'<path d="{path}" fill="{fill}" stroke="{fill}"/>'

    def _twig_colour(self, i: int) -> str:
        return self._colours[i] if self.shares[i] else GREY

    def _band(self, i: int, ghost: str) -> str:
        id = self.nodes[i].id
        if self._widths[i] >= THINNEST:
            return f'<g class="band{ghost}" data-node="{id}">{"".join(self._ribbons(i))}</g>'
        stroke = self._twig_colour(i)
        return f'<path class="twig{ghost}" data-node="{id}" stroke="{stroke}" d="{self.line(i)}"/>'

    def _mark(self, i: int, classes: str) -> str:
        (x, y), r, fill = self.place(i), self.radii[i], self._colours[i]
        own = f'class="leaf face {classes}" data-node="{self.nodes[i].id}"'
        if r < SHAPE_RADIUS:
            return f'<circle {own} cx="{x:.2%}" cy="{y:.1%}" r="{r}" fill="{fill}"/>'
        shape = self._palette.shape(self._labels[i])
        path = f'<path d="{shape}" transform="scale({r})" fill="{fill}"/>'
        return f'<svg {own} x="{x:.2%}" y="{y:.1%}" overflow="visible">{path}</svg>'

    def _as_leaf(self, i: int) -> list[str]:
        """The faces in which a node has a mark."""
        faces = ["done"] if i in self.ends else []
        if self.steps[i].cut < NEVER:
            faces.append("cut")
        return [*faces, "waiting"] if self._provisional else faces

    @cached_property
    def _joined(self) -> list[int]:
        """The thin nodes of a large tree. The player joins them into a few paths."""
        if len(self.nodes) <= MAX_ELEMENTS:
            return []
        return [i for i, width in enumerate(self._widths) if width < THINNEST]

    def twigs(self) -> list[Twig]:
        return [
            Twig(self.nodes[i].id, self._twig_colour(i), self.line(i), " ".join(self._as_leaf(i)))
            for i in self._joined
        ]

    def svg(self, step: int | None = None) -> Markup:
        """The bands and marks at one step; or, for the player, all but its `twigs` at every step.

        A template would take several times as long. None of this is the user's text.
        """
        bands, marks, left_out = [], [], set(self._joined if step is None else ())
        for i, steps in enumerate(self.steps):
            if i in left_out or (step is not None and step < steps.born):
                continue
            ghost = " ghost" if step is not None and step >= steps.gone else ""
            if i:
                bands.append(self._band(i, ghost))
            faces = self._as_leaf(i)
            if faces and (step is None or steps.face(step) in faces):
                marks.append(self._mark(i, " ".join(faces) + ghost))
        return Markup(self.stretched("".join(bands)) + "".join(marks))

    def stretched(self, svg: str) -> str:
        """Paths in the drawing's own coordinates, stretched to fill the element around them."""
        box = f'viewBox="0 0 {self.size[0]} {self.size[1]}" preserveAspectRatio="none"'
        return f'<svg {box} width="100%" height="100%" overflow="visible">{svg}</svg>'
