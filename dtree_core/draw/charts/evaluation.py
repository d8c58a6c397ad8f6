"""Why a tree predicts as it does, and how good it is, as Plotly charts."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from dtree_core.data.dataset import Column, Floats
from dtree_core.draw.charts.common import FONT, axis, finish
from dtree_core.draw.panels.rows import cell
from dtree_core.draw.style import ACCENT, GREY, chart_text
from dtree_core.evaluation.metrics import Evaluation
from dtree_core.explain import numbers
from dtree_core.explain.translator import Translator

MOST_BARS, MOST_POINTS, MOST_DIGITS = 10, 2000, 12
UP, DOWN = "#d55e00", "#0072b2"
FEWEST_BARS = 4  # room is left for this many, so that one bar does not fill the chart


def _names_axis(texts: Sequence[str], ems: float = 12) -> dict[str, object]:
    return axis(
        "",
        tickvals=list(range(len(texts))),
        ticktext=[chart_text(text, ems) for text in texts],
        autorange="reversed",
    )


def bars(
    columns: Sequence[str], values: Floats, errors: Floats | None, title: str, shown: str
) -> go.Figure:
    error = None if errors is None else {"array": errors, "color": GREY}
    bar = go.Bar(
        x=values,
        orientation="h",
        marker_color=ACCENT,
        error_x=error,
        hovertemplate=f"%{{x:{shown}}}<extra></extra>",
    )
    rows = {"range": [max(len(columns), FEWEST_BARS) - 0.5, -0.5], "autorange": False}
    return finish(go.Figure(bar), axis(title, tickformat=shown), _names_axis(columns) | rows)


def waterfall(
    row: Sequence[Column], values: Floats, base: float, title: str, tr: Translator
) -> go.Figure:
    """From the average prediction to this row's, a column at a time."""
    matters = abs(values) > 1e-12 * max(abs(base), abs(values).max())  # more than rounding
    order = [i for i in np.argsort(-abs(values), kind="stable").tolist() if matters[i]]
    labels = [f"{row[i].name} = {cell(row[i], 0)}" for i in order[:MOST_BARS]]
    steps = values[order[:MOST_BARS]].tolist()
    if rest := order[MOST_BARS:]:
        labels, steps = (
            [*labels, tr("importance.others", n=len(rest))],
            [*steps, float(values[rest].sum())],
        )
    total = base + sum(steps)
    digits = max(0, 2 - int(np.floor(np.log10(max(map(abs, steps), default=1.0) * 0.999))))
    digits = min(digits, MOST_DIGITS)
    figure = go.Figure(
        go.Waterfall(
            orientation="h",
            measure=["absolute", *["relative"] * len(steps), "total"],
            x=[base, *steps, 0],
            y=list(range(len(steps) + 2)),
            text=[
                numbers.fixed(base, digits),
                *("+" * (x > 0) + numbers.fixed(x, digits) for x in steps),
                numbers.fixed(total, digits),
            ],
            textposition="outside",
            textfont=FONT,
            cliponaxis=False,
            hoverinfo="skip",
            increasing={"marker": {"color": UP}},
            decreasing={"marker": {"color": DOWN}},
            totals={"marker": {"color": GREY}},
        )
    )
    finish(
        figure,
        axis(chart_text(title, 30)),
        _names_axis([tr("importance.average"), *labels, tr("importance.this_row")], 15),
    )
    return figure.update_layout(margin_r=50)


def swarm(features: Sequence[Column], values: Floats, title: str, tr: Translator) -> go.Figure:
    """Every row's SHAP value for the weightiest columns. A number's colour is its rank."""
    order = np.argsort(-abs(values).mean(0), kind="stable")[:MOST_BARS].tolist()
    figure, random = go.Figure(), np.random.default_rng(0)
    for place, i in enumerate(order):
        column = features[i]
        rank = np.where(
            np.isnan(column.values),
            np.nan,
            np.sort(column.values).searchsorted(column.values) / len(values),
        )
        # Rows that would be drawn on top of each other are drawn once.
        spots = np.round(values[:, i] / (np.ptp(values) or 1) * 150) * 100 + np.nan_to_num(
            np.round(rank * 8), nan=9
        )
        shown = (
            np.arange(len(values))
            if len(values) <= MOST_POINTS // 5
            else np.unique(spots, return_index=True)[1]
        )
        scale = (
            {"colorscale": [DOWN, UP], "cmin": 0, "cmax": 1, "color": rank[shown]}
            if column.numeric
            else {"color": GREY}
        )
        figure.add_scatter(
            x=values[shown, i],
            y=place + random.uniform(-0.25, 0.25, len(shown)),
            mode="markers",
            marker={"size": 6, "opacity": 0.7, **scale},
            text=[chart_text(cell(column, row), 20) for row in shown.tolist()],
            hoverinfo="x+text",
            showlegend=False,
        )
    return finish(
        figure,
        axis(chart_text(title, 30), zeroline=True),
        _names_axis([features[i].name for i in order]),
    )


def confusion_chart(evaluation: Evaluation, tr: Translator) -> go.Figure:
    counts, classes = evaluation.confusion, evaluation.data.classes
    true, called = np.indices(counts.shape).reshape(2, -1)
    figure = go.Figure()
    text = "%{z:d}" if len(classes) <= 12 else None
    figure.add_heatmap(
        z=counts.tolist(),
        texttemplate=text,
        textfont={"size": 18},
        colorscale="Purples",
        zmin=0,
        showscale=False,
        xgap=2,
        ygap=2,
        hoverinfo="skip",
    )
    # A heat map cannot be clicked, so an unseen point stands on each cell.
    marker = {"symbol": "square", "size": max(4, 170 / len(classes)), "color": "rgba(0,0,0,0)"}
    figure.add_scatter(
        x=called.tolist(),
        y=true.tolist(),
        mode="markers",
        marker=marker,
        text=counts.ravel().tolist(),
        hoverinfo="text",
    )
    ends = [-0.5, len(classes) - 0.5]
    ticks = {
        "tickvals": list(range(len(classes))),
        "ticktext": [chart_text(name, 7) for name in classes],
        "showgrid": False,
    }
    return finish(
        figure,
        axis(tr("evaluate.called"), range=ends, **ticks),
        axis(tr("evaluate.true"), range=ends[::-1], **ticks),
    )


def curve_chart(
    kind: str, curve: tuple[Floats, Floats, float], evaluation: Evaluation, tr: Translator
) -> go.Figure:
    """With the baseline's line, and a point for the threshold in use."""
    x, y, area = curve
    counts, k = evaluation.confusion, evaluation.positive
    there, called, right = counts[k].sum(), counts[:, k].sum(), counts[k, k]
    figure = go.Figure()
    line = {"color": ACCENT, "width": 3, "shape": "linear" if kind == "roc" else "hv"}
    keep = np.unique(np.linspace(0, len(x) - 1, MOST_POINTS).astype(int))
    figure.add_scatter(
        x=x[keep],
        y=y[keep],
        mode="lines",
        line=line,
        name=tr(f"evaluate.{kind}", area=numbers.fixed(area)),
    )
    chance = [0, 1] if kind == "roc" else [there / counts.sum()] * 2
    figure.add_scatter(
        x=[0, 1],
        y=chance,
        mode="lines",
        line={"color": GREY, "dash": "dash"},
        name=tr("evaluate.baseline"),
    )
    point = (
        ((called - right) / (counts.sum() - there), right / there)
        if kind == "roc"
        else (right / there, right / called if called else None)
    )
    figure.add_scatter(
        x=[point[0]],
        y=[point[1]],
        mode="markers",
        marker={"color": UP, "size": 12},
        showlegend=False,
        hoverinfo="x+y",
    )
    titles = ("false_rate", "true_rate") if kind == "roc" else ("recall", "precision")
    return finish(figure, *(axis(tr(f"evaluate.{title}"), range=[-0.03, 1.03]) for title in titles))


def residual_chart(evaluation: Evaluation, tr: Translator) -> go.Figure:
    predicted = evaluation.predicted[:, 0]
    points = np.array([predicted, evaluation.data.target.values - predicted])
    cells = np.round(
        points / np.where(np.ptp(points, axis=1) > 0, np.ptp(points, axis=1), 1)[:, None] * 120
    )
    x, y = points[:, np.unique(cells, axis=1, return_index=True)[1]]
    figure = go.Figure(
        go.Scatter(
            x=x,
            y=y,
            mode="markers",
            marker={"color": ACCENT, "size": 7, "opacity": 0.7},
            hoverinfo="x+y",
        )
    )
    return finish(figure, axis(tr("evaluate.called")), axis(tr("evaluate.residual"), zeroline=True))
