"""A column's fuzzy sets, over a histogram of its values."""

import numpy as np
import plotly.graph_objects as go

from dtree_core.draw.charts.common import add_line, axis, finish
from dtree_core.draw.style import ACCENT, GREY, chart_text
from dtree_core.explain.names import Names
from dtree_core.trees.splits import ByMembership

DASHES = ("dot", "solid", "dash")
BINS, BAR_HEIGHT = 30, 0.45


def sets_chart(names: Names, split: ByMembership) -> go.Figure:
    column = names.data.features[split.column]
    edges = np.histogram_bin_edges(np.r_[column.known_values, split.corners], BINS)
    counts, _ = np.histogram(column.known_values, edges)
    middles, heights = (edges[1:] + edges[:-1]) / 2, BAR_HEIGHT * counts / max(counts.max(), 1)
    figure, faint = go.Figure(), {"color": GREY, "opacity": 0.4}
    figure.add_bar(x=middles, y=heights, marker=faint, showlegend=False, hoverinfo="none")
    corners = [edges[0], *split.corners, edges[-1]]
    for branch, membership in enumerate(np.eye(split.n_branches).repeat(2, axis=1)):
        style = {"color": ACCENT, "width": 2.5, "dash": DASHES[branch]}
        add_line(figure, corners, membership, style, names.fuzzy_set(split, branch), hoverinfo="x")
    finish(figure, axis(chart_text(column.name, 20)), axis(names.tr("fuzzy.membership")))
    return figure.update_layout(dragmode="select", selectdirection="h", xaxis_fixedrange=False)
