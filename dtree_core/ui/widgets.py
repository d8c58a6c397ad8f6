"""Helpers that bind Streamlit's widgets to the session, and give them the app's usual look."""

import mimetypes
import re
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cache, partial
from pathlib import Path
from secrets import token_hex
from typing import Any, Literal, TypeVar, cast

import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dtree_core.data.notes import Note, Refusal
from dtree_core.draw.style import render
from dtree_core.ui.session import current_session
from dtree_core.ui.state.choices import Choice

T = TypeVar("T")
PROGRESS_DELAY = 0.5  # seconds before a progress bar appears
_HERE = Path(__file__).parent
# Even when escaped, these start an emoji, a link or an arrow, unless a word joiner follows.
_REWRITTEN = re.compile(r"(?i):(?=[\w+/-]+:|//)|@(?=\w)|www(?=\.)|(?<!\S)[-<>~](?=[-=>]+(?!\S))")


def escape_markdown(text: str) -> str:
    """Escape text for an element that reads Markdown, so that it is shown as it is."""
    text = _REWRITTEN.sub("\\g<0>\u2060", " ".join(text.split()))
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text)


def note_markdown(note: Note) -> str:
    """A note in the session's language, escaped for Markdown."""
    return escape_markdown(current_session().tr.note(note))


def try_change(change: Callable[..., object], *args: object) -> None:
    """Make a change from a callback. If it is refused, the screen says why."""
    try:
        change(*args)
    except Refusal as refusal:
        current_session().refusals.append(refusal.note)


def bind(name: str, value: object, change: Callable[[Any], object]) -> dict[str, Any]:
    """Keyword arguments for a widget that shows `value`, and calls `change` with a new one."""
    key = f"{name}-{current_session().lang}"  # options are translated, so each language has its own
    st.session_state[key] = value

    def changed() -> None:
        # A slow browser may still send a widget that has gone, which Streamlit takes for a change.
        nonlocal value
        if st.session_state[key] != value:
            value = st.session_state[key]
            try_change(change, value)

    return {"key": key, "on_change": changed}


def bind_choice(
    choice: Choice[T], options: Collection[T] | None = None, default: T | None = None
) -> dict[str, Any]:
    """Keyword arguments for a widget that shows and sets a `Choice`.

    Give `options` if they depend on the table. If the stored value is not among them, the widget
    shows `default`, or else the first.
    """
    session = current_session()
    name, value = choice.key.replace(".", "-"), session[choice]
    if options is not None:
        name += f"-{hash((session.problem, default, *options))}"
        if value not in options:
            value = next(iter(options)) if default is None else default
    return bind(name, value, partial(session.__setitem__, choice))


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
    return (_HERE / name).read_text("utf-8")


def add_styles(*names: str) -> None:
    st.html(f"<style>{''.join(map(read_asset, names))}</style>")


@cache
def script_component(name: str, script: str) -> Callable[..., Any]:
    """A component that only runs a script. It is registered when it is first used."""
    return st.components.v2.component(name, js=read_asset(script))


def pop_refusals() -> list[str]:
    """Why the last changes were not made. They are cleared, so that each is shown once."""
    session = current_session()
    notes, session.refusals = session.refusals, []
    return [f"{session.tr.note(note)} {session.tr('app.unchanged')}" for note in notes]


@contextmanager
def stop_on_refusal() -> Iterator[None]:
    """If the block raises a `Refusal`, show its reason and end the run."""
    try:
        yield
    except Refusal as refusal:
        st.info(note_markdown(refusal.note))
        st.stop()


def menu(label: str, key: str, **look: Any) -> DeltaGenerator | None:
    """Draw a popover, and return it only if it is open. Filling closed ones would double a run."""
    popover = st.popover(label, key=key, on_change=partial(count_opening, key), **look)
    return popover if popover.open else None


def count_opening(key: str) -> None:
    """Ask for a full rerun if a popover or an expander has just been opened."""
    if st.session_state[key]:
        current_session().clicks += 1


def spinner(key: str) -> AbstractContextManager[object]:
    """A spinner in place, which appears only once the work has taken a while."""
    return st.spinner(current_session().tr(key))


@contextmanager
def progress(key: str) -> Iterator[Callable[[float], None]]:
    """A bar over the screen, which appears only once the work has taken a while."""
    started = time.monotonic()
    with st.container(key=f"progress-{key}"):
        place, text = st.empty(), current_session().tr(key)

        def report(done: float) -> None:
            if not finished and time.monotonic() > started + PROGRESS_DELAY:
                place.progress(min(done, 1.0))

        finished = False
        try:
            with st.spinner(text):
                yield report
        finally:
            finished = True
        place.empty()


@contextmanager
def computing(key: str) -> Iterator[Callable[[float], None]]:
    """Show progress for work that the screen needs. If it is refused, say why and end the run."""
    with stop_on_refusal(), progress(key) as report:
        yield report


@contextmanager
def compiling_notice() -> Iterator[Callable[[float], object]]:
    """A bar for Numba's compilation, drawn in place, since that can interrupt any work."""
    place, text = st.empty(), current_session().tr("app.compiling")
    bar = place.container(key="compiling").empty()
    yield lambda done: bar.progress(done, text)
    place.empty()


def download(
    label: str, content: Callable[[], bytes | str], name: str, key: str = "", **look: Any
) -> None:
    """A download button whose file is made only when it is clicked."""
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
    """A Plotly chart that fills its container. `clicked` is called when a selection is made."""
    look: dict[str, Any] = {"height": "stretch", "config": {"displayModeBar": False}}
    st.plotly_chart(figure, key=key, on_select=clicked or "ignore", selection_mode=mode, **look)
