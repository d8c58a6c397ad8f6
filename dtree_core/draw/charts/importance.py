"""Charts of feature importance and of SHAP values."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from dtree_core.data.dataset import Column, Floats
from dtree_core.draw.charts.common import FONT, add_points, axis, category_axis, finish
from dtree_core.draw.panels.rows import cell
from dtree_core.draw.style import ACCENT, DOWN, GREY, UP, chart_text
from dtree_core.explain import numbers
from dtree_core.explain.translator import Translator
from dtree_core.trees.conventions import TIE

MAX_BARS = 10
MIN_BARS = 4  # room is left for this many, so that one bar does not fill the chart
MAX_DOTS = 400  # in a line of the swarm; of more, those that would overlap are drawn once
MAX_DIGITS = 12


def _names_axis(names: Sequence[str], ems: float = 12) -> dict[str, object]:
    return category_axis("", [chart_text(name, ems) for name in names], autorange="reversed")


def bars(
    names: Sequence[str], values: Floats, errors: Floats | None, title: str, tickformat: str
) -> go.Figure:
    bar = go.Bar(x=values, orientation="h", marker_color=ACCENT)
    bar.hovertemplate = f"%{{x:{tickformat}}}<extra></extra>"
    if errors is not None:
        bar.error_x = {"array": errors, "color": GREY}
    lines = {"range": [max(len(names), MIN_BARS) - 0.5, -0.5], "autorange": False}
    return finish(go.Figure(bar), axis(title, tickformat=tickformat), _names_axis(names) | lines)


def waterfall(
    row: Sequence[Column], values: Floats, base: float, title: str, tr: Translator
) -> go.Figure:
    """From the average prediction to one row's, a SHAP value at a time."""
    matters = abs(values) > TIE * max(abs(base), abs(values).max())  # more than rounding
    order = [i for i in np.argsort(-abs(values), kind="stable").tolist() if matters[i]]
    labels = [f"{row[i].name} = {cell(row[i], 0)}" for i in order[:MAX_BARS]]
    steps = values[order[:MAX_BARS]].tolist()
    if rest := order[MAX_BARS:]:
        labels.append(tr("importance.others", n=len(rest)))
        steps.append(float(values[rest].sum()))
    largest = max(map(abs, steps), default=1.0)
    digits = min(max(2 - math.floor(math.log10(largest * 0.999)), 0), MAX_DIGITS)
    texts = [("+" if x > 0 else "") + numbers.fixed(x, digits) for x in steps]
    trace = go.Waterfall(
        orientation="h",
        measure=["absolute", *["relative"] * len(steps), "total"],
        x=[base, *steps, 0],
        y=list(range(len(steps) + 2)),
        text=[numbers.fixed(base, digits), *texts, numbers.fixed(base + sum(steps), digits)],
        textposition="outside",
        textfont=FONT,
        cliponaxis=False,
        hoverinfo="skip",
        increasing_marker_color=UP,
        decreasing_marker_color=DOWN,
        totals_marker_color=GREY,
    )
    yaxis = _names_axis([tr("importance.average"), *labels, tr("importance.this_row")], 15)
    return finish(go.Figure(trace), axis(chart_text(title, 30)), yaxis).update_layout(margin_r=50)


def swarm(features: Sequence[Column], values: Floats, title: str) -> go.Figure:
    """Every row's SHAP value for the weightiest features. A number's colour is its rank."""
    order = np.argsort(-abs(values).mean(0), kind="stable")[:MAX_BARS].tolist()
    figure, random = go.Figure(), np.random.default_rng(0)
    for place, i in enumerate(order):
        column, shown = features[i], np.arange(len(values))
        rank = np.sort(column.values).searchsorted(column.values) / len(values)
        rank[np.isnan(column.values)] = np.nan
        if len(values) > MAX_DOTS:
            x_cells = np.round(values[:, i] / (np.ptp(values) or 1) * 150)
            shades = np.nan_to_num(np.round(rank * 8), nan=9)
            shown = np.unique(x_cells * 100 + shades, return_index=True)[1]
        marker: dict[str, Any] = {"size": 6, "opacity": 0.7, "color": GREY}
        if column.numeric:
            marker |= {"colorscale": [DOWN, UP], "cmin": 0, "cmax": 1, "color": rank[shown]}
        y = place + random.uniform(-0.25, 0.25, len(shown))
        cells = [chart_text(cell(column, row), 20) for row in shown.tolist()]
        add_points(figure, values[shown, i], y, marker, text=cells, hoverinfo="x+text")
    yaxis = _names_axis([features[i].name for i in order])
    return finish(figure, axis(chart_text(title, 30), zeroline=True), yaxis)
