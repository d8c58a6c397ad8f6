"""Charts of an `Evaluation`: the confusion matrix, ROC and precision-recall, and residuals."""

import numpy as np
import plotly.graph_objects as go

from dtree_core.data.dataset import evenly_spaced
from dtree_core.draw.charts.common import add_line, add_points, axis, category_axis, finish
from dtree_core.draw.style import ACCENT, GREY, UP, chart_text
from dtree_core.evaluation.metrics import CurvePoints, Evaluation
from dtree_core.explain import numbers
from dtree_core.explain.translator import Translator

MAX_POINTS = 2000  # of a curve
MAX_NUMBERED = 12  # classes; with more, a cell has no room for its count
GRID = 120  # cells along an axis of residuals; each gets one point


def confusion_chart(evaluation: Evaluation, tr: Translator) -> go.Figure:
    counts, classes = evaluation.confusion, evaluation.data.classes
    cells = go.Heatmap(z=counts.tolist(), colorscale="Purples", zmin=0, xgap=2, ygap=2)
    cells.update(showscale=False, hoverinfo="skip", textfont_size=18)
    if len(classes) <= MAX_NUMBERED:
        cells.texttemplate = "%{z:d}"
    figure = go.Figure(cells)
    # A heat map cannot be clicked, so an unseen point stands on each cell.
    true, predicted = np.indices(counts.shape).reshape(2, -1).tolist()
    unseen = {"symbol": "square", "size": max(4, 170 / len(classes)), "color": "rgba(0,0,0,0)"}
    add_points(figure, predicted, true, unseen, text=counts.ravel().tolist(), hoverinfo="text")
    labels, ends = [chart_text(name, 7) for name in classes], [-0.5, len(classes) - 0.5]
    xaxis = category_axis(tr("evaluate.predicted"), labels, range=ends, showgrid=False)
    yaxis = category_axis(tr("evaluate.true"), labels, range=ends[::-1], showgrid=False)
    return finish(figure, xaxis, yaxis)


def curve_chart(kind: str, curve: CurvePoints, evaluation: Evaluation, tr: Translator) -> go.Figure:
    """A `roc` or `pr` curve, with the baseline's line and a point for the threshold in use."""
    counts, k = evaluation.confusion, evaluation.positive
    n_positive, n_predicted, n_right = counts[k].sum(), counts[:, k].sum(), counts[k, k]
    recall = n_right / n_positive
    if kind == "roc":
        titles, shape, baseline = ("false_rate", "true_rate"), "linear", [0, 1]
        x, y = (n_predicted - n_right) / (counts.sum() - n_positive), recall
    else:
        titles, shape, baseline = ("recall", "precision"), "hv", [n_positive / counts.sum()] * 2
        x, y = recall, n_right / n_predicted if n_predicted else None
    figure, name = go.Figure(), tr(f"evaluate.{kind}", area=numbers.fixed(curve.area))
    kept = evenly_spaced(len(curve.x), MAX_POINTS)
    style = {"color": ACCENT, "width": 3, "shape": shape}
    add_line(figure, curve.x[kept], curve.y[kept], style, name, hoverinfo="x+y")
    add_line(figure, [0, 1], baseline, {"color": GREY, "dash": "dash"}, tr("evaluate.baseline"))
    add_points(figure, [x], [y], {"color": UP, "size": 12})
    return finish(figure, *(axis(tr(f"evaluate.{title}"), range=[-0.03, 1.03]) for title in titles))


def residual_chart(evaluation: Evaluation, tr: Translator) -> go.Figure:
    points = np.array([evaluation.predicted[:, 0], evaluation.residuals])
    spans = np.ptp(points, axis=1, keepdims=True)
    cells = np.round(points / np.where(spans > 0, spans, 1) * GRID)
    _, first_in_cell = np.unique(cells, axis=1, return_index=True)  # the others would be hidden
    x, y = points[:, first_in_cell]
    figure = go.Figure()
    add_points(figure, x, y, {"color": ACCENT, "size": 7, "opacity": 0.7})
    return finish(
        figure, axis(tr("evaluate.predicted")), axis(tr("evaluate.residual"), zeroline=True)
    )
