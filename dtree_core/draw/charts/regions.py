"""What a tree predicts over one or two columns, as a Plotly chart."""

import base64
import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import plotly.graph_objects as go
from PIL import Image
from plotly.colors import hex_to_rgb, sample_colorscale

from dtree_core.data.dataset import Column, Dataset, Floats, Ints
from dtree_core.draw.charts.common import axis, finish
from dtree_core.draw.style import ACCENT, GREY, SYMBOLS, chart_text, colour
from dtree_core.trees.nodes import Node
from dtree_core.trees.pruning.pruned_tree import PrunedTree
from dtree_core.trees.splits import ByThreshold
from dtree_core.trees.tree import Tree

GRAIN = 1 / 300  # of an axis: a smaller region is not divided
FINE, COARSE, MANY_POINTS = 100, 35, 2000  # cells along an axis; a class has one point in each
SCALE, SHADES = "Viridis", 20
PIXELS, MOST_TICKS = 160, 12  # along an axis
_LINES = {"mode": "lines", "hoverinfo": "skip"}
_CURVE = {"color": colour(1), "width": 3}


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


class _Map:
    """The rows as points. With one column, the other axis is the target."""

    def __init__(self, data: Dataset) -> None:
        self.data, self.figure = data, go.Figure()
        self.axes = [*data.features, data.target][:2]
        self.points = np.array([column.values for column in self.axes])
        low, high = np.nanmin(self.points, axis=1), np.nanmax(self.points, axis=1)
        numeric = np.array([column.numeric for column in self.axes]) & (high > low)
        margin = np.where(numeric, (high - low) * 0.06, 0.499)
        self.low, self.high = low - margin, high + margin

    def finish(self, title: str) -> go.Figure:
        self._rows()
        x_axis, y_axis = (
            axis(chart_text(column.name, 12), range=[a, b], showgrid=False, scaleanchor=False)
            | (
                {"tickvals": column.codes(), "ticktext": [chart_text(t, 8) for t in column.labels]}
                if column.labels and len(column.labels) <= MOST_TICKS
                else {}
            )
            for column, a, b in zip(self.axes, self.low, self.high, strict=True)
        )
        return finish(self.figure, x_axis, y_axis).update_layout(
            title={"text": title, "font": {"size": 14}, "x": 0.55, "xanchor": "center", "y": 0.98},
            margin_t=22 if title else 0,
        )

    def _rows(self) -> None:
        data, points, y = self.data, self.points, self.data.target.values
        known = np.flatnonzero(~np.isnan(points).any(0))
        across = FINE if len(known) <= MANY_POINTS else COARSE
        places = (points[:, known].T - self.low) / (self.high - self.low)
        cells = np.round(places * across) @ [1, 1000] + 1e6 * y[known] * bool(data.classes)
        shown = known[np.unique(cells, return_index=True)[1]]
        groups: list[tuple[Ints, dict[str, object]]] = [(shown, {"color": colour(0)})]
        if data.classes:
            groups = [
                (shown[y[shown] == k], {"color": colour(k), "symbol": SYMBOLS[k % len(SYMBOLS)]})
                for k in np.unique(y[shown]).astype(int).tolist()
            ]
        elif len(data.features) == 2:
            groups = [
                (shown, {"color": y[shown], "colorscale": SCALE, "colorbar": {"thickness": 10}})
            ]
        for rows, marker in groups:
            marker["size"] = 9 if len(shown) < 60 else 5
            x1, x2 = points[:, rows]
            self.figure.add_scatter(x=x1, y=x2, mode="markers", marker=marker, hoverinfo="x+y")


def field_map(
    data: Dataset, predict: Callable[[Sequence[Column]], Floats], title: str = ""
) -> go.Figure:
    """What anything predicts over one or two columns. Classes' colours blend by their shares."""
    sheet, n, y = _Map(data), len(data.features), data.target.values
    size = (sheet.high - sheet.low) / (PIXELS if n == 2 else np.array([3 * PIXELS, 1]))
    lines = [
        np.arange(a + step / 2, b, step)
        for a, b, step in zip(sheet.low, sheet.high, size, strict=True)
    ]
    grid = np.meshgrid(*lines)
    values = predict(
        [
            replace(c, values=x.ravel() if c.numeric else x.ravel().round())
            for c, x in zip(data.features, grid, strict=False)
        ]
    ).reshape(*grid[0].shape, -1)
    place = {
        "x0": lines[0][0],
        "dx": size[0],
        "y0": lines[1][0],
        "dy": size[1],
        "hoverinfo": "skip",
    }
    if data.classes:
        tints = values @ [hex_to_rgb(colour(k)) for k in range(len(data.classes))]
        png = io.BytesIO()
        Image.fromarray(tints.round().astype(np.uint8)).save(png, "png")
        source = f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
        sheet.figure.add_image(source=source, opacity=0.4, **place)
    elif n == 2:
        scale = {"colorscale": SCALE, "zmin": y.min(), "zmax": y.max(), "showscale": False}
        sheet.figure.add_heatmap(z=values[..., 0].astype(np.float32), opacity=0.5, **scale, **place)
    else:
        sheet.figure.add_scatter(x=lines[0], y=values.ravel(), line=_CURVE, **_LINES)
    return sheet.finish(title)


def region_map(
    tree: Tree, is_split: Callable[[Node], bool], current: Node | None = None, title: str = ""
) -> go.Figure:
    """A box for each leaf so far. With one column, a regression tree is a step curve."""
    data = tree.data
    if tree.algorithm.splits != "crisp":  # its leaves are no boxes
        pruned = PrunedTree(tree)
        pruned.cut_at = {node: 0 for node in tree.root.walk() if not is_split(node)}
        return field_map(data, pruned.tree().predict, title)
    sheet, y = _Map(data), data.target.values
    boxes, figure = list(regions(tree, is_split, sheet.low, sheet.high)), sheet.figure
    if data.classes or len(data.features) == 2:
        if data.classes:
            fills = [colour(tree.label(box.node)) for box in boxes]
        else:
            shades = np.interp([box.node.mean for box in boxes], (y.min(), y.max()), (0, SHADES))
            palette = sample_colorscale(SCALE, SHADES + 1)
            fills = [palette[round(shade)] for shade in shades.tolist()]
        edge = {"fill": "toself", "line": {"color": GREY, "width": 1}, "opacity": 0.35, **_LINES}
        for fill in dict.fromkeys(fills):
            own = [box for box, each in zip(boxes, fills, strict=True) if each == fill]
            figure.add_scatter(**_outline(own), fillcolor=fill, **edge)
    else:
        xs = [x for box in boxes for x in (box.low[0], box.high[0])]
        figure.add_scatter(
            x=xs, y=np.repeat([box.node.mean for box in boxes], 2), line=_CURVE, **_LINES
        )
    if current:
        path = set(current.path()[:-1])
        lit = [
            b for b in regions(tree, path.__contains__, sheet.low, sheet.high) if b.node is current
        ]
        figure.add_scatter(**_outline(lit), line={"color": ACCENT, "width": 2.5}, **_LINES)
    return sheet.finish(title)
