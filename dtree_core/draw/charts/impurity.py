"""An impurity's curve for two classes, with the chord between two children."""

import numpy as np
import plotly.graph_objects as go

from dtree_core.data.dataset import Floats
from dtree_core.draw.charts.common import axis, finish
from dtree_core.draw.style import ACCENT, GREY, colour
from dtree_core.explain import numbers
from dtree_core.explain.translator import Translator
from dtree_core.trees.criteria import Impurity


def gain_line(impurity: Impurity, children: Floats, tr: Translator) -> str:
    """`children` is a tally, [class, child]."""
    values = [float(impurity(children.sum(1))), float(impurity.after(children))]
    gain = max(values[0] - values[1], 0.0)
    digits = numbers.digits_to_differ([gain], 1e-12)
    before, after = numbers.operands(values, lambda x: x[0] - x[1], digits)
    measure = tr(f"impurity.{impurity.name}")
    return tr(
        "chord.title",
        measure=measure,
        before=before,
        after=after,
        gain=numbers.result(gain, digits),
    )


def chord_chart(impurity: Impurity, children: Floats, tr: Translator) -> go.Figure:
    p, parent = np.linspace(0, 1, 201), children.sum(1)
    share = float(parent[0] / parent.sum())
    before, after = float(impurity(parent)), float(impurity.after(children))
    figure, hover = go.Figure(), {"hovertemplate": "%{x:.3f}, %{y:.3f}<extra></extra>"}
    figure.add_scatter(
        x=p,
        y=impurity(np.array([p, 1 - p])),
        line={"color": GREY, "width": 3},
        showlegend=False,
        **hover,
    )
    figure.add_scatter(
        x=children[0] / children.sum(0),
        y=impurity(children),
        name=tr("chord.children"),
        line={"color": colour(2), "dash": "dash"},
        marker={"size": 8 + 14 * np.sqrt(children.sum(0) / parent.sum()), "opacity": 1},
        **hover,
    )
    gap = {"color": ACCENT, "width": 4}
    figure.add_scatter(
        x=[share] * 2, y=[after, before], mode="lines", line=gap, showlegend=False, hoverinfo="skip"
    )
    for y, name, symbol in ((before, "parent", "diamond"), (after, "after", "square-open")):
        marker = {
            "color": ACCENT,
            "size": 13,
            "symbol": symbol,
            "line": {"width": 2, "color": ACCENT},
        }
        figure.add_scatter(
            x=[share], y=[y], mode="markers", marker=marker, name=tr(f"chord.{name}"), **hover
        )
    top = float(impurity(np.ones(2)))
    return finish(
        figure,
        axis(tr("chord.share"), range=[-0.05, 1.05]),
        axis("", range=[-0.05 * top, 1.08 * top]),
    )
