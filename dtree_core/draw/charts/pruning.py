"""Charts of pruning and tuning."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from dtree_core.data.dataset import Floats
from dtree_core.draw.charts.common import FONT, add_line, add_points, axis, category_axis, finish
from dtree_core.draw.style import ACCENT, GREY, chart_text
from dtree_core.evaluation.cross_validation import FoldLosses
from dtree_core.evaluation.grid_search import GridSearch
from dtree_core.explain import numbers
from dtree_core.explain.summary import Metric
from dtree_core.explain.translator import Translator
from dtree_core.inspection.pruning_effects import MethodResult
from dtree_core.trees.pruning.weakest_links import AlphaStage

TEAL, ORANGE = "#1a9c8c", "#e69f00"
STYLES = {"training": (GREY, "dash"), "validation": (ACCENT, "solid"), "test": (TEAL, "dot")}
MAX_LINES, MAX_MARKERS, MAX_FEATURES = 30, 40, 8
MIN_SPAN = 0.1  # of an axis of scores


def _score_axis(metric: Metric, losses: Iterable[Floats]) -> dict[str, Any]:
    """Wide enough that a small difference looks small, and never past what a score can be."""
    scores = metric.score(np.concatenate(list(losses)))
    low, high = max(scores.min(), 0), scores.max()
    top = 1.0 if metric.classes else np.inf
    least = MIN_SPAN * (1 if metric.classes else high or 1)
    short = max(least - (high - low), 0) / 2
    low, high = max(low - short, 0), min(high + short, top)
    margin = (high - low) * 0.08
    tickformat = ".1~%" if metric.classes else None
    return axis(metric.title, range=[low - margin, high + margin], tickformat=tickformat)


def _cursor(figure: go.Figure, x: float) -> None:
    line = {"color": ACCENT, "width": 2, "dash": "dot"}
    figure.add_shape(type="line", x0=x, x1=x, y0=0, y1=1, yref="paper", line=line, name="cursor")


def _x_axis(xs: Floats, title: str) -> tuple[Floats, dict[str, Any]]:
    """Where to plot some values, and their axis. A wide range is logarithmic, with 0 first."""
    positive = xs[xs > 0]
    if not len(positive) or positive.max() <= 40 * positive.min():
        few = (xs % 1 == 0).all() and np.ptp(xs) <= 14
        return xs, axis(title, dtick=1 if few else None)
    zero = positive.min() / 3
    powers = 10.0 ** np.arange(np.floor(np.log10(zero)), np.ceil(np.log10(xs.max())))
    ticks = np.outer(powers, [1, 2, 5] if len(powers) <= 3 else [1]).ravel()
    ticks = ticks[ticks > 2 * zero].tolist()
    labels = [numbers.rounded(tick) for tick in ticks]
    texts = ["" if xs.all() else "0", *labels]
    return np.maximum(xs, zero), axis(title, type="log", tickvals=[zero, *ticks], ticktext=texts)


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
    """The score on each role's rows against `xs`. A band is one standard error over the folds."""
    values = np.asarray(xs, np.float64)
    x, xaxis = _x_axis(values, title)
    figure, spanned = go.Figure(), list(losses.values())
    lines = [(tr(f"chart.{role}"), loss, *STYLES[role]) for role, loss in losses.items()]
    if curve:
        band = np.concatenate([curve.mean + curve.error, (curve.mean - curve.error)[::-1]])
        fill: dict[str, Any] = {"fill": "toself", "fillcolor": ACCENT, "opacity": 0.18}
        add_line(figure, [*x, *x[::-1]], metric.score(band), {"width": 0}, **fill)
        spanned.append(band)
        lines.insert(
            1, (tr("chart.folds", n=len(curve.by_fold)), curve.mean, *STYLES["validation"])
        )
    hover = {"customdata": values, "hovertemplate": f"{title}: %{{customdata:.6~g}}<br>%{{text}}"}
    mode = "lines+markers" if len(x) <= MAX_MARKERS else "lines"
    for name, loss, colour, dash in lines:
        style, texts = {"color": colour, "width": 2.5, "dash": dash}, [*map(metric.text, loss)]
        y = metric.score(loss)
        figure.add_scatter(x=x, y=y, name=name, mode=mode, line=style, text=texts, **hover)
    if curve and chosen is not None:
        ring = {"symbol": "circle-open", "size": 16, "color": ACCENT, "line": {"width": 2}}
        y = metric.score(curve.mean[[chosen]])
        add_points(figure, x[[chosen]], y, ring, tr("chart.chosen"), hoverinfo="skip")
    if cursor is not None:
        _cursor(figure, max(cursor, x.min()))
    return finish(figure, xaxis, _score_axis(metric, spanned))


def cost_lines(path: Sequence[AlphaStage], now: int, tr: Translator) -> go.Figure:
    """R(T) + α·|T| for the trees near the current one. The lowest line at each α is its tree."""
    alphas = np.array([stage.alpha for stage in path])
    end = 1.4 * (alphas[min(now + 2, len(path) - 1)] or alphas[-1] or 1.0)
    figure, first = go.Figure(), max(0, now - MAX_LINES // 2)
    for i, stage in enumerate(path[first : first + MAX_LINES], first):
        style = {"color": TEAL, "width": 2.5} if i == now else {"color": GREY, "width": 1}
        y, name = [stage.cost, stage.cost + end * stage.leaves], tr("chart.tree_of", n=stage.leaves)
        add_line(figure, [0, end], y, style, name, showlegend=i == now, hoverinfo="name")
    in_view = [stage for stage in path if stage.alpha < end]
    corners = [*((stage.alpha, stage) for stage in in_view), (end, in_view[-1])]
    x = [alpha for alpha, _ in corners]
    lowest = [stage.cost + alpha * stage.leaves for alpha, stage in corners]
    style = {"color": ACCENT, "width": 4}
    add_line(figure, x, lowest, style, tr("chart.envelope"), opacity=0.7, hoverinfo="x+y")
    _cursor(figure, alphas[now])
    margin = 0.3 * (lowest[-1] - lowest[0])
    yaxis = axis("R(T) + α·|T|", range=[lowest[0] - margin / 3, lowest[-1] + margin])
    return finish(figure, axis("α", range=[0, end], exponentformat="e"), yaxis)


def importance_chart(
    columns: Sequence[str], before: Floats, after: Floats, tr: Translator
) -> go.Figure:
    figure = go.Figure()
    top = np.argsort(-np.maximum(before, after), kind="stable")[:MAX_FEATURES]
    for key, shares, colour in (("before", before, GREY), ("now", after, ACCENT)):
        figure.add_bar(
            y=shares[top], name=tr(f"chart.{key}"), marker_color=colour, hovertemplate="%{y:.1%}"
        )
    names = [chart_text(columns[i], 36 / len(top)) for i in top]
    xaxis = category_axis("", names, tickangle=0)
    return finish(figure, xaxis, axis(tr("chart.importance_axis"), tickformat=".0%"))


def heat_map(search: GridSearch, tr: Translator, metric: Metric) -> go.Figure:
    """The scores of a search so far, over a faint cell for each that is still to come."""
    figure, cells = go.Figure(), {"xgap": 2, "ygap": 2, "hoverinfo": "skip"}
    waiting = [[0 if wanted else None for wanted in line] for line in search.wanted.T]
    faint = ["rgba(136,136,136,0.15)"] * 2
    figure.add_heatmap(z=waiting, colorscale=faint, showscale=False, **cells)
    scores = metric.score(search.losses.T)
    figure.add_heatmap(
        z=[[None if np.isnan(score) else score for score in line] for line in scores],
        text=[["" if np.isnan(z) else metric.text(z) for z in line] for line in search.losses.T],
        texttemplate="%{text}",
        textfont=FONT,
        colorscale="Purples",
        reversescale=not metric.classes,
        colorbar={"title": {"text": metric.title, "font": FONT}, "tickfont": FONT},
        colorbar_orientation="h",  # which leaves a phone's whole width to the cells
        colorbar_thickness=10,
        colorbar_tickformat=".1~%" if metric.classes else None,
        **cells,
    )
    if search.done:
        x, y = search.best()
        outline = {"color": ORANGE, "width": 4}
        figure.add_shape(type="rect", x0=x - 0.5, x1=x + 0.5, y0=y - 0.5, y1=y + 0.5, line=outline)
    axes = []
    for name, values in zip(search.names, search.values, strict=True):
        ends = sorted([-0.5, len(values) - 0.5], reverse=values[0] >= values[-1])
        labels = [numbers.rounded(value) for value in values]
        axes.append(category_axis(tr(f"settings.{name}"), labels, showgrid=False, range=ends))
    return finish(figure, *axes)


def comparison_chart(results: Sequence[MethodResult], tr: Translator, metric: Metric) -> go.Figure:
    figure, methods = go.Figure(), [tr(f"method.{result.method}") for result in results]
    training = np.array([result.training for result in results])
    test = np.array([result.test for result in results])
    for role, losses, shape in (("training", training, "circle-open"), ("test", test, "diamond")):
        marker = {"color": STYLES[role][0], "symbol": shape, "size": 13, "line": {"width": 2}}
        name = tr(f"chart.{role}")
        add_points(figure, metric.score(losses), methods, marker, name, hoverinfo="skip")
    return finish(figure, _score_axis(metric, [training, test]), axis("", autorange="reversed"))
