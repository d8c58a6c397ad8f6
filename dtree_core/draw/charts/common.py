"""What every Plotly chart shares."""

from typing import Any

import plotly.graph_objects as go

FONT = {"size": 13}


def axis(title: str, **more: Any) -> dict[str, Any]:
    return {
        "title": {"text": title, "font": FONT, "standoff": 10},
        "tickfont": FONT,
        "zeroline": False,
        "automargin": True,
        "fixedrange": True,  # with no toolbar, a chart that is dragged away cannot be reset
    } | more


def finish(figure: go.Figure, xaxis: dict[str, Any], yaxis: dict[str, Any]) -> go.Figure:
    named = any(trace.name for trace in figure.data)
    legend = {"orientation": "h", "y": 1, "yanchor": "bottom", "x": 0, "font": FONT}
    margin = {"l": 0, "r": 8, "t": 0, "b": 0}
    return figure.update_layout(
        xaxis=xaxis, yaxis=yaxis, legend=legend, showlegend=named, margin=margin, dragmode=False
    )
