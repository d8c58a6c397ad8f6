"""Opening an exercise by its number."""

from functools import partial
from secrets import randbelow

import streamlit as st

from dtree_core.teaching.exercises import exercise
from dtree_core.ui.bindings import try_change
from dtree_core.ui.session import Session
from dtree_core.ui.state.workspace import WorkspaceTable

RANDOM_NUMBERS = 100_000  # if no number is typed, a random one below this is used


def exercise_box(session: Session) -> None:
    tr = session.tr

    def submit() -> None:
        number = st.session_state["exercise-number"].strip() or randbelow(RANDOM_NUMBERS)
        table = WorkspaceTable.of_sample(exercise(number).name)
        is_new = not session.workspace.find(table.id)
        session.open(table)
        if is_new:  # an exercise is for crisp splits, by hand
            session.pending.append(lambda: session.set(splits=None, member=None))
        st.session_state["exercise"] = False

    popover = st.popover(tr("exercise.new"), key="exercise", on_change="rerun")
    with popover, st.form("numbering", border=False, width=300):
        st.text_input(tr("exercise.number"), key="exercise-number")
        st.caption(tr("exercise.about"))
        on_click = partial(try_change, submit)
        st.form_submit_button(tr("exercise.open"), type="primary", on_click=on_click)
