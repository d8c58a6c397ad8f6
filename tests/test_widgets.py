"""Widgets that are tied to the visit."""

import streamlit as st

from dtree_core.ui.source import Source
from dtree_core.ui.visit import Visit
from dtree_core.ui.widgets import bound


def test_a_widget_that_repeats_its_own_value_changes_nothing(monkeypatch):
    state, heard = {"visit": Visit("en", Source("iris"))}, []
    monkeypatch.setattr(st, "session_state", state)
    widget = bound("table", "iris", heard.append)
    for value in ("iris", "wine", "iris"):
        state[widget["key"]] = value
        widget["on_change"]()
    assert heard == ["wine", "iris"]
