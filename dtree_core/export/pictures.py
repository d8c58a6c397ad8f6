"""The whole tree as DOT, and drawn by Graphviz."""

import re

from dtree_core.data.notes import Refusal
from dtree_core.draw.style import GREY, colour, shorten, width
from dtree_core.draw.tree.graphs import Graph
from dtree_core.draw.tree.layout import LEVEL_HEIGHT, POINTS_PER_INCH, tidy_centres
from dtree_core.explain.names import Names
from dtree_core.explain.workings import node_impurity
from dtree_core.trees.nodes import Node
from dtree_core.trees.tree import Tree

MAX_NODES = 5000  # to lay out; DOT itself has no limit
MAX_NODES_FOR_DOT = 300  # Graphviz's own layout takes time by the square of the nodes
FONT_SIZE = 14
LABEL_EMS = 30  # the widest label
PADDING, BOX_HEIGHT, LABEL_HEIGHT = 20, 50, 20  # in points
FONTS = "Helvetica,Arial,PingFang SC,Microsoft YaHei,Noto Sans CJK SC,sans-serif"
NODE_STYLE = {"shape": "box", "style": "filled", "fillcolor": "white", "color": "#8a93a3"}


def _label(lines: list[str]) -> str:
    """Join lines, escaping backslashes, entities, and the < that would start an HTML label."""
    printable = ("".join(filter(str.isprintable, line)) for line in lines)
    escaped = (line.replace("\\", "\\\\").replace("&", "&amp;") for line in printable)
    return re.sub("^<", "&lt;", "\\n".join(escaped))


def _lines(names: Names, node: Node) -> list[str]:
    if node.split:
        title = names.tr("node.question", column=names.column(node.split))
    else:
        title = names.prediction(node)
    counts = names.counts(node.tally)
    if node.weight:
        impurity = names.tree.algorithm.criterion.impurity
        counts += f" · {names.tr(f'symbol.{impurity.name}')} {node_impurity(impurity, node.tally)}"
    return [shorten(title, LABEL_EMS), counts]


def _graph(names: Names) -> Graph:
    tree = names.tree
    font = {"fontname": FONTS, "fontsize": str(FONT_SIZE)}
    graph = Graph(
        graph_attr={"ordering": "out", "size": "200,200", "labelloc": "t", **font},
        node_attr=NODE_STYLE | font,
        edge_attr={"arrowhead": "none", "color": "#b4bac5", **font},
    )
    if classes := tree.data.classes:
        title = f"{tree.data.target.name} ({' : '.join(classes)})"
        graph.graph_attr["label"] = _label([shorten(title, 3 * LABEL_EMS)])
    for node in tree.root.walk():
        lines = _lines(names, node)
        points = max(width(line, FONT_SIZE) for line in lines) + PADDING
        look = {"label": _label(lines), "width": f"{points / POINTS_PER_INCH:.2f}"}
        if not node.children:
            tint = colour(tree.label(node)) if classes else GREY
            look |= {"style": "filled,rounded", "fillcolor": f"{tint}30"}
        graph.nodes[node.id] = look
        if node.parent:
            thickness = 1 + 6 * node.weight / tree.root.weight
            look = {"label": _label([" " + _branch(names, node)]), "penwidth": f"{thickness:.1f}"}
            graph.edges[node.parent.id, node.id] = look
    return graph


def _branch(names: Names, node: Node) -> str:
    """The label of the branch that leads to a node."""
    split = node.parent.split if node.parent else None
    return shorten(names.branch(split, node.branch), LABEL_EMS) if split else ""


def _place(graph: Graph, names: Names) -> None:
    """Give every node and edge its position. A branch's label stands just above its node."""
    nodes = list(names.tree.root.walk())
    index = {node: i for i, node in enumerate(nodes)}
    boxes = (float(graph.nodes[node.id]["width"]) * POINTS_PER_INCH for node in nodes)
    labels = (width(_branch(names, node), FONT_SIZE) for node in nodes)
    parents = [index[node.parent] if node.parent else None for node in nodes]
    xs = tidy_centres(list(map(max, boxes, labels)), parents)
    graph.node_attr |= {"fixedsize": "true", "height": str(BOX_HEIGHT / POINTS_PER_INCH)}
    for node, x, parent in zip(nodes, xs, parents, strict=True):
        y = -node.depth * LEVEL_HEIGHT
        graph.nodes[node.id]["pos"] = f"{x:.1f},{y}"
        if parent is not None:
            top, bottom = y + LEVEL_HEIGHT - BOX_HEIGHT / 2, y + BOX_HEIGHT / 2 + LABEL_HEIGHT
            middle = (top + bottom) / 2
            curve = [(xs[parent], top), (xs[parent], middle), (x, middle), (x, bottom)]
            edge = graph.edges[nodes[parent].id, node.id]
            edge["pos"] = " ".join(f"{point[0]:.1f},{point[1]}" for point in curve)
            edge["lp"] = f"{x:.1f},{bottom - LABEL_HEIGHT / 2}"


def dot(names: Names) -> str:
    return _graph(names).source()


def check_drawable(tree: Tree, format: str) -> None:
    n = len(tree.nodes.arrays.nodes)
    if n > MAX_NODES:
        raise Refusal("export.too_large", n=n, most=MAX_NODES, format=format)


def picture(names: Names, format: str) -> bytes:
    """Draw the tree as `svg`, `png` or `pdf`. The last two use this machine's fonts."""
    check_drawable(names.tree, format)
    graph = _graph(names)
    is_large = len(graph.nodes) > MAX_NODES_FOR_DOT
    if is_large:
        _place(graph, names)
    return graph.draw(format, is_placed=is_large)
