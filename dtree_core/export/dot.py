"""The whole tree as DOT, Graphviz's language."""

import re

from dtree_core.draw.style import GREY, Palette, shorten, width
from dtree_core.draw.tree.graphs import Graph
from dtree_core.draw.tree.layout import POINTS_PER_INCH
from dtree_core.explain.names import Names
from dtree_core.explain.workings import node_impurity
from dtree_core.trees.nodes import Node

FONT_SIZE = 14
LABEL_EMS = 30  # the widest label
PADDING = 20  # in points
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
            tint = Palette.of(classes).colour(tree.label(node)) if classes else GREY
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


def dot(names: Names) -> str:
    return _graph(names).source()
