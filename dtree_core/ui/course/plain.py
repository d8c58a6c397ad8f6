"""The screen of a plain lesson, which has no settings, scores or formulas."""

import streamlit as st

from dtree_core.ui.lessons import lesson_banner, lessons_menu
from dtree_core.ui.session import Session
from dtree_core.ui.state.course import progress_note
from dtree_core.ui.state.lessons import plain_view
from dtree_core.ui.widgets import control_row, read_asset

_component = st.components.v2.component(
    "dtree_plain",
    html='<div class="plain" data-testid="plain"></div>',
    css=read_asset("course/plain.css"),
    js=read_asset("course/plain.js"),
)


def stop_at_plain_lesson(session: Session) -> None:
    """If a plain lesson is open, draw it in place of the rest of the screen."""
    if not (shown := session.lesson) or not shown.lesson.plain:
        return
    with control_row("toolbar"):
        st.markdown(session.tr.note(progress_note(session.workspace)), width="content")
        lessons_menu(session)
    lesson_banner(session)
    view = plain_view(shown.lesson, session.lang)
    _component(key="plain", data={**view, "id": f"{shown.name}-{session.jumps}"})
    st.stop()
