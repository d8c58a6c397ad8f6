"""A column's fuzzy sets, over the spread of its values."""

import numpy as np
import plotly.graph_objects as go

from dtree_core.draw.charts.common import axis, finish
from dtree_core.draw.style import ACCENT, GREY, chart_text
from dtree_core.explain.names import Names
from dtree_core.trees.splits import ByMembership

DASHES = ("dot", "solid", "dash")


def sets_chart(names: Names, split: ByMembership) -> go.Figure:
    column = names.data.features[split.column]
    known = column.values[~np.isnan(column.values)]
    counts, edges = np.histogram(
        np.r_[known, split.corners],
        30,
        weights=np.r_[np.ones(len(known)), 0 * np.array(split.corners)],
    )
    figure = go.Figure()
    heights = 0.45 * counts / max(counts.max(), 1)
    figure.add_bar(
        x=(edges[1:] + edges[:-1]) / 2,
        y=heights,
        marker={"color": GREY, "opacity": 0.4},
        showlegend=False,
        hoverinfo="none",
    )
    for branch, top in enumerate(np.eye(split.n_branches).repeat(2, axis=1)):
        line = {"color": ACCENT, "width": 2.5, "dash": DASHES[branch]}
        xs = [edges[0], *split.corners, edges[-1]]
        figure.add_scatter(
            x=xs, y=top, mode="lines", name=names.fuzzy_set(split, branch), line=line, hoverinfo="x"
        )
    finish(figure, axis(chart_text(column.name, 20)), axis(names.tr("fuzzy.membership")))
    return figure.update_layout(dragmode="select", selectdirection="h", xaxis_fixedrange=False)
