"""The whole tree as DOT, and drawn by Graphviz."""

import graphviz

from dtree_core.data.notes import Refusal
from dtree_core.draw.style import GREY, colour, shorten, width
from dtree_core.draw.tree.layout import run_dot
from dtree_core.explain.names import Names
from dtree_core.explain.workings import node_impurity
from dtree_core.trees.nodes import Node

MAX_NODES = 5000  # to lay out; DOT itself has no limit
FONT_SIZE = 14
LABEL_EMS = 30  # the widest label
PADDING, POINTS_PER_INCH = 20, 72
FONTS = "Helvetica,Arial,PingFang SC,Microsoft YaHei,Noto Sans CJK SC,sans-serif"
NODE_STYLE = {"shape": "box", "style": "filled", "fillcolor": "white", "color": "#8a93a3"}


def _label(lines: list[str]) -> str:
    """Join lines, escaping the backslashes, entities and angle brackets that Graphviz reads."""
    printable = ("".join(filter(str.isprintable, line)) for line in lines)
    texts = (graphviz.escape(line.replace("&", "&amp;")) for line in printable)
    return str(graphviz.nohtml("\\n".join(texts)))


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


def dot(names: Names) -> str:
    tree = names.tree
    font = {"fontname": FONTS, "fontsize": str(FONT_SIZE)}
    graph = graphviz.Digraph(
        graph_attr={"ordering": "out", "size": "200,200", "labelloc": "t", **font},
        node_attr=NODE_STYLE | font,
        edge_attr={"arrowhead": "none", "color": "#b4bac5", **font},
    )
    if classes := tree.data.classes:
        title = f"{tree.data.target.name} ({' : '.join(classes)})"
        graph.attr(label=_label([shorten(title, 3 * LABEL_EMS)]))
    for node in tree.root.walk():
        lines = _lines(names, node)
        points = max(width(line, FONT_SIZE) for line in lines) + PADDING
        look = {"width": f"{points / POINTS_PER_INCH:.2f}"}
        if not node.children:
            tint = colour(tree.label(node)) if classes else GREY
            look |= {"style": "filled,rounded", "fillcolor": f"{tint}30"}
        graph.node(str(node.id), _label(lines), **look)
        if node.parent and node.parent.split:
            label = _label([" " + shorten(names.branch(node.parent.split, node.branch), LABEL_EMS)])
            thickness = 1 + 6 * node.weight / tree.root.weight
            graph.edge(str(node.parent.id), str(node.id), label, penwidth=f"{thickness:.1f}")
    return str(graph.source)


def picture(names: Names, format: str) -> bytes:
    """Draw the tree as `svg`, `png` or `pdf`. The last two use this machine's fonts."""
    n = sum(1 for _ in names.tree.root.walk())
    if n > MAX_NODES:
        raise Refusal("export.too_large", n=n, most=MAX_NODES, format=format)
    return run_dot(dot(names), format)
