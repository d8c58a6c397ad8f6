"""Places a tree's nodes from left to right. Each function is given parents before children."""

import operator
from collections.abc import Sequence
from typing import NamedTuple

from dtree_core.draw.tree.graphs import Graph

NODE_GAP = 10
POINTS_PER_INCH = 72  # a point is drawn as a pixel


class Outline(NamedTuple):
    """The edges of a subtree, level by level."""

    left: list[float]
    right: list[float]


def centres(widths: Sequence[float], parents: Sequence[int | None]) -> list[float]:
    """The x of each node's centre, by Graphviz. Children keep their order."""
    graph = Graph(
        {"ordering": "out", "nodesep": str(NODE_GAP / POINTS_PER_INCH), "splines": "false"},
        {"shape": "box", "fixedsize": "true", "label": ""},
    )
    for i, (width, parent) in enumerate(zip(widths, parents, strict=True)):
        graph.nodes[i] = {"width": f"{width / POINTS_PER_INCH:.3f}"}
        if parent is not None:
            graph.edges[parent, i] = {}
    lines = (line.split() for line in graph.laid_out().splitlines())
    xs = {int(line[1]): float(line[2]) * POINTS_PER_INCH for line in lines if line[0] == b"node"}
    return [xs[i] for i in range(len(widths))]


def tidy_centres(
    widths: Sequence[float],
    parents: Sequence[int | None],
    gap: float = NODE_GAP,
    weights: Sequence[float] | None = None,
) -> list[float]:
    """The same, in time for thousands of nodes (Reingold and Tilford, 1981).

    Subtrees are pushed together until their outlines touch. A parent is centred over them, or
    leans towards those with more of the `weights`.
    """
    children: list[list[int]] = [[] for _ in widths]
    for node, parent in enumerate(parents):
        if parent is not None:
            children[parent].append(node)
    xs = [0.0] * len(widths)  # at first, measured from the parent's
    outlines: dict[int, Outline] = {}  # of each subtree, from its root's x
    for node in reversed(range(len(widths))):
        own, below, middle = children[node], Outline([], []), 0.0
        for child in own:
            xs[child], below = _push_against(below, outlines.pop(child), gap)
        if own:
            middle = (xs[own[0]] + xs[own[-1]]) / 2
        if weights and (total := sum(weights[child] for child in own)):
            middle = (middle + sum(xs[child] * weights[child] for child in own) / total) / 2
        for child in own:
            xs[child] -= middle
        outlines[node] = Outline(
            [-widths[node] / 2, *(x - middle for x in below.left)],
            [widths[node] / 2, *(x - middle for x in below.right)],
        )
    for node, parent in enumerate(parents):
        if parent is not None:
            xs[node] += xs[parent]
    return xs


def _push_against(first: Outline, second: Outline, gap: float) -> tuple[float, Outline]:
    """How far the second outline must move right to clear the first, and the outline of both."""
    if not first.left:
        return 0.0, second
    shift = max(map(operator.sub, first.right, second.left)) + gap
    left = first.left + [x + shift for x in second.left[len(first.left) :]]
    right = [x + shift for x in second.right] + first.right[len(second.right) :]
    return shift, Outline(left, right)
