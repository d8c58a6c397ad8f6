"""Opening an exercise by its number."""

from secrets import randbelow

import streamlit as st

from dtree_core.analysis.exercises import exercise
from dtree_core.data.notes import Refusal
from dtree_core.ui.source import Source
from dtree_core.ui.visit import Visit

ANY = 100_000  # an exercise that nobody numbered gets a number below this


def exercise_box(me: Visit) -> None:
    words = me.words

    def take() -> None:
        number = st.session_state["exercise-number"].strip() or randbelow(ANY)
        try:
            me.use(Source(exercise(number).name))
            st.session_state["exercise"] = False
        except Refusal as refusal:
            st.session_state["refusal"] = refusal.note

    with (
        st.popover(words("exercise.new"), key="exercise", on_change="rerun"),
        st.form("numbering", border=False, width=300),
    ):
        st.text_input(words("exercise.number"), key="exercise-number")
        st.caption(words("exercise.about"))
        st.form_submit_button(words("exercise.open"), type="primary", on_click=take)
