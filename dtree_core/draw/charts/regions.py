"""Decision regions over one or two columns."""

import base64
import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import plotly.graph_objects as go
from plotly.colors import hex_to_rgb, sample_colorscale

from dtree_core.data.dataset import Column, Dataset, Floats, Ints
from dtree_core.draw.charts.common import add_line, add_points, axis, category_axis, finish
from dtree_core.draw.style import ACCENT, COLOURS, GREY, Palette, chart_text
from dtree_core.trees.nodes import Node
from dtree_core.trees.pruning.pruned_tree import PrunedTree
from dtree_core.trees.splits import ByThreshold
from dtree_core.trees.tree import Tree

GRAIN = 1 / 300  # of an axis: a smaller region is not divided
FINE, COARSE, MANY_POINTS = 100, 35, 2000  # cells along an axis; a class has one point in each
SCALE, SHADES = "Viridis", 20
PIXELS, MAX_TICKS = 160, 12  # along an axis
_CURVE = {"color": COLOURS[1], "width": 3}


class Region(NamedTuple):
    node: Node
    low: Floats
    high: Floats


def has_map(data: Dataset) -> bool:
    """Whether the features are one or two numbers, so that a tree's regions can be drawn."""
    if not data.all_numeric or len(data.features) > 2:
        return False
    return all(len(column.known_values) for column in data.features)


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


def _outline(boxes: list[Region]) -> tuple[list[float | None], list[float | None]]:
    """The x and y of each box's corners, with None between boxes."""
    xs: list[float | None] = []
    ys: list[float | None] = []
    for _, (left, bottom), (right, top) in boxes:
        xs += [left, right, right, left, left, None]
        ys += [bottom, bottom, top, top, bottom, None]
    return xs, ys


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
        self._add_rows()
        axes = []
        for column, low, high in zip(self.axes, self.low, self.high, strict=True):
            name, labels = chart_text(column.name, 12), column.labels or ()
            look = {"range": [low, high], "showgrid": False, "scaleanchor": False}
            if 0 < len(labels) <= MAX_TICKS:
                axes.append(category_axis(name, [chart_text(text, 8) for text in labels], **look))
            else:
                axes.append(axis(name, **look))
        heading = {"text": title, "font": {"size": 14}, "x": 0.55, "xanchor": "center", "y": 0.98}
        return finish(self.figure, *axes).update_layout(title=heading, margin_t=22 if title else 0)

    def _add_rows(self) -> None:
        data, points, y = self.data, self.points, self.data.target.values
        known = np.flatnonzero(~np.isnan(points).any(0))
        across = FINE if len(known) <= MANY_POINTS else COARSE
        places = (points[:, known].T - self.low) / (self.high - self.low)
        cells = np.round(places * across) @ [1, 1000] + 1e6 * y[known] * bool(data.classes)
        shown = known[np.unique(cells, return_index=True)[1]]
        groups: list[tuple[Ints, dict[str, object]]] = [(shown, {"color": COLOURS[0]})]
        if data.classes:
            palette = Palette.of(data.classes)
            groups = [
                (shown[y[shown] == k], {"color": palette.colour(k), "symbol": palette.symbol(k)})
                for k in np.unique(y[shown]).astype(int).tolist()
            ]
        elif len(data.features) == 2:
            groups = [
                (shown, {"color": y[shown], "colorscale": SCALE, "colorbar": {"thickness": 10}})
            ]
        for rows, marker in groups:
            marker["size"] = 9 if len(shown) < 60 else 5
            x1, x2 = points[:, rows]
            add_points(self.figure, x1, x2, marker)


def prediction_map(
    data: Dataset, predict: Callable[[Sequence[Column]], Floats], title: str = ""
) -> go.Figure:
    """What any model predicts over one or two columns. Classes' colours blend by their shares."""
    plot, n, y = _Map(data), len(data.features), data.target.values
    size = (plot.high - plot.low) / (PIXELS if n == 2 else np.array([3 * PIXELS, 1]))
    lines = [
        np.arange(a + step / 2, b, step)
        for a, b, step in zip(plot.low, plot.high, size, strict=True)
    ]
    grid = np.meshgrid(*lines)
    pixels = [
        replace(column, values=x.ravel() if column.numeric else x.ravel().round())
        for column, x in zip(data.features, grid, strict=False)
    ]
    values = predict(pixels).reshape(*grid[0].shape, -1)
    place = {"x0": lines[0][0], "dx": size[0], "y0": lines[1][0], "dy": size[1]}
    if data.classes:
        from PIL import Image  # slow to import, and the first screen has no such picture

        palette = Palette.of(data.classes)
        tints = values @ [hex_to_rgb(palette.colour(k)) for k in range(len(data.classes))]
        png = io.BytesIO()
        Image.fromarray(tints.round().astype(np.uint8)).save(png, "png")
        source = f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
        plot.figure.add_image(source=source, opacity=0.4, hoverinfo="skip", **place)
    elif n == 2:
        scale = {"colorscale": SCALE, "zmin": y.min(), "zmax": y.max(), "showscale": False}
        z = values[..., 0].astype(np.float32)
        plot.figure.add_heatmap(z=z, opacity=0.5, hoverinfo="skip", **scale, **place)
    else:
        add_line(plot.figure, lines[0], values.ravel(), _CURVE)
    return plot.finish(title)


def region_map(
    tree: Tree, is_split: Callable[[Node], bool], current: Node | None = None, title: str = ""
) -> go.Figure:
    """A box for each leaf so far. With one column, a regression tree is a step curve."""
    data = tree.data
    if tree.algorithm.splits != "crisp":  # its leaves are not boxes
        pruned = PrunedTree(tree)
        pruned.cut_at = {node: 0 for node in tree.root.walk() if not is_split(node)}
        return prediction_map(data, pruned.tree().predict, title)
    plot, y = _Map(data), data.target.values
    boxes, figure = list(regions(tree, is_split, plot.low, plot.high)), plot.figure
    if data.classes or len(data.features) == 2:
        if data.classes:
            fills = [Palette.of(tree.data.classes).colour(tree.label(box.node)) for box in boxes]
        else:
            shades = np.interp([box.node.mean for box in boxes], (y.min(), y.max()), (0, SHADES))
            palette = sample_colorscale(SCALE, SHADES + 1)
            fills = [palette[round(shade)] for shade in shades.tolist()]
        edge = {"color": GREY, "width": 1}
        for fill in dict.fromkeys(fills):
            own = [box for box, each in zip(boxes, fills, strict=True) if each == fill]
            add_line(figure, *_outline(own), edge, fill="toself", fillcolor=fill, opacity=0.35)
    else:
        xs = [x for box in boxes for x in (box.low[0], box.high[0])]
        add_line(figure, xs, np.repeat([box.node.mean for box in boxes], 2), _CURVE)
    if current:
        path = set(current.path()[:-1])
        along_path = regions(tree, lambda node: node in path, plot.low, plot.high)
        lit = [region for region in along_path if region.node is current]
        add_line(figure, *_outline(lit), {"color": ACCENT, "width": 2.5})
    return plot.finish(title)
