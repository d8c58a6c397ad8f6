"""Graphviz places the nodes."""

import threading
from collections.abc import Sequence

import graphviz
import pygraphviz

NODE_HEIGHT = 58
LEVEL_HEIGHT = 104
NODE_GAP = 10
_POINTS = 72  # to an inch; a point is drawn as a pixel
_one_at_a_time = threading.Lock()  # Graphviz keeps global state, and each visitor has a thread


def run_dot(source: str, format: str) -> bytes:
    with _one_at_a_time:
        return bytes(pygraphviz.AGraph(string=source).draw(format=format, prog="dot"))


def centres(widths: Sequence[float], parents: Sequence[int | None]) -> list[float]:
    """The x of each node's centre. Children keep their order. No user's text enters the DOT."""
    dot = graphviz.Digraph(
        graph_attr={"ordering": "out", "nodesep": str(NODE_GAP / _POINTS), "splines": "false"},
        node_attr={"shape": "box", "fixedsize": "true", "label": ""},
    )
    for i, (width, parent) in enumerate(zip(widths, parents, strict=True)):
        dot.node(str(i), width=f"{width / _POINTS:.3f}")
        if parent is not None:
            dot.edge(str(parent), str(i))
    plain = run_dot(dot.source, "plain")
    lines = (line.split() for line in plain.splitlines())
    xs = {int(line[1]): float(line[2]) * _POINTS for line in lines if line[0] == b"node"}
    return [xs[i] for i in range(len(widths))]
