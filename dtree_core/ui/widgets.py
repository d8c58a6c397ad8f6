"""Streamlit's widgets, tied to the visit, and safe for users' text."""

import re
from collections.abc import Callable
from typing import Any

import streamlit as st

from dtree_core.data.notes import Refusal
from dtree_core.ui.visit import visit


def literal(text: str) -> str:
    """Text for a widget that reads Markdown. The joiners keep it from seeing links and emoji."""
    return re.sub(
        r"[!-/:-@\[-`{-~]",
        lambda m: f"\\{m[0]}\u2060" if m[0] in ":@.-<=>~" else f"\\{m[0]}",
        " ".join(text.split()),
    )


def bound(name: str, value: object, change: Callable[[Any], object]) -> dict[str, Any]:
    """Arguments for a widget that shows `value`, and calls `change` with a new one."""
    key = f"{name}-{visit().lang}"  # a widget's options are worded, so each language has its own
    st.session_state[key] = value

    def changed() -> None:
        try:
            change(st.session_state[key])
        except Refusal as refusal:
            st.session_state["refusal"] = refusal.note

    return {"key": key, "on_change": changed}


def show_refusal() -> None:
    """Say why the last change was not made."""
    if note := st.session_state.pop("refusal", None):
        words = visit().words
        st.error(literal(f"{words.note(note)} {words('app.unchanged')}"))
