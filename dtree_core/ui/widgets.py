"""Streamlit's widgets, tied to the session, and safe for users' text."""

import mimetypes
import re
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from secrets import token_hex
from typing import Any, Literal, TypeVar

import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dtree_core.data.notes import Refusal
from dtree_core.ui.session import current_session
from dtree_core.ui.state.choices import Choice

T = TypeVar("T")
PATIENCE = 0.5  # seconds
# Even when escaped, these start an emoji, a link or an arrow, unless a word joiner follows.
_REWRITTEN = re.compile(r"(?i):(?=[\w+/-]+:|//)|@(?=\w)|www(?=\.)|(?<!\S)[-<>~](?=[-=>]+(?!\S))")


def literal(text: str) -> str:
    """Text for a widget that reads Markdown."""
    text = _REWRITTEN.sub("\\g<0>\u2060", " ".join(text.split()))
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text)


def attempt(change: Callable[..., object], *args: object) -> None:
    """Make a change from a callback. If it is refused, the screen says why."""
    try:
        change(*args)
    except Refusal as refusal:
        current_session().refusals.append(refusal.note)


def bound(name: str, value: object, change: Callable[[Any], object]) -> dict[str, Any]:
    """Arguments for a widget that shows `value`, and calls `change` with a new one."""
    key = f"{name}-{current_session().lang}"  # options are worded, so each language has its own
    st.session_state[key] = value

    def changed() -> None:
        # A slow browser may still send a widget that has gone, which Streamlit takes for a change.
        nonlocal value
        if st.session_state[key] != value:
            attempt(change, value := st.session_state[key])

    return {"key": key, "on_change": changed}


def chosen(
    choice: Choice[T], among: Collection[T] | None = None, usual: T | None = None
) -> dict[str, Any]:
    """Arguments for a widget that shows one of its screen's choices.

    `among` are its options, if they depend on the table. `usual` is shown if it is not one of them.
    """
    session = current_session()
    name, value = choice.key.replace(".", "-"), session[choice]
    if among is not None:
        name += f"-{hash((session.problem, usual, *among))}"
        value = value if value in among else next(iter(among)) if usual is None else usual
    return bound(name, value, partial(session.__setitem__, choice))


def refusal_texts() -> list[str]:
    """Why the last changes were not made. Each is said once."""
    session = current_session()
    notes, session.refusals = session.refusals, []
    return [f"{session.tr.note(note)} {session.tr('app.unchanged')}" for note in notes]


@contextmanager
def refusals() -> Iterator[None]:
    """If the table and settings allow no tree, say why in the screen's place."""
    try:
        yield
    except Refusal as refusal:
        st.info(literal(current_session().tr.note(refusal.note)))
        st.stop()


def menu(label: str, key: str, **look: Any) -> DeltaGenerator | None:
    """A popover, if it is open. What a closed one holds would be half the cost of every run."""
    popover = st.popover(label, key=key, on_change=partial(note_opening, key), **look)
    return popover if popover.open else None


def note_opening(key: str) -> None:
    current_session().clicks += bool(st.session_state[key])


def busy(key: str) -> AbstractContextManager[object]:
    """A spinner in place, which appears only once the work has taken a while."""
    return st.spinner(current_session().tr(key))


@contextmanager
def progress(key: str) -> Iterator[Callable[[float], None]]:
    """A bar over the screen, which appears only once the work has taken a while."""
    started = time.monotonic()
    with st.container(key=f"progress-{key}"):
        place, text = st.empty(), current_session().tr(key)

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


@contextmanager
def compiling_notice() -> Iterator[Callable[[float], object]]:
    """Drawn straight onto the page, since the wait can come in the middle of any work."""
    place, text = st.empty(), current_session().tr("app.compiling")
    bar = place.container(key="compiling").empty()
    yield lambda done: bar.progress(done, text)
    place.empty()


def download(
    label: str, content: Callable[[], bytes | str], name: str, key: str = "", **look: Any
) -> None:
    """A file that is made only when it is asked for."""
    # Streamlit tells large files apart by their type and only a sample of their bytes, so two
    # visitors' files could be taken for one.
    kind = f"{mimetypes.guess_type(name)[0] or 'text/plain'}; version={token_hex()}"
    st.download_button(
        label, content, name, kind, key=f"download-{key}{name}", on_click="ignore", **look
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
