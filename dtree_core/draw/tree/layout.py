"""Places a tree's nodes from left to right. Each function is given parents before children."""

from collections.abc import Sequence

import numpy as np

from dtree_core.data.dataset import Floats
from dtree_core.draw.tree.graphs import Graph

NODE_HEIGHT = 58
LEVEL_HEIGHT = 104
NODE_GAP = 10
POINTS_PER_INCH = 72  # a point is drawn as a pixel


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
    lines = (line.split() for line in graph.draw("plain").splitlines())
    xs = {int(line[1]): float(line[2]) * POINTS_PER_INCH for line in lines if line[0] == b"node"}
    return [xs[i] for i in range(len(widths))]


def tidy_centres(widths: Sequence[float], parents: Sequence[int | None]) -> list[float]:
    """The same for thousands of nodes, where Graphviz takes a minute (Reingold and Tilford, 1981).

    Subtrees are pushed together until their outlines touch, and a parent is centred over them.
    """
    children: list[list[int]] = [[] for _ in widths]
    for node, parent in enumerate(parents):
        if parent is not None:
            children[parent].append(node)
    xs = [0.0] * len(widths)  # at first, measured from the parent's
    outlines: dict[int, Floats] = {}  # of a subtree: [level, left or right edge], from its root's x
    for node in reversed(range(len(widths))):
        below = np.zeros((0, 2))
        for child in children[node]:
            xs[child], below = _push_against(below, outlines.pop(child))
        middle = (xs[children[node][0]] + xs[children[node][-1]]) / 2 if children[node] else 0
        for child in children[node]:
            xs[child] -= middle
        outlines[node] = np.vstack([[-widths[node] / 2, widths[node] / 2], below - middle])
    for node, parent in enumerate(parents):
        if parent is not None:
            xs[node] += xs[parent]
    return xs


def _push_against(left: Floats, right: Floats) -> tuple[float, Floats]:
    """How far the right outline must move to clear the left one, and the outline of both."""
    n = min(len(left), len(right))
    shift = float((left[:n, 1] - right[:n, 0]).max()) + NODE_GAP if n else 0.0
    both = left.copy() if len(left) > len(right) else right + shift
    both[:n, 0], both[:n, 1] = left[:n, 0], right[:n, 1] + shift
    return shift, both
