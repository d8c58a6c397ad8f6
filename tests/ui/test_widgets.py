"""Widgets that are tied to the session."""

import streamlit as st

from dtree_core.ui.bindings import bind
from dtree_core.ui.session import Session
from dtree_core.ui.state.workspace import Workspace


def test_a_widget_that_repeats_its_own_value_changes_nothing(monkeypatch):
    state, heard = {"session": Session(Workspace.first("en"))}, []
    monkeypatch.setattr(st, "session_state", state)
    widget = bind("table", "iris", heard.append)
    for value in ("iris", "wine", "iris"):
        state[widget["key"]] = value
        widget["on_change"]()
    assert heard == ["wine", "iris"]
