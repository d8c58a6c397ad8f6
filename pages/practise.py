"""Practise: can I do it by hand?"""

import streamlit as st

from dtree_core.ui.practise import check, choose
from dtree_core.ui.practise.exercises import exercise_box
from dtree_core.ui.practise.panels import style
from dtree_core.ui.practise.progress import way_back
from dtree_core.ui.shell import open_screen
from dtree_core.ui.toolbar import toolbar

session = open_screen("practise")
style()
with (row := toolbar(session)):
    exercise_box(session)
    way_back(session)
if session.options.splits == "oblique":
    st.info(session.tr("no_view.practise"))
    st.button(
        session.tr("no_view.to_crisp"), type="primary", on_click=lambda: session.set(splits=None)
    )
elif session.view == "choose":
    choose.show(session, row)
else:
    check.show(session)
