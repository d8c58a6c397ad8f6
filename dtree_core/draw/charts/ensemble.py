"""An ensemble's loss after each round."""

import plotly.graph_objects as go

from dtree_core.draw.charts.common import add_line, add_points, axis, finish
from dtree_core.draw.style import ACCENT, GREY
from dtree_core.explain.ensembles import EnsembleExplainer
from dtree_core.explain.translator import capitalised


def loss_chart(explainer: EnsembleExplainer, step: int) -> go.Figure:
    figure, tr, kind = go.Figure(), explainer.tr, explainer.settings.kind
    for role, losses in explainer.training.curves.items():
        style = {"color": GREY, "dash": "dash"} if role == "training" else {"color": ACCENT}
        add_line(figure, None, losses, style, tr(f"chart.{role}"), hoverinfo="x+y")
        add_points(figure, [step], [losses[step]], {"color": style["color"], "size": 11})
    tickformat = ".0%" if kind == "forest" and explainer.data.classes else None
    yaxis = axis(capitalised(explainer.loss_name), rangemode="tozero", tickformat=tickformat)
    return finish(figure, axis(tr(f"rounds.count_{kind}")), yaxis)
