"""Opening an exercise by its number."""

from secrets import randbelow

import streamlit as st

from dtree_core.teaching.exercises import exercise
from dtree_core.ui.session import Session
from dtree_core.ui.state.workspace import WorkspaceTable
from dtree_core.ui.widgets import attempt

ANY = 100_000  # an exercise that nobody numbered gets a number below this


def exercise_box(session: Session) -> None:
    tr = session.tr

    def take() -> None:
        number = st.session_state["exercise-number"].strip() or randbelow(ANY)
        table = WorkspaceTable.of_sample(exercise(number).name)
        is_new = not session.workspace.find(table.id)
        session.open(table)
        if is_new:  # an exercise is for crisp splits, by hand
            session.waiting.append(lambda: session.set(splits=None, member=None))
        st.session_state["exercise"] = False

    with (
        st.popover(tr("exercise.new"), key="exercise", on_change="rerun"),
        st.form("numbering", border=False, width=300),
    ):
        st.text_input(tr("exercise.number"), key="exercise-number")
        st.caption(tr("exercise.about"))
        st.form_submit_button(tr("exercise.open"), type="primary", on_click=attempt, args=(take,))
