"""Prune's part of the header: its views, and two lessons."""

import streamlit as st

from dtree_core.trees.options import Options
from dtree_core.ui.source import Source
from dtree_core.ui.visit import OPENING, VIEWS, Visit
from dtree_core.ui.widgets import bound

LESSONS = {
    # Section 4.3 of Zhou's Machine Learning: his validation rows, with 脐部 at the root.
    "zhou": (
        "watermelon_2",
        Options(
            algorithm="id3",
            force=("5",),
            prune="reduced-error",
            strict=True,
            validation_rows="4,5,8,9,11-13",
        ),
    ),
    "noisy": ("noisy", Options(algorithm="cart", prune="cost-complexity")),
}


def _begin(me: Visit, lesson: str) -> None:
    table, options = LESSONS[lesson]
    me.use(Source(table))
    me.options, me.view = options, "steps"


def header(me: Visit) -> None:
    st.segmented_control(
        me.words("view.which"),
        VIEWS,
        format_func=lambda view: me.words(f"view.{view}"),
        required=True,
        label_visibility="collapsed",
        **bound("view", me.view, lambda view: setattr(me, "view", view)),
    )
    too_small = me.sample in OPENING.values() and not me.options.validation_rows
    for lesson in LESSONS:
        st.button(
            me.words(f"lesson.{lesson}"),
            type="primary" if too_small else "secondary",
            on_click=_begin,
            args=(me, lesson),
        )
