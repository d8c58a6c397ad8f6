"""What every Plotly chart shares."""

from collections.abc import Sequence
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


def category_axis(title: str, labels: Sequence[str], **more: Any) -> dict[str, Any]:
    """An axis whose places 0, 1, 2 … have these labels."""
    return axis(title, tickvals=list(range(len(labels))), ticktext=list(labels), **more)


def add_line(
    figure: go.Figure, x: Any, y: Any, style: dict[str, Any], name: str | None = None, **more: Any
) -> None:
    """It is in the legend if it has a name."""
    trace = {"mode": "lines", "hoverinfo": "skip", "showlegend": bool(name), **more}
    figure.add_scatter(x=x, y=y, line=style, name=name, **trace)


def add_points(
    figure: go.Figure, x: Any, y: Any, marker: dict[str, Any], name: str | None = None, **more: Any
) -> None:
    """They are in the legend if they have a name."""
    trace = {"mode": "markers", "hoverinfo": "x+y", "showlegend": bool(name), **more}
    figure.add_scatter(x=x, y=y, marker=marker, name=name, **trace)


def finish(figure: go.Figure, xaxis: dict[str, Any], yaxis: dict[str, Any]) -> go.Figure:
    named = any(trace.name for trace in figure.data)
    legend = {"orientation": "h", "y": 1, "yanchor": "bottom", "x": 0, "font": FONT}
    margin = {"l": 0, "r": 8, "t": 0, "b": 0}
    return figure.update_layout(
        xaxis=xaxis, yaxis=yaxis, legend=legend, showlegend=named, margin=margin, dragmode=False
    )
