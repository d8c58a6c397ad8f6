"""The script of every screen: the fixes in page.js, and the buttons that save a chart."""

from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

from dtree_core.draw.player import SAVING
from dtree_core.explain.translator import Translator
from dtree_core.ui.widgets import read_asset


@cache
def _component() -> Callable[..., Any]:
    script = SAVING + read_asset("chart_saving.js") + read_asset("page.js")
    return st.components.v2.component("dtree_page", js=script)


def page_script(tr: Translator) -> None:
    titles = {format: tr("player.save", format=format.upper()) for format in ("svg", "png")}
    _component()(key="page", data=titles, on_back_change=lambda: None)
