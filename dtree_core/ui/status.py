"""Messages and progress bars: what a screen shows while it works, or when it cannot."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial

import streamlit as st

from dtree_core.data.notes import Note, Refusal
from dtree_core.trees.cancellation import Progress, checking, no_progress
from dtree_core.ui.session import current_session

PROGRESS_DELAY = 0.5  # seconds before a progress bar appears
# Even when escaped, these start an emoji, a link or an arrow, unless a word joiner follows.
_REWRITTEN = re.compile(r"(?i):(?=[\w+/-]+:|//)|@(?=\w)|www(?=\.)|(?<!\S)[-<>~](?=[-=>]+(?!\S))")


def escape_markdown(text: str) -> str:
    """Escape text for an element that reads Markdown, so that it is shown as it is."""
    text = _REWRITTEN.sub("\\g<0>\u2060", " ".join(text.split()))
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text)


def note_markdown(note: Note) -> str:
    """A note in the session's language, escaped for Markdown."""
    return escape_markdown(current_session().tr.note(note))


@contextmanager
def stop_on_refusal() -> Iterator[None]:
    """If the block raises a `Refusal`, show its reason and end the run."""
    try:
        yield
    except Refusal as refusal:
        st.info(note_markdown(refusal.note))
        st.stop()


def spinner(key: str) -> AbstractContextManager[object]:
    """A spinner in place, which appears only once the work has taken a while."""
    return st.spinner(current_session().tr(key))


@contextmanager
def progress(
    key: str, stop: Callable[[], None] | None = None, is_quick: bool = False
) -> Iterator[Progress]:
    """A bar over the screen, which appears only once the work has taken a while.

    With `stop`, so does a button that calls it. Pressing any button ends the run, and so the work.
    Work that `is_quick` gets neither, which saves a tenth of a short run.
    """
    box = st.container(key=f"progress-{key}")
    if is_quick:
        yield no_progress
        return
    due, tr = time.monotonic() + PROGRESS_DELAY, current_session().tr
    finished = has_button = False

    def report(done: float) -> None:
        if not finished and time.monotonic() > due:
            bar.progress(min(done, 1.0))

    def offer_stop() -> None:
        nonlocal has_button
        if not has_button and time.monotonic() > due:
            has_button = True
            button.button(tr("downloading.stop"), key=f"stop-{key}", on_click=stop)

    with box:
        bar, button = st.empty(), st.empty()
        with st.spinner(tr(key)), checking(offer_stop) if stop else nullcontext():
            try:
                yield report
            finally:
                finished = True
        bar.empty()
        if has_button:
            button.empty()


@contextmanager
def computing(key: str, is_quick: bool = False) -> Iterator[Progress]:
    """Show progress for work that the screen needs, with a Stop button.

    If it is refused or stopped, say so and end the run. It stays stopped until something changes.
    """
    state, work = st.session_state, (key, current_session().workspace)
    if state.get("stopped") == work:
        tr = current_session().tr
        st.info(tr("app.stopped"))
        st.button(tr("app.start_again"), on_click=state.pop, args=("stopped",))
        st.stop()
    state.pop("stopped", None)
    stop = partial(state.__setitem__, "stopped", work)
    with stop_on_refusal(), progress(key, stop, is_quick) as report:
        yield report


@contextmanager
def compiling_notice() -> Iterator[Callable[[float], object]]:
    """A bar for Numba's compilation, drawn in place, since that can interrupt any work."""
    place, text = st.empty(), current_session().tr("app.compiling")
    bar = place.container(key="compiling").empty()
    yield lambda done: bar.progress(done, text)
    place.empty()
