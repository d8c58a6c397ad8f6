"""The whole tree as DOT, and drawn by Graphviz."""

import graphviz

from dtree_core.data.notes import Refusal
from dtree_core.draw.style import GREY, colour, shorten, width
from dtree_core.draw.tree.layout import run_dot
from dtree_core.explain.names import Names
from dtree_core.explain.workings import node_impurity
from dtree_core.trees.nodes import Node

MOST_NODES = 5000  # to lay out; DOT itself has no limit
SIZE, EMS = 14, 30
FONTS = "Helvetica,Arial,PingFang SC,Microsoft YaHei,Noto Sans CJK SC,sans-serif"


def _label(lines: list[str]) -> str:
    """Graphviz reads backslashes, entities and angle brackets."""
    texts = (
        graphviz.escape("".join(filter(str.isprintable, line)).replace("&", "&amp;"))
        for line in lines
    )
    return str(graphviz.nohtml("\\n".join(texts)))


def _lines(names: Names, node: Node) -> list[str]:
    title = (
        names.tr("node.question", column=names.column(node.split))
        if node.split
        else names.prediction(node)
    )
    impurity = names.tree.algorithm.criterion.impurity
    mixed = f"{names.tr(f'symbol.{impurity.name}')} {node_impurity(impurity, node.tally)}"
    return [shorten(title, EMS), names.counts(node.tally) + f" · {mixed}" * bool(node.weight)]


def dot(names: Names) -> str:
    tree, font = names.tree, {"fontname": FONTS, "fontsize": str(SIZE)}
    graph = graphviz.Digraph(
        graph_attr={"ordering": "out", "size": "200,200", "labelloc": "t", **font},
        node_attr={
            "shape": "box",
            "style": "filled",
            "fillcolor": "white",
            "color": "#8a93a3",
            **font,
        },
        edge_attr={"arrowhead": "none", "color": "#b4bac5", **font},
    )
    if classes := tree.data.classes:
        graph.attr(
            label=_label([shorten(f"{tree.data.target.name} ({' : '.join(classes)})", 3 * EMS)])
        )
    for node in tree.root.walk():
        lines = _lines(names, node)
        look = {"width": f"{(max(width(line, SIZE) for line in lines) + 20) / 72:.2f}"}
        if not node.children:
            tint = colour(tree.label(node)) if classes else GREY
            look |= {"style": "filled,rounded", "fillcolor": f"{tint}30"}
        graph.node(str(node.id), _label(lines), **look)
        if node.parent and node.parent.split:
            label = _label([" " + shorten(names.branch(node.parent.split, node.branch), EMS)])
            graph.edge(
                str(node.parent.id),
                str(node.id),
                label,
                penwidth=f"{1 + 6 * node.weight / tree.root.weight:.1f}",
            )
    return str(graph.source)


def picture(names: Names, format: str) -> bytes:
    """`svg`, `png` or `pdf`. The last two use this machine's fonts."""
    if (n := sum(1 for _ in names.tree.root.walk())) > MOST_NODES:
        raise Refusal("export.too_large", n=n, most=MOST_NODES, format=format)
    return run_dot(dot(names), format)
