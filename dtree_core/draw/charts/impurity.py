"""An impurity's curve for two classes, with the chord between two children."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from dtree_core.data.dataset import Floats
from dtree_core.draw.charts.common import add_line, add_points, axis, finish
from dtree_core.draw.style import ACCENT, COLOURS, GREY
from dtree_core.explain import numbers
from dtree_core.explain.translator import Translator
from dtree_core.trees.conventions import TIE
from dtree_core.trees.criteria import Impurity


def gain_line(impurity: Impurity, children: Floats, tr: Translator) -> str:
    """The impurity before a split, less that after it. `children` is a tally, [class, child]."""
    values = [float(impurity(children.sum(1))), float(impurity.after(children))]
    gain = max(values[0] - values[1], 0.0)
    digits = numbers.digits_to_differ([gain], TIE)
    before, after = numbers.operands(values, lambda x: x[0] - x[1], digits)
    facts = {"before": before, "after": after, "gain": numbers.result(gain, digits)}
    return tr("chord.title", measure=tr(f"impurity.{impurity.name}"), **facts)


def chord_chart(impurity: Impurity, children: Floats, tr: Translator) -> go.Figure:
    parent, sizes = children.sum(1), children.sum(0)
    share = float(parent[0] / parent.sum())
    before, after = float(impurity(parent)), float(impurity.after(children))
    figure, p = go.Figure(), np.linspace(0, 1, 201)
    hover: dict[str, Any] = {
        "hoverinfo": None,
        "hovertemplate": "%{x:.3f}, %{y:.3f}<extra></extra>",
    }
    add_line(figure, p, impurity(np.array([p, 1 - p])), {"color": GREY, "width": 3}, **hover)
    ends = {
        "mode": "lines+markers",
        "marker": {"size": 8 + 14 * np.sqrt(sizes / sizes.sum()), "opacity": 1},
    }
    chord, name = {"color": COLOURS[2], "dash": "dash"}, tr("chord.children")
    add_line(figure, children[0] / sizes, impurity(children), chord, name, **ends, **hover)
    add_line(figure, [share, share], [after, before], {"color": ACCENT, "width": 4})
    marker = {"color": ACCENT, "size": 13, "line": {"width": 2, "color": ACCENT}}
    for y, key, shape in ((before, "parent", "diamond"), (after, "after", "square-open")):
        add_points(figure, [share], [y], marker | {"symbol": shape}, tr(f"chord.{key}"), **hover)
    top = float(impurity(np.ones(2)))
    xaxis = axis(tr("chord.share"), range=[-0.05, 1.05])
    return finish(figure, xaxis, axis("", range=[-0.05 * top, 1.08 * top]))
