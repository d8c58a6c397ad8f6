"""Binding a widget to the session: it shows the session's value, and reports a new one."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from dtree_core.data.notes import Refusal
from dtree_core.ui.session import current_session
from dtree_core.ui.state.choices import Choice

T = TypeVar("T")


def try_change(change: Callable[..., object], *args: object) -> None:
    """Make a change from a callback. If it is refused, the screen says why."""
    try:
        change(*args)
    except Refusal as refusal:
        current_session().refusals.append(refusal.note)


def pop_refusals() -> list[str]:
    """Why the last changes were not made. They are cleared, so that each is shown once."""
    session = current_session()
    notes, session.refusals = session.refusals, []
    return [f"{session.tr.note(note)} {session.tr('app.unchanged')}" for note in notes]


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
