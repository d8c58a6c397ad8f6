"""Practise: can I do it by hand?"""

import streamlit as st

from dtree_core.ui.link import write_link
from dtree_core.ui.practise import check, choose
from dtree_core.ui.practise.exercises import exercise_box
from dtree_core.ui.practise.panels import style
from dtree_core.ui.shell import open_screen
from dtree_core.ui.toolbar import toolbar

me = open_screen("practise")
style()
write_link(me)
with (row := toolbar(me)):
    exercise_box(me)
if me.options.splits == "oblique":
    st.info(me.words("no_view.practise"))
    st.button(me.words("no_view.to_crisp"), type="primary", on_click=lambda: me.set(splits=None))
elif me.view == "choose":
    choose.show(me, row)
else:
    check.show(me)
