"""Every run of a screen or of a part of one is its visitor's work, and may be refused."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

import streamlit as st

from dtree_core.server.visitors import session_visitor, working_for
from dtree_core.ui.status import stop_on_refusal

P = ParamSpec("P")


def as_run(draw: Callable[P, None]) -> Callable[P, None]:
    @wraps(draw)
    def run(*args: P.args, **kwargs: P.kwargs) -> None:
        with working_for(session_visitor()), stop_on_refusal():
            draw(*args, **kwargs)

    return run


def fragment(draw: Callable[P, None]) -> Callable[P, None]:
    return st.fragment(as_run(draw))
