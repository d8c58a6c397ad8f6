"""The dialog, with its two tasks."""

from functools import partial

import streamlit as st

from dtree_core.ui.bindings import bind
from dtree_core.ui.homework import make, mark
from dtree_core.ui.homework.state import homework_state
from dtree_core.ui.session import Session
from dtree_core.ui.status import note_markdown
from dtree_core.ui.widgets import add_styles, segmented, translated

TASKS = {"make": make.show, "mark": mark.show}


def homework_dialog(session: Session) -> None:
    state = homework_state()
    add_styles("homework/dialog.css")
    with st.container(key="homework-dialog"):
        binding = bind("homework-task", state.task, partial(setattr, state, "task"))
        segmented(session.tr("homework.which"), translated("homework", TASKS), **binding)
        with st.container():
            while state.refusals:
                st.error(note_markdown(state.refusals.pop()))
        TASKS[state.task](session, state)
