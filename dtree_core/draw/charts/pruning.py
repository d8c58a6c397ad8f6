"""What pruning does, as Plotly charts."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from dtree_core.data.dataset import Floats
from dtree_core.draw.charts.common import FONT, axis, finish
from dtree_core.draw.style import ACCENT, GREY, chart_text
from dtree_core.evaluation.cross_validation import FoldLosses
from dtree_core.evaluation.stage_losses import loss_to_score
from dtree_core.evaluation.tuning import GridSearch
from dtree_core.explain.summary import Metric
from dtree_core.explain.translator import Translator
from dtree_core.inspection.pruning_effects import MethodResult
from dtree_core.trees.pruning.cost_complexity import Stage

STYLES = {"training": (GREY, "dash"), "validation": (ACCENT, "solid"), "test": ("#1a9c8c", "dot")}
MOST_LINES, MOST_BARS = 30, 8
LEAST_SPAN = 0.1  # of an axis of scores


def _score_axis(metric: Metric, losses: Iterable[Floats]) -> dict[str, Any]:
    """Wide enough that a trifle looks like one, and never past what a score can be."""
    scores = loss_to_score(np.concatenate(list(losses)), metric.classes)
    low, high = max(scores.min(), 0), scores.max()
    top = 1.0 if metric.classes else np.inf
    least = LEAST_SPAN * (1 if metric.classes else high or 1)
    short = max(least - (high - low), 0) / 2
    low, high = max(low - short, 0), min(high + short, top)
    margin = (high - low) * 0.08
    tickformat = ".1~%" if metric.classes else None
    return axis(metric.title, range=[low - margin, high + margin], tickformat=tickformat)


def _cursor(figure: go.Figure, x: float) -> None:
    line = {"color": ACCENT, "width": 2, "dash": "dot"}
    figure.add_shape(type="line", x0=x, x1=x, y0=0, y1=1, yref="paper", line=line, name="cursor")


def _scale(xs: Floats, title: str) -> tuple[Floats, dict[str, Any]]:
    """Where to plot some values. If they span a wide range the axis is logarithmic, 0 first."""
    positive = xs[xs > 0]
    if not len(positive) or positive.max() <= 40 * positive.min():
        few = (xs % 1 == 0).all() and np.ptp(xs) <= 14
        return xs, axis(title, dtick=1 if few else None)
    zero = positive.min() / 3
    powers = 10.0 ** np.arange(np.floor(np.log10(zero)), np.ceil(np.log10(xs.max())))
    ticks = np.outer(powers, [1, 2, 5] if len(powers) <= 3 else [1]).ravel()
    ticks = ticks[ticks > 2 * zero].tolist()
    labels = [f"{tick:g}" for tick in ticks]
    return np.maximum(xs, zero), axis(
        title, type="log", tickvals=[zero, *ticks], ticktext=["" if xs.all() else "0", *labels]
    )


def score_chart(
    xs: Sequence[float] | Floats,
    title: str,
    losses: Mapping[str, Floats],
    curve: FoldLosses | None,
    cursor: float | None,
    tr: Translator,
    metric: Metric,
    chosen: int | None = None,
) -> go.Figure:
    """Each role's score against something. A band is one standard error over the folds."""
    values = np.asarray(xs, np.float64)
    x, xaxis = _scale(values, title)
    figure, classes, spanned = go.Figure(), metric.classes, list(losses.values())
    lines = [(tr(f"chart.{role}"), loss, *STYLES[role]) for role, loss in losses.items()]
    if curve:
        spanned.append(np.concatenate([curve.mean + curve.error, (curve.mean - curve.error)[::-1]]))
        band = loss_to_score(spanned[-1], classes)
        style = {"fill": "toself", "fillcolor": ACCENT, "opacity": 0.18, "line": {"width": 0}}
        figure.add_scatter(
            x=[*x, *x[::-1]], y=band, mode="lines", hoverinfo="skip", showlegend=False, **style
        )
        lines.insert(
            1, (tr("chart.folds", n=len(curve.by_fold)), curve.mean, *STYLES["validation"])
        )
    for name, loss, colour, dash in lines:
        figure.add_scatter(
            x=x,
            y=loss_to_score(loss, classes),
            name=name,
            mode="lines+markers" if len(x) <= 40 else "lines",
            line={"color": colour, "width": 2.5, "dash": dash},
            customdata=values,
            text=list(map(metric.text, loss)),
            hovertemplate=f"{title}: %{{customdata:.6~g}}<br>%{{text}}",
        )
    if curve and chosen is not None:
        marker = {"symbol": "circle-open", "size": 16, "color": ACCENT, "line": {"width": 2}}
        y = [float(loss_to_score(curve.mean[chosen], classes))]
        figure.add_scatter(
            x=[x[chosen]],
            y=y,
            name=tr("chart.chosen"),
            mode="markers",
            marker=marker,
            hoverinfo="skip",
        )
    if cursor is not None:
        _cursor(figure, max(cursor, x.min()))
    return finish(figure, xaxis, _score_axis(metric, spanned))


def cost_lines(path: Sequence[Stage], now: int, tr: Translator) -> go.Figure:
    """R(T) + α·|T| for the trees near the current one. The lowest line at each α is its tree."""
    alphas = np.array([stage.alpha for stage in path])
    reach = 1.4 * (alphas[min(now + 2, len(path) - 1)] or alphas[-1] or 1.0)
    figure, first = go.Figure(), max(0, now - MOST_LINES // 2)
    for i, stage in list(enumerate(path))[first : first + MOST_LINES]:
        figure.add_scatter(
            x=[0, reach],
            y=[stage.cost, stage.cost + reach * stage.leaves],
            name=tr("chart.tree_of", n=stage.leaves),
            mode="lines",
            line={"color": "#1a9c8c", "width": 2.5} if i == now else {"color": GREY, "width": 1},
            showlegend=i == now,
            hoverinfo="name",
        )
    corners = np.append(alphas[alphas < reach], reach)
    lowest = [
        stage.cost + alpha * stage.leaves
        for stage, alpha in zip(
            [*path[: len(corners) - 1], path[len(corners) - 2]], corners, strict=True
        )
    ]
    line = {"color": ACCENT, "width": 4}
    figure.add_scatter(
        x=corners, y=lowest, name=tr("chart.envelope"), mode="lines", line=line, opacity=0.7
    )
    _cursor(figure, alphas[now])
    margin = 0.3 * (lowest[-1] - lowest[0])
    y_range = [lowest[0] - margin / 3, lowest[-1] + margin]
    return finish(
        figure,
        axis("α", range=[0, reach], exponentformat="e"),
        axis("R(T) + α·|T|", range=y_range),
    )


def importance_chart(
    columns: Sequence[str], before: Floats, after: Floats, tr: Translator
) -> go.Figure:
    figure = go.Figure()
    top = np.argsort(-np.maximum(before, after), kind="stable")[:MOST_BARS]
    for key, shares, colour in (("before", before, GREY), ("now", after, ACCENT)):
        figure.add_bar(
            y=shares[top], name=tr(f"chart.{key}"), marker_color=colour, hovertemplate="%{y:.1%}"
        )
    names = [chart_text(columns[i], 36 / len(top)) for i in top]
    xaxis = axis("", tickvals=list(range(len(top))), ticktext=names, tickangle=0)
    return finish(figure, xaxis, axis(tr("chart.importance_axis"), tickformat=".0%"))


def heat_map(search: GridSearch, tr: Translator, metric: Metric) -> go.Figure:
    figure, classes = go.Figure(), metric.classes
    figure.add_heatmap(  # the cells that are waiting for a score
        z=[[0 if wanted else None for wanted in line] for line in search.wanted.T],
        colorscale=["rgba(136,136,136,0.15)"] * 2,
        showscale=False,
        xgap=2,
        ygap=2,
        hoverinfo="skip",
    )
    figure.add_heatmap(
        z=[
            [None if np.isnan(z) else z for z in line]
            for line in loss_to_score(search.losses, classes).T
        ],
        text=[["" if np.isnan(z) else metric.text(z) for z in line] for line in search.losses.T],
        texttemplate="%{text}",
        textfont=FONT,
        colorscale="Purples",
        reversescale=not classes,
        xgap=2,
        ygap=2,
        hoverinfo="skip",
        colorbar={
            "title": {"text": metric.title, "font": FONT},
            "tickformat": ".1~%" if classes else None,
            "tickfont": FONT,
        },
    )
    if search.done:
        x, y = search.best()
        figure.add_shape(
            type="rect",
            x0=x - 0.5,
            x1=x + 0.5,
            y0=y - 0.5,
            y1=y + 0.5,
            line={"color": "#e69f00", "width": 4},
        )
    xaxis, yaxis = (
        axis(
            tr(f"settings.{name}"),
            tickvals=list(range(len(values))),
            ticktext=[f"{v:g}" for v in values],
            showgrid=False,
            range=[-0.5, len(values) - 0.5][:: 1 if values[0] < values[-1] else -1],
        )
        for name, values in zip(search.names, search.values, strict=True)
    )
    return finish(figure, xaxis, yaxis)


def comparison_chart(results: Sequence[MethodResult], tr: Translator, metric: Metric) -> go.Figure:
    figure, names = go.Figure(), [tr(f"method.{result.method}") for result in results]
    symbols = {"training": "circle-open", "test": "diamond"}
    losses = {role: np.array([getattr(result, role) for result in results]) for role in symbols}
    for role, symbol in symbols.items():
        x = loss_to_score(losses[role], metric.classes)
        marker = {"color": STYLES[role][0], "symbol": symbol, "size": 13, "line": {"width": 2}}
        figure.add_scatter(
            x=x,
            y=names,
            name=tr(f"chart.{role}"),
            mode="markers",
            marker=marker,
            hoverinfo="skip",
        )
    return finish(figure, _score_axis(metric, losses.values()), axis("", autorange="reversed"))
