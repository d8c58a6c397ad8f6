"""Use: what does the tree say about this row, how good is it, and does it still hold?"""

import streamlit as st

from dtree_core.ui.data import style
from dtree_core.ui.link import write_link
from dtree_core.ui.shell import open_screen
from dtree_core.ui.use import drift, good, predict, take, why
from dtree_core.ui.use.subject import subject
from dtree_core.ui.visit import TABS, Visit
from dtree_core.ui.widgets import bound


def tabs(me: Visit) -> None:
    st.segmented_control(
        me.words("view.which"),
        TABS,
        format_func=lambda tab: me.words(f"tab.{tab}"),
        required=True,
        label_visibility="collapsed",
        **bound("tab", me.tab, lambda tab: setattr(me, "tab", tab)),
    )


me = open_screen("use", tabs)
style()
write_link(me)
shows = (predict.show, predict.show_rules, why.show, good.show, drift.show, take.show)
shows[TABS.index(me.tab)](subject(me))
