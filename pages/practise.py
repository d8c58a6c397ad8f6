"""The Practise screen: choose splits and work out their scores by hand."""

from functools import partial

import streamlit as st

from dtree_core.ui.practise import check, choose
from dtree_core.ui.practise.exercises import exercise_box
from dtree_core.ui.practise.progress import back_to_work_button
from dtree_core.ui.shell import open_screen
from dtree_core.ui.toolbar import toolbar
from dtree_core.ui.widgets import add_styles

session = open_screen("practise")
add_styles("practise/page.css")
with (row := toolbar(session)):
    exercise_box(session)
    st.button(session.tr("homework.button"), on_click=setattr, args=(session, "dialog", "homework"))
    back_to_work_button(session)
if session.options.splits == "oblique":
    st.info(session.tr("no_view.practise"))
    to_crisp = partial(session.set, splits=None)
    st.button(session.tr("no_view.to_crisp"), type="primary", on_click=to_crisp)
elif session.view == "choose":
    choose.show(session, row)
else:
    check.show(session, row)
