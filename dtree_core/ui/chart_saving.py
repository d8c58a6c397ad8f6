"""Saving any chart as SVG or PNG. The browser does it, so the file is what the screen shows."""

from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

from dtree_core.draw.player import SAVING
from dtree_core.explain.translator import Translator
from dtree_core.ui.widgets import read_asset


@cache
def _component() -> Callable[..., Any]:
    return st.components.v2.component("dtree_charts", js=SAVING + read_asset("chart_saving.js"))


def offer_chart_saving(tr: Translator) -> None:
    titles = {format: tr("player.save", format=format.upper()) for format in ("svg", "png")}
    _component()(key="chart-saving", data=titles)
