"""Streamlit's widgets and containers, with the options that the app always gives them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, Literal, TypeVar, cast

import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dtree_core.draw.style import render
from dtree_core.ui.bindings import bind_choice
from dtree_core.ui.session import current_session
from dtree_core.ui.state.choices import Choice

T = TypeVar("T")


def translated(section: str, values: Iterable[str]) -> dict[str, str]:
    """Each value with its title, which is the catalogue's `section.value`."""
    tr = current_session().tr
    return {value: tr(f"{section}.{value}") for value in values}


def select(label: str, titles: Mapping[T, str], searchable: bool = False, **kwargs: Any) -> T:
    """A select box of the keys of `titles`. One that is `searchable` filters them as one types."""
    kwargs |= {"format_func": titles.__getitem__, "filter_mode": "fuzzy" if searchable else None}
    return cast(T, st.selectbox(label, list(titles), **kwargs))


def compact_select(label: str, titles: Mapping[T, str], width: int, **kwargs: Any) -> T:
    """A select box for a toolbar, with its label hidden."""
    return select(label, titles, width=width, label_visibility="collapsed", **kwargs)


def select_name(
    label: str, names: Sequence[str], choice: Choice[int], default: int, **kwargs: Any
) -> int:
    """A select box of columns or classes, whose position is stored in `choice`."""
    titles = dict(enumerate(names))
    kwargs.setdefault("searchable", True)
    return select(label, titles, **kwargs, **bind_choice(choice, titles, default))


def compact_slider(label: str, titles: Mapping[T, str], **kwargs: Any) -> None:
    """A slider for a toolbar, with a stop for each key of `titles` and its label hidden."""
    kwargs |= {"format_func": titles.__getitem__, "label_visibility": "collapsed"}
    st.select_slider(label, list(titles), **kwargs)


def segmented(label: str, titles: Mapping[T, str], **kwargs: Any) -> T | None:
    """A segmented control of the keys of `titles`, with its label hidden."""
    kwargs |= {"format_func": titles.__getitem__, "label_visibility": "collapsed"}
    kwargs.setdefault("required", True)
    return cast(T | None, st.segmented_control(label, list(titles), **kwargs))


def control_row(key: str | None = None) -> DeltaGenerator:
    """A horizontal container with its items centred vertically, such as the toolbar."""
    return st.container(horizontal=True, vertical_alignment="center", key=key)


def html_table(header: Sequence[str], rows: Iterable[Sequence[object]], height: int) -> None:
    st.html(render("grid.html", header=header, rows=rows, height=height))


@cache
def read_asset(name: str) -> str:
    """The text of a script or a style sheet, by its path within ui/."""
    return (Path(__file__).parent / name).read_text("utf-8")


def add_styles(*names: str) -> None:
    st.html(f"<style>{''.join(map(read_asset, names))}</style>")


@cache
def script_component(name: str, script: str, styles: str = "") -> Callable[..., Any]:
    """A component whose script makes all its content. It is registered when it is first used."""
    css = read_asset(styles) if styles else None
    return st.components.v2.component(name, js=read_asset(script), css=css)


def menu(label: str, key: str, **look: Any) -> DeltaGenerator | None:
    """Draw a popover, and return it only if it is open. Filling closed ones would double a run."""
    popover = st.popover(label, key=key, on_change=partial(count_opening, key), **look)
    return popover if popover.open else None


def count_opening(key: str) -> None:
    """Ask for a full rerun if a popover or an expander has just been opened."""
    if st.session_state[key]:
        current_session().clicks += 1


def chart(
    figure: go.Figure,
    key: str,
    clicked: Callable[[], None] | None = None,
    mode: Literal["points", "box"] = "points",
) -> None:
    """A Plotly chart that fills its container. `clicked` is called when a selection is made."""
    look: dict[str, Any] = {"height": "stretch", "config": {"displayModeBar": False}}
    st.plotly_chart(figure, key=key, on_select=clicked or "ignore", selection_mode=mode, **look)
