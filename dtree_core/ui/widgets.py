"""Streamlit's widgets, tied to the visit, and safe for users' text."""

import mimetypes
import re
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from secrets import token_hex
from typing import Any, Literal

import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dtree_core.data.notes import Refusal
from dtree_core.ui.visit import visit

PATIENCE = 0.5  # seconds
# Even when escaped, these start an emoji, a link or an arrow, unless a word joiner follows.
_REWRITTEN = re.compile(r"(?i):(?=[\w+/-]+:|//)|@(?=\w)|www(?=\.)|(?<!\S)[-<>~](?=[-=>]+(?!\S))")


def literal(text: str) -> str:
    """Text for a widget that reads Markdown."""
    text = _REWRITTEN.sub("\\g<0>\u2060", " ".join(text.split()))
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text)


def bound(name: str, value: object, change: Callable[[Any], object]) -> dict[str, Any]:
    """Arguments for a widget that shows `value`, and calls `change` with a new one."""
    key = f"{name}-{visit().lang}"  # a widget's options are worded, so each language has its own
    st.session_state[key] = value

    def changed() -> None:
        # A slow browser may still send a widget that has gone, which Streamlit takes for a change.
        nonlocal value
        if st.session_state[key] == value:
            return
        try:
            change(value := st.session_state[key])
        except Refusal as refusal:
            st.session_state["refusal"] = refusal.note

    return {"key": key, "on_change": changed}


def show_refusal(toast: bool = False) -> None:
    """Say why the last change was not made."""
    if note := st.session_state.pop("refusal", None):
        words = visit().words
        (st.toast if toast else st.error)(literal(f"{words.note(note)} {words('app.unchanged')}"))


@contextmanager
def refusals() -> Iterator[None]:
    """If the table and settings allow no tree, say why in the screen's place."""
    try:
        yield
    except Refusal as refusal:
        st.info(literal(visit().words.note(refusal.note)))
        st.stop()


def menu(label: str, key: str, **look: Any) -> DeltaGenerator | None:
    """A popover, if it is open. What a closed one holds would be half the cost of every run."""
    popover = st.popover(label, key=key, on_change="rerun", **look)
    return popover if popover.open else None


def busy(key: str) -> AbstractContextManager[object]:
    """A spinner in place, which appears only once the work has taken a while."""
    return st.spinner(visit().words(key))


@contextmanager
def progress(key: str) -> Iterator[Callable[[float], None]]:
    """A bar over the screen, which appears only once the work has taken a while."""
    started = time.monotonic()
    with st.container(key=f"progress-{key}"):
        place, text = st.empty(), visit().words(key)

        def report(done: float) -> None:
            if not finished and time.monotonic() > started + PATIENCE:
                place.progress(min(done, 1.0))

        finished = False
        try:
            with st.spinner(text):
                yield report
        finally:
            finished = True
        place.empty()


def download(label: str, content: Callable[[], bytes | str], name: str, **look: Any) -> None:
    """A file that is made only when it is asked for."""
    # Streamlit tells large files apart by their type and only a sample of their bytes, so two
    # visitors' files could be taken for one.
    kind = f"{mimetypes.guess_type(name)[0] or 'text/plain'}; version={token_hex()}"
    st.download_button(
        label, content, name, kind, key=f"download-{name}", on_click="ignore", **look
    )


def chart(
    figure: go.Figure,
    key: str,
    clicked: Callable[[], None] | None = None,
    mode: Literal["points", "box"] = "points",
) -> None:
    config = {"displayModeBar": False}
    st.plotly_chart(
        figure,
        height="stretch",
        key=key,
        config=config,
        on_select=clicked or "ignore",
        selection_mode=mode,
    )
