"""What a tree predicts over its one or two numeric columns, as a Plotly chart."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import plotly.graph_objects as go
from plotly.colors import sample_colorscale

from dtree_core.data.dataset import Dataset, Floats, Ints
from dtree_core.draw.style import ACCENT, GREY, SYMBOLS, chart_text, colour
from dtree_core.trees.splits import ByThreshold
from dtree_core.trees.tree import Node, Tree

GRAIN = 1 / 300  # of an axis: a smaller region is not divided, and closer points are drawn as one
SCALE = "Viridis"


class Region(NamedTuple):
    node: Node
    low: Floats
    high: Floats


def has_map(data: Dataset) -> bool:
    return (
        data.all_numeric
        and len(data.features) <= 2
        and not any(np.isnan(c.values).all() for c in data.features)
    )


def regions(
    tree: Tree, is_split: Callable[[Node], bool], low: Floats, high: Floats
) -> Iterator[Region]:
    """The box of each leaf so far, from left to right."""
    stack, least = [Region(tree.root, low, high)], (high - low) * GRAIN
    while stack:
        region = node, low, high = stack.pop()
        split = node.split
        if not (isinstance(split, ByThreshold) and is_split(node)) or (high - low < least).all():
            yield region
            continue
        along = np.arange(len(low)) == split.column
        cut = np.clip(split.threshold, low, high)
        stack.append(Region(node.children[1], np.where(along, cut, low), high))
        stack.append(Region(node.children[0], low, np.where(along, cut, high)))


def _outline(boxes: list[Region]) -> dict[str, list[float | None]]:
    corners = [(box.low, box.high, box.high, box.low, box.low) for box in boxes]
    return {
        "x": [x for a, b, c, d, e in corners for x in (a[0], b[0], c[0], d[0], e[0], None)],
        "y": [y for a, b, c, d, e in corners for y in (a[1], a[1], b[1], b[1], e[1], None)],
    }


def _title(name: str) -> dict[str, object]:
    return {"text": chart_text(name, 12), "font": {"size": 14}, "standoff": 10}


def region_map(
    tree: Tree, is_split: Callable[[Node], bool], current: Node | None = None, title: str = ""
) -> go.Figure:
    """With one column, the other axis is the target, and a regression tree is a step curve."""
    data, figure = tree.data, go.Figure()
    axes = [*data.features, data.target][:2]
    points = np.array([column.values for column in axes])
    low, high = np.nanmin(points, axis=1), np.nanmax(points, axis=1)
    margin = np.where(high > low, (high - low) * 0.06, 0.5)
    if len(data.features) == 1 and data.classes:
        margin[1] = 0.5
    low, high = low - margin, high + margin
    boxes = list(regions(tree, is_split, low, high))
    y = data.target.values
    known = np.flatnonzero(~np.isnan(points).any(0))
    cells = np.round((points[:, known].T - low) / (high - low) / GRAIN / 3) @ [1, 1000]
    shown: Ints = known[
        np.unique(cells + 1e6 * y[known] * bool(data.classes), return_index=True)[1]
    ]
    size = 9 if len(shown) < 60 else 5
    lines = {"mode": "lines", "hoverinfo": "skip"}
    filled = {"fill": "toself", "line": {"color": GREY, "width": 1}, "opacity": 0.35, **lines}

    if data.classes:
        labels = [tree.label(box.node) for box in boxes]
        for label in sorted(set(labels)):
            own = [box for box, k in zip(boxes, labels, strict=True) if k == label]
            figure.add_scatter(**_outline(own), fillcolor=colour(label), **filled)
        for label in np.unique(y[shown]).astype(int).tolist():
            x1, x2 = points[:, shown[y[shown] == label]]
            marker = {"color": colour(label), "symbol": SYMBOLS[label % len(SYMBOLS)], "size": size}
            figure.add_scatter(x=x1, y=x2, mode="markers", marker=marker, hoverinfo="x+y")
    elif len(data.features) == 2:
        shades = (
            np.round(np.interp([box.node.mean for box in boxes], (y.min(), y.max()), (0, 1)) * 20)
            / 20
        )
        for shade in np.unique(shades).tolist():
            own = [box for box, s in zip(boxes, shades, strict=True) if s == shade]
            figure.add_scatter(
                **_outline(own), fillcolor=sample_colorscale(SCALE, shade)[0], **filled
            )
        marker = {
            "color": y[shown],
            "colorscale": SCALE,
            "size": size,
            "colorbar": {"thickness": 10},
        }
        figure.add_scatter(
            x=points[0, shown], y=points[1, shown], mode="markers", marker=marker, hoverinfo="x+y"
        )
    else:
        marker = {"color": colour(0), "size": size}
        figure.add_scatter(
            x=points[0, shown], y=y[shown], mode="markers", marker=marker, hoverinfo="x+y"
        )
        xs = [x for box in boxes for x in (box.low[0], box.high[0])]
        ys = np.repeat([box.node.mean for box in boxes], 2)
        figure.add_scatter(x=xs, y=ys, line={"color": colour(1), "width": 3}, **lines)

    if current:
        path = set(current.path()[:-1])
        lit = [box for box in regions(tree, path.__contains__, low, high) if box.node is current]
        figure.add_scatter(**_outline(lit), line={"color": ACCENT, "width": 2.5}, **lines)
    x_axis, y_axis = (
        {
            "title": _title(column.name),
            "range": [a, b],
            "tickfont": {"size": 13},
            "showgrid": False,
            "automargin": True,
            "zeroline": False,
        }
        for column, a, b in zip(axes, low, high, strict=True)
    )
    if labels_of := axes[1].labels:
        y_axis |= {
            "tickvals": axes[1].codes(),
            "ticktext": [chart_text(t, 8) for t in labels_of],
        }
    return figure.update_layout(
        xaxis=x_axis,
        yaxis=y_axis,
        showlegend=False,
        title={"text": title, "font": {"size": 14}, "x": 0.55, "xanchor": "center", "y": 0.98},
        dragmode=False,
        margin={"l": 0, "r": 0, "t": 22 if title else 0, "b": 0},
    )
